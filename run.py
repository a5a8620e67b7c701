#!/usr/bin/env python3
"""Set Matchdesk up in .venv, then start it or test it.

python3 run.py [--port N] [--demo]    start the web server and the workers
python3 run.py test [ARGUMENT...]     run the tests; arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"


def install(extras: str) -> None:
    """Install the project, unless that was done since its requirements last changed."""
    constraints = ROOT / "constraints.txt"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + constraints.read_bytes())
    stamp = VENV / f"installed{extras}-{wanted.hexdigest()[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    print("Installing into .venv. The first time takes a few minutes.", flush=True)
    if not (VENV / "bin" / "pip").exists():
        run([sys.executable, "-m", "venv", str(VENV)], "Python's venv module could not make .venv.")
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    run([*pip, "-c", str(constraints), "-e", f".{extras}"], "pip could not install Matchdesk.")
    stamp.touch()


def run(command: list[str], failure: str) -> None:
    if subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(f"{failure} The cause is above.")


def main(arguments: list[str]) -> None:
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
    elif sys.version_info < (3, 11):  # noqa: UP036 - any python3 may be asked to run this file
        sys.exit("Matchdesk needs Python 3.11 or newer.")
    elif os.name != "posix":
        sys.exit("Matchdesk's server runs on Linux and macOS. On Windows, use WSL or Docker.")
    elif arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(ROOT)
        os.execv(PYTHON, [str(PYTHON), "-m", "pytest", *arguments[1:]])
    else:
        install("")
        os.execv(PYTHON, [str(PYTHON), str(ROOT / "manage.py"), "serve", *arguments])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
