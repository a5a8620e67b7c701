from django.apps import AppConfig


class EntitiesConfig(AppConfig):
    name = "webapp.entities"

    def ready(self) -> None:
        from webapp.entities.erasure import forget_records
        from webapp.tables import hooks

        hooks.after_erasure.append(forget_records)
