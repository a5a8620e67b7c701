from typing import Any

from webapp.jobs import sweeper
from webapp.operations.daemon import Daemon


class Command(Daemon):
    help = "Keep re-sending jobs whose worker or message was lost."

    def handle(self, **options: Any) -> None:
        sweeper.run()
