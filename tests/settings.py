"""The real settings, on a data folder that lasts as long as the test run."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="matchdesk-test-", ignore_cleanup_errors=True)
os.environ["MATCHDESK_DATA_DIR"] = _folder.name

from webapp.settings import *  # noqa: E402, F403

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):  # noqa: F405
    # On disk, because the `stack` fixture closes the connection, and threads share it.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder.name}/test.sqlite3"}  # noqa: F405

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or every test client would list the static files
