from argparse import ArgumentParser
from typing import Any

from webapp.audit import chain
from webapp.command import InstallationCommand


class Command(InstallationCommand):
    help = "`verify` checks every row of the audit log. `head` prints a line to keep elsewhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["verify", "head"])
        parser.add_argument("--head", help="a head saved earlier, which the log must still lead to")

    def handle(self, *, action: str, head: str | None, **options: Any) -> str:
        if action == "head":
            return str(chain.head())
        last = chain.verify(chain.START if head is None else chain.Head.parse(head))
        return f"All {last.position:,} rows are intact. The head is {last}"
