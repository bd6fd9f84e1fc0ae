"""Who is calling. Only the `Authorization` header says: another site can make a browser send its cookie."""

from django.http import Http404, HttpRequest
from ninja.security import HttpBearer

from campaigns.api.models import Token
from campaigns.games import GameName
from campaigns.models import Campaign, Member
from campaigns.web import pages


class AnotherGame(Http404):
    def __init__(self, game: str) -> None:
        self.game = game


class Call(pages.Request):
    """A request with a good token. Its `user` is the token's."""

    auth: Token


def token_of(request: HttpRequest) -> Token | None:
    """Looked up once, though the rate limit asks before the route does."""
    if "api.token" not in request.META:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        token = Token.objects.opened_by(secret.strip()) if scheme.lower() == "bearer" else None
        if token:
            token.note_use()
        request.META["api.token"] = token
    return request.META["api.token"]  # type: ignore[no-any-return]


class PersonalToken(HttpBearer):
    openapi_description = "Make one under API tokens, on your account's page."

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if found := token_of(request):
            request.user = found.user
        return found


def admit(call: Call, campaign: Campaign, game: GameName | None = None) -> None:
    """To a token for one campaign, no other exists. `game` is for a route that only one game has."""
    if not call.auth.reaches(campaign.pk):
        raise Http404
    if game and campaign.game != game:
        raise AnotherGame(campaign.game)


def membership(call: Call, campaign_id: int, game: GameName | None = None) -> Member:
    member = pages.membership(call, campaign_id)
    admit(call, member.campaign, game)
    return member
