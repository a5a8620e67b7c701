"""Reproduces the figures in the docs: all of them, the timings, or those that are named."""

import argparse
import shlex
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.catalog import ACCURACY, LEAVE_OUT, ON_SERVERS, TABLES, TIMINGS
from benchmarks.scale import generate

ROOT = Path(__file__).parents[1]
GROUPS = {"accuracy": ACCURACY, "timings": TIMINGS}
BENCHMARKS = ACCURACY | TIMINGS


def run(line: str, places: dict[str, Path]) -> bool:
    """One line of the catalog. What it needs and is not there yet is made first."""
    for name, (kind, rows) in TABLES.items():
        if f"{{{name}}}" in line and not (places[name] / "records.csv").exists():
            generate(kind, rows, places[name])
    if "{priors}" in line and LEAVE_OUT not in line and not any(places["priors"].glob("*.json")):
        places["priors"].mkdir(parents=True, exist_ok=True)
        run(LEAVE_OUT, places)

    script, *arguments = (word.format(**places) for word in line.split())
    services = [".ci/services", "run"] if script in ON_SERVERS else []
    command = [*services, sys.executable, "-m", f"benchmarks.{script}"]
    for argument in arguments:
        folder, every, _ = argument.partition("/*/")
        command += sorted(map(str, Path(folder).glob("*/"))) if every else [argument]
    print(f"\n$ {shlex.join(command)}", flush=True)
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def main() -> None:
    listing = "; ".join(f"{group} ({', '.join(names)})" for group, names in GROUPS.items())
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="holds entities/ and schemas/")
    parser.add_argument("names", metavar="NAME", nargs="*", help=f"default: all. {listing}")
    add = parser.add_argument
    add("--priors", type=Path, metavar="FOLDER", help="leave-out priors; built if it has none")
    for name, (kind, rows) in TABLES.items():
        add(f"--{name}", type=Path, metavar="FOLDER", help=f"{rows:,} {kind}; default: generated")
    options = vars(parser.parse_intermixed_args())
    names = [name for word in options.pop("names") or GROUPS for name in GROUPS.get(word, [word])]
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {', '.join(unknown)}. There are: {listing}")

    failed = []
    with TemporaryDirectory() as scratch:
        places = {name: (path or Path(scratch, name)).resolve() for name, path in options.items()}
        places |= {"sets": places["data"] / "entities", "schemas": places["data"] / "schemas"}
        for name in names:
            started = time.monotonic()
            failed += [line for line in BENCHMARKS[name] if not run(line, places)]
            print(f"\n== {name} took {time.monotonic() - started:.0f} s", flush=True)
    if failed:
        sys.exit("These failed:\n" + "\n".join(failed))


if __name__ == "__main__":
    main()
