"""Hold requests to `limits`. Each worker counts for itself, in memory, so that a request pays no query for it."""

from collections.abc import Callable
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from campaigns.api.bearer import token_of
from campaigns.api.routes import NAME_PREFIX
from campaigns.web.clients import address_of
from d6.words import wait_in_words
from jedi.hosting.errors import too_many
from jedi.hosting.limits.limits import BOTS, CALCULATORS, CHANGES, LIMITS, Limit
from jedi.hosting.limits.meter import Meter
from jedi.hosting.middleware import Handler


class RateLimits(MiddlewareMixin):
    def __init__(self, get_response: Handler) -> None:
        super().__init__(get_response)
        self.meters = {limit.what: Meter(limit.most, limit.seconds) for limit in LIMITS}

    def process_view(self, request: HttpRequest, view: Callable[..., object], *_: object) -> HttpResponse | None:
        route = request.resolver_match.view_name if request.resolver_match else ""
        for limit in limits_on(route, posting=request.method == "POST"):
            account = account_counted(request, limit)
            if wait := self.meters[limit.what].take(account or address_of(request)):
                text = f"The limit on {limit.what} is {limit.rate} from one {'account' if account else 'address'}."
                return too_many(request, f"{text} Nothing was done. Try again in {wait_in_words(wait)}.", wait)
        return None


def account_counted(request: HttpRequest, limit: Limit) -> int | None:
    if limit is BOTS:
        return token.user_id if (token := token_of(request)) else None
    return None if limit.by_address else request.user.pk


@cache
def limits_on(route: str, *, posting: bool) -> list[Limit]:
    if named := [limit for limit in LIMITS if route in limit.routes and (posting or not limit.posts_only)]:
        return named
    if route.startswith("api:"):
        return [BOTS if route.startswith(f"api:{NAME_PREFIX}") else CALCULATORS]
    return [CHANGES] if posting else []
