import pytest
from django.core.cache import cache
from rest_framework.test import APIClient

from webapp.accounts.actor import Actor, Interface
from webapp.apikeys.services import create_key


class Api(APIClient):
    """Takes addresses relative to the project's, and sends JSON."""

    default_format = "json"

    def generic(self, method, path, *args, **kwargs):
        return super().generic(
            method, path if "/api/" in path else self.base + path, *args, **kwargs
        )


@pytest.fixture
def api_of(project):
    cache.clear()

    def client(user, **scope):
        api = Api()
        api.base = f"/api/v1/projects/{project.pk}/"
        token = create_key(Actor(user, Interface.BROWSER), "Tests", **scope)[1]
        api.credentials(HTTP_AUTHORIZATION=f"Bearer {token}")
        api.token = token
        return api

    return client


@pytest.fixture
def api(api_of, steward):
    return api_of(steward)
