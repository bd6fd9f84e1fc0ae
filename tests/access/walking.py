"""The site's routes, and a way to try each of them that leaves no trace."""

import re
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

from django.db import transaction
from django.urls import URLResolver, get_resolver

AREA_FILES = sorted(Path(__file__).parent.glob("routes/*.py"))  # the calendar before the fight that it would end
AREAS = [import_module(f"tests.access.routes.{file.stem}") for file in AREA_FILES]
ALLOWED = {name: who for area in AREAS for name, who in area.ROUTES.items()}
QUERIES = ["q", "name", "next", "page", "what", "power", "powers", "skill", "label", "code", "teacher", "day", "goal"]
ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")
IN_A_CAMPAIGN = re.compile(r"<int:(campaign|character|entry|apprenticeship)_id>")


def routes(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield entry.name, prefix + str(entry.pattern)


ROUTES = dict(routes())


def arguments_for(table, character):
    """Set a scene in which every route leads somewhere."""
    return {name: value for area in AREAS for name, value in area.arguments(table, character).items()}


def address(route, arguments):
    return ARGUMENT.sub(lambda match: quote(str(arguments[match[1]]), safe=""), route)


def attempt(client, method, url, *args, **kwargs):
    with transaction.atomic():
        response = getattr(client, method)(url, *args, **kwargs)
        transaction.set_rollback(True)
    return response


def read_the_query(response):
    """If the view never looked, it would answer the same to any query, and need not be asked twice."""
    return "GET" in vars(response.wsgi_request)
