"""Settings, all from the environment. docs/operating.md lists the variables."""

import os
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from webapp import environment
from webapp.api.settings import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401

DATA_DIR = environment.data_folder()
SECRET_KEY = os.environ.get("MATCHDESK_SECRET_KEY") or environment.secret_key(DATA_DIR)
DEBUG = os.environ.get("MATCHDESK_DEBUG") == "1"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "drf_spectacular_sidecar",
    "webapp.ui",
    "webapp.accounts",
    "webapp.audit",
    "webapp.projects",
    "webapp.jobs",
    "webapp.tables",
    "webapp.mappings",
    "webapp.runs",
    "webapp.review",
    "webapp.entities",
    "webapp.exports",
    "webapp.overview",
    "webapp.quality",
    "webapp.training",
    "webapp.apikeys",
    "webapp.api",
    "webapp.operations",
]

MIDDLEWARE = [
    "webapp.operations.metrics.measure_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.middleware.SignInRequired",
    "webapp.middleware.ShowInputErrors",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "webapp.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = os.environ.get("MATCHDESK_TIME_ZONE", "UTC")
USE_I18N = False

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [environment.ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "webapp.projects.access.template_context",
            ],
        },
    }
]
FORM_RENDERER = "webapp.ui.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [environment.ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # no collectstatic step

# Database, files and jobs

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "matchdesk.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        # A deferred transaction that reads and then writes fails at once instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=64000000; "
        "PRAGMA secure_delete=ON",
    },
}
DATABASES: dict[str, Any] = {"default": SQLITE.copy()}
if database_url := os.environ.get("DATABASE_URL"):
    DATABASES["default"] = environment.postgresql(database_url)

STORAGES: dict[str, Any] = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": DATA_DIR / "files"},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := os.environ.get("MATCHDESK_S3_BUCKET"):
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": bucket},
    }
SCRATCH_DIR = FILE_UPLOAD_TEMP_DIR = DATA_DIR / "scratch"

REDIS_URL = os.environ.get("REDIS_URL", "")
# Seconds without a heartbeat after which a job's worker counts as lost.
JOB_PATIENCE = float(os.environ.get("MATCHDESK_JOB_PATIENCE", "60"))

# Signing in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
SESSION_COOKIE_NAME = "matchdesk_session"  # other apps on localhost share our cookies
LOGIN_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "projects:list"

# Locking the pair means that neither a stranger nor one colleague can lock out everyone else.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "webapp.accounts.views.typed_username"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True  # the audit log has sign-ins
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_ENABLE_ADMIN = False

# The network

PUBLIC_URL = environment.public_url()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if public_host := urlsplit(PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(public_host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_TLS_PROXY:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]  # asked from behind the proxy
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],  # Bootstrap draws its form controls with data: images
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

METRICS_TOKEN = os.environ.get("MATCHDESK_METRICS_TOKEN", "")
LOG_ERROR_TEXT = DEBUG or os.environ.get("MATCHDESK_LOG_ERROR_TEXT") == "1"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "webapp.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "webapp": {"level": os.environ.get("MATCHDESK_LOG_LEVEL", "WARNING")},
        "waitress.queue": {"level": "ERROR"},
    },
}
