from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from webapp.accounts.models import User
from webapp.apikeys.models import ApiKey
from webapp.apikeys.services import authenticate


class KeyAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiKey]:
        found = authenticate(key)
        if found is None:
            raise AuthenticationFailed("The key is unknown, expired or revoked.")
        return found.user, found
