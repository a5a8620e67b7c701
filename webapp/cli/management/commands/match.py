import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from core.errors import InputError
from core.tables import ReadOptions, write_table
from core.tables.arguments import add_read_arguments, read_aloud, read_options
from matching import LINKS, Settings, match, match_pairs


class Command(BaseCommand):
    help = "Deduplicate one table, or link two."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("left", metavar="LEFT", type=Path)
        add("right", metavar="RIGHT", type=Path, nargs="?")
        add("--out", metavar="DIR", type=Path, required=True, help="where the results go")
        add("--id", metavar="COLUMN", help="the column that names each row; default: row numbers")
        add(
            "--labels", metavar="FILE", type=Path, help="answers: left_id, right_id, label (1 or 0)"
        )
        add("--pairs", metavar="FILE", type=Path, help="decide only these: left_id, right_id")
        add(
            "--effort", choices=["fast", "full"], default="fast", help="full adds the neural stages"
        )
        add("--link", choices=LINKS, default="auto", help="how many left to how many right records")
        add("--threshold", metavar="P", type=float, help="higher is more cautious")
        add("--prior", metavar="FILE", type=Path, help="in place of the shipped prior")
        add_read_arguments(parser)
        add_read_arguments(parser, "right")

    def handle(self, *args: Any, left: Path, right: Path | None, out: Path, **options: Any) -> None:
        frames = [read_aloud(left, read_options(options))]
        if right:
            frames.append(read_aloud(right, read_options(options, "right")))
        arguments = {
            "id_column": options["id"],
            "labels": options["labels"] and read_aloud(options["labels"], ReadOptions()),
            "settings": Settings(options["threshold"], options["link"]),
            "effort": options["effort"],
            "progress": _Steps(),
            "warn": _say,
        }
        try:
            arguments["prior"] = options["prior"] and options["prior"].read_text(errors="replace")
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}.") from error
        if options["pairs"]:
            asked = read_aloud(options["pairs"], ReadOptions())
            results = {"pairs": match_pairs(*frames, pairs=asked, **arguments)}
        else:
            results = vars(match(*frames, **arguments))
            _say(
                f"{results['entities'].height:,} records are {results['golden'].height:,} entities."
            )
        for name, table in results.items():
            write_table(table, out / f"{name}.csv")


class _Steps:
    """Names each step once, as it begins."""

    step = ""

    def __call__(self, share: float, step: str) -> None:
        if step != self.step:
            self.step = step
            _say(f"{share:4.0%} {step}")


def _say(text: str) -> None:
    print(text, file=sys.stderr)
