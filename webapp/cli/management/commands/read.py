import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from core.tables.arguments import add_read_arguments, read_aloud, read_options


class Command(BaseCommand):
    help = "Print a table as it is understood, one JSON object for each row."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        add_read_arguments(parser)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        frame = read_aloud(file, read_options(options))
        try:
            for rows in frame.iter_slices(20_000):
                sys.stdout.buffer.write(rows.write_ndjson().encode())
            sys.stdout.flush()
        except BrokenPipeError:  # as when piped into `head`; Python would flush again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
