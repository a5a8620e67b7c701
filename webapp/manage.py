"""The `matchdesk` command."""

import atexit
import gc
import os
import sys

from core.errors import InputError

HELP = """\
usage: matchdesk COMMAND [options]

On files, with no server:
  read            Print a table as it is understood
  map             Map a table's columns onto a schema or another table
  match           Deduplicate one table or link two
  fetch-models    Download the pretrained models, for use offline

On an installation:
  serve           Start the web server and the workers
  web             Start the web server alone
  worker          Start workers for some queues
  sweeper         Start the process that re-sends lost jobs
  alive           Check that this machine's workers are alive
  migrate         Create or upgrade the database
  reset-password  Print a one-time link that sets a user's password
  audit           Verify the audit log, or print its head
  backup          Save the database and files to one archive
  restore         Load an archive into an empty installation

`matchdesk COMMAND --help` lists a command's options."""

FILE_COMMANDS = {"read", "map", "match", "fetch-models"}


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(HELP)
        return
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("matchdesk"))
        return
    if arguments[0] == "help":
        arguments = [arguments[1], "--help"]

    if arguments[0] in FILE_COMMANDS | {"backup", "restore"}:
        # They soon end, and would spend up to a fifth of their time looking for garbage.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)

    from django.conf import settings
    from django.core.management import execute_from_command_line

    if arguments[0] in FILE_COMMANDS:
        # The real settings would create a data folder and load every app.
        settings.configure(INSTALLED_APPS=["webapp.cli"], USE_I18N=False, LOGGING_CONFIG=None)
    else:
        os.umask(0o077)  # the data folder may have been made by hand, and be open to all
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
    try:
        execute_from_command_line(["matchdesk", arguments[0].replace("-", "_"), *arguments[1:]])
    except InputError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
