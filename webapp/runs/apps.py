from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "webapp.runs"

    def ready(self) -> None:
        from webapp.mappings.hooks import when_ready
        from webapp.runs.services import forget_records, start_match
        from webapp.tables import hooks

        hooks.after_erasure.append(forget_records)
        when_ready.append(start_match)
