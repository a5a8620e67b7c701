from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "webapp.runs"

    def ready(self) -> None:
        from webapp.runs.services import forget_records
        from webapp.tables import hooks

        hooks.after_erasure.append(forget_records)
