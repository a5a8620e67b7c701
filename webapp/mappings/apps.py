from django.apps import AppConfig


class MappingsConfig(AppConfig):
    name = "webapp.mappings"

    def ready(self) -> None:
        from webapp.mappings.services import follow_import
        from webapp.tables import hooks

        hooks.after_import.append(follow_import)
