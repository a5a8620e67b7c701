from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "webapp.review"

    def ready(self) -> None:
        from webapp.review.erasure import forget_records
        from webapp.tables import hooks

        hooks.after_erasure.append(forget_records)
