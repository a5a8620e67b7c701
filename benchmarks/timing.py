"""The time and the memory of a command, and tables as the docs have them."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from tempfile import TemporaryFile
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def cost_of(*arguments: object, environment: Mapping[str, str] | None = None) -> Cost:
    """Of `matchdesk` with these arguments, from start-up to its end."""
    command = [sys.executable, "-m", "webapp", *map(str, arguments)]
    with TemporaryFile("w+") as errors:
        started = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=environment)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"matchdesk {arguments[0]} failed:\n{errors.read()}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 2**20)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (headers, ["---"] * len(headers), *rows):
        print(f"| {' | '.join(cells)} |")
