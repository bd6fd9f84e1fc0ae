"""`jedi-tracker` with two more pages: the floor, and a count of the queries made since it was last read."""

import sys
from itertools import count
from typing import Any

from django.core.signals import request_started
from django.db.backends.signals import connection_created
from django.http import HttpRequest, HttpResponse

from jedi.cli import main

queries = count()


def floor(request: HttpRequest) -> HttpResponse:
    return HttpResponse(status=200 if request.user.is_authenticated else 403)


def queries_since(request: HttpRequest) -> HttpResponse:
    global queries
    made, queries = next(queries), count()
    return HttpResponse(str(made))


def counted(execute: Any, *arguments: Any) -> Any:
    next(queries)
    return execute(*arguments)


def count_queries(connection: Any, **_: Any) -> None:
    if counted not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, counted)


def add_pages(**_: Any) -> None:
    from django.urls import path

    from jedi.urls import urlpatterns

    urlpatterns[:0] = [path("floor", floor), path("queries", queries_since)]  # first, so that no route slows the floor
    request_started.disconnect(add_pages)


if __name__ == "__main__":
    request_started.connect(add_pages)
    connection_created.connect(count_queries)
    sys.exit(main())
