"""When the tests run on PostgreSQL, `second` is on it, so rows go from SQLite to it and back."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps

from tests.live.scene import Scene
from tests.live.stack import until
from webapp import storage
from webapp.projects.models import Project

EMBEDDED = {"database_url": "", "redis_url": ""}
# Running an installation, or restoring it, adds to these.
CHANGING = {"Event", "Link", "Worker"}


def contents():
    models = [
        model
        for model in apps.get_models()
        if model.__module__.startswith("webapp.") and model.__name__ not in CHANGING
    ]
    rows = {model: list(model.objects.order_by("pk").values()) for model in models}
    return rows, {name: storage.local(name).read_bytes() for name in storage.names_under("")}


def succeed(stack, *command):
    result = stack.command(*command)
    assert result.returncode == 0, result.stderr


@pytest.fixture(scope="module")
def scene(running):
    with running(**EMBEDDED) as stack:
        yield Scene(stack, rows=300)


@pytest.fixture(scope="module")
def backup(scene, tmp_path_factory):
    file = tmp_path_factory.mktemp("backups") / "first.zip"
    succeed(scene.stack, "backup", file)
    return file


def test_everything_survives_two_moves(scene, new_stack, tmp_path):
    deleted = scene.stack.new_project().pk
    Project.objects.filter(pk=deleted).delete()
    succeed(scene.stack, "backup", tmp_path / "1.zip")
    expected = contents()

    with new_stack() as second, new_stack(**EMBEDDED) as third:
        succeed(second, "restore", tmp_path / "1.zip")
        succeed(second, "backup", tmp_path / "2.zip")
        succeed(third, "restore", tmp_path / "2.zip")
        for stack in (second, third):
            with stack.attached():
                assert contents() == expected
                # Or the new project would inherit the deleted one's audit rows.
                assert stack.new_project().pk > deleted


def test_a_backup_made_during_review_goes_on_working_elsewhere(scene, running, tmp_path):
    def answer_until_saved():
        scene.answer()
        return saving.done()

    before = len(scene.answers)
    with ThreadPoolExecutor() as background:
        saving = background.submit(succeed, scene.stack, "backup", tmp_path / "busy.zip")
        until(answer_until_saved, pause=0.2)
    saving.result()
    scene.settle()

    with running() as second:
        succeed(second, "restore", tmp_path / "busy.zip")
        restored = scene.moved_to(second)
        assert len(restored.answers) >= before
        restored.answer()
        restored.assert_sound()


def test_only_its_owner_can_read_a_backup_and_nothing_is_overwritten(scene, backup):
    assert backup.stat().st_mode & 0o077 == 0
    assert "exists already" in scene.stack.command("backup", backup).stderr
    assert "in use" in scene.stack.command("restore", backup).stderr


def test_a_bad_backup_is_named_and_leaves_room_for_a_good_one(backup, new_stack, tmp_path):
    def changed(name, manifest=None, without=""):
        with zipfile.ZipFile(backup) as good, zipfile.ZipFile(tmp_path / name, "w") as bad:
            for member in set(good.namelist()) - {without, "manifest.json"}:
                bad.writestr(member, good.read(member))
            described = json.loads(good.read("manifest.json")) | (manifest or {})
            bad.writestr("manifest.json", json.dumps(described))
        return tmp_path / name

    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-100])
    complaints = {
        tmp_path / "cut.zip": "damaged",
        changed("partial.zip", without="tables/review.decision.jsonl"): "damaged",
        changed("newer.zip", {"migrations": [["jobs", "0999_future"]]}): "newer Matchdesk",
    }
    with new_stack() as stack:
        for file, complaint in complaints.items():
            assert complaint in stack.command("restore", file).stderr
        assert not [path for path in (stack.folder / "files").rglob("*") if path.is_file()]
        succeed(stack, "restore", backup)
