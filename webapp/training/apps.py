from typing import Any

from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "webapp.training"

    def ready(self) -> None:
        from webapp.runs import hooks as run_hooks
        from webapp.tables import hooks as table_hooks

        run_hooks.revisers.append(_revise)
        run_hooks.after_fit.append(_keep_up)
        table_hooks.after_erasure.append(_forget)


# These import when first called, so that starting Django does not load the numeric libraries.
def _revise(*refit: Any) -> Any:
    from webapp.training.opinions import revise

    return revise(*refit)


def _keep_up(*fit: Any) -> None:
    from webapp.training.services import keep_up

    keep_up(*fit)


def _forget(*erasure: Any) -> None:
    from webapp.training.services import forget_records

    forget_records(*erasure)
