"""Routes that take a token. Each answers with the shape that its function is annotated to return."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, get_type_hints

from ninja import Router
from ninja.decorators import decorate_view

from campaigns.api import once
from campaigns.api.bearer import Call, PersonalToken
from campaigns.api.shapes import Malformed, Problem, Refused

NAME_PREFIX = "bot_"  # of their URLs' names, by which the rate limit knows them
ERRORS = {401: Problem, 403: Problem, 404: Problem, 409: Refused, 422: Malformed, 429: Problem}

View = TypeVar("View", bound=Callable[..., Any])


class TokenRouter(Router):
    def __init__(self, tag: str) -> None:
        super().__init__(auth=PersonalToken(), tags=[tag])

    def reads(self, path: str, summary: str, *, method: str = "GET") -> Callable[[View], View]:
        def add(view: View) -> View:
            self._add(method, path, summary, view)
            return view

        return add

    def writes(self, path: str, summary: str) -> Callable[[View], View]:
        def add(view: View) -> View:
            @wraps(view)
            def write(request: Call, **arguments: Any) -> Any:
                request.auth.require_writing()
                return view(request, **arguments)

            self._add("POST", path, summary, decorate_view(once.once)(write), parameters=[once.PARAMETER])
            return view

        return add

    def _add(self, method: str, path: str, summary: str, view: Callable[..., Any], **openapi: Any) -> None:
        answers = {200: get_type_hints(view)["return"], **ERRORS}
        name = NAME_PREFIX + view.__name__
        self.add_api_operation(
            path, [method], view, response=answers, summary=summary, url_name=name, openapi_extra=openapi
        )
