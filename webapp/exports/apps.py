from django.apps import AppConfig


class ExportsConfig(AppConfig):
    name = "webapp.exports"

    def ready(self) -> None:
        from webapp.exports.services import forget_exports
        from webapp.tables import hooks

        hooks.after_erasure.append(forget_exports)
