from django.apps import AppConfig
from django.db.models.signals import post_migrate

from webapp.audit import triggers


class AuditConfig(AppConfig):
    name = "webapp.audit"

    def ready(self) -> None:
        post_migrate.connect(triggers.install, sender=self)
