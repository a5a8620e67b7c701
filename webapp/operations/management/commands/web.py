from argparse import ArgumentParser
from typing import Any

from webapp.operations import server
from webapp.operations.daemon import Daemon


class Command(Daemon):
    help = "Migrate the database and start the web server, with no workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_arguments(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        with server.listen(host, port) as listener:
            server.migrate()
            server.run(listener)
