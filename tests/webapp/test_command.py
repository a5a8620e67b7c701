"""What the `matchdesk` command loads and touches, each in a fresh process."""

import os
import subprocess
import sys

import pytest

from tests.live.stack import ROOT

LOAD_THE_WEB_APP = """
import importlib, pkgutil, sys
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
import webapp

get_wsgi_application()
get_resolver().url_patterns
for module in pkgutil.walk_packages(webapp.__path__, "webapp."):
    if module.name.endswith(".jobs"):  # enqueueing imports these
        importlib.import_module(module.name)
print(*{"torch", "transformers"} & set(sys.modules))
"""


@pytest.fixture
def python(tmp_path):
    def run(*arguments, **variables):
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "webapp.settings",
            "MATCHDESK_DATA_DIR": str(tmp_path / "data"),
            "DATABASE_URL": "",
            "DJANGO_ALLOW_ASYNC_UNSAFE": "",
            **variables,
        }
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)

    return run


def test_help_does_not_load_django(python):
    result = python("-X", "importtime", "manage.py", "--help")

    assert "serve" in result.stdout
    assert "django" not in result.stderr


def test_file_commands_make_no_data_folder(python, tmp_path):
    (tmp_path / "people.csv").write_text("name,city\nAda,London\n")

    result = python("manage.py", "read", tmp_path / "people.csv")

    assert "London" in result.stdout
    assert not (tmp_path / "data").exists()


def test_the_web_process_does_not_import_torch(python):
    result = python("-c", LOAD_THE_WEB_APP)

    assert (result.returncode, result.stdout.strip()) == (0, ""), result.stderr


def test_the_production_settings_pass_the_deployment_check(python, tmp_path):
    arguments = ["manage.py", "check", "--deploy", "--fail-level", "WARNING"]

    result = python(*arguments, MATCHDESK_URL="https://matchdesk.example.com")

    assert result.returncode == 0, result.stderr
    assert (tmp_path / "data" / "secret-key").stat().st_mode & 0o077 == 0


def test_the_wrong_data_folder_is_not_taken_for_an_empty_installation(python):
    result = python("manage.py", "audit", "verify")

    assert result.returncode == 1
    assert "has not been started" in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [("MATCHDESK_URL", "matchdesk.example.com"), ("DATABASE_URL", "mysql://ada:hunter2@db/x")],
)
def test_a_wrong_setting_is_named(python, name, value):
    result = python("manage.py", "check", **{name: value})

    assert result.stderr.startswith(f"{name} must look like")
    assert "hunter2" not in result.stderr


def test_the_migrations_match_the_models(python):
    result = python("manage.py", "makemigrations", "--check", "--dry-run", "--skip-checks")

    assert result.returncode == 0, result.stdout
