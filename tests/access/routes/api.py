"""No cookie opens the API. tests/api tries these routes with each role's token."""

from django.urls import get_resolver

from tests.access.roles import ACCOUNTS, BOTS

WITH_A_TOKEN = [route.name for route in get_resolver().namespace_dict["api"][1].url_patterns if "bot_" in route.name]
ROUTES = dict.fromkeys(WITH_A_TOKEN, BOTS) | dict.fromkeys(["tokens", "revoke_token"], ACCOUNTS)


def arguments(table, character):
    return {"purchase_id": 1}
