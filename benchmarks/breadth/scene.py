"""Sends works through Django's test client, with all the middleware, and checks that each did its job."""

import json
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import deepcopy
from http.cookies import SimpleCookie
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.utils.html import strip_tags

from benchmarks.breadth.forms import filled_in
from benchmarks.breadth.lookups import LOOKUPS, character, rows
from benchmarks.breadth.report import Query
from benchmarks.breadth.work import Person, Work
from tests.access.walking import ARGUMENT, ROUTES, address

# A form or a call stores its key against a retry, whether or not it does anything else.
A_WRITE = re.compile(r'(INSERT INTO|(?<!FOR )(?<!KEY )UPDATE|DELETE FROM) (?!"?campaigns_(submission|receipt))')

Around = Callable[[], AbstractContextManager[Any]]


class Failed(Exception):
    """The work didn't do its job, so its time would mean nothing."""


class Request(NamedTuple):
    work: Work
    url: str
    body: bytes
    content_type: str
    headers: dict[str, str]
    cookies: SimpleCookie


@contextmanager
def rolled_back() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def staged(work: Work) -> Iterator[tuple["Scene", Request]]:
    """Do the work's setup, and leave no trace of it afterwards."""
    cache.clear()  # it may hold what an earlier work rolled back
    with rolled_back():
        scene = Scene()
        yield scene, scene.prepare(work)


class Scene:
    def __init__(self) -> None:
        self.client = Client()  # a new one has used none of the rate limits
        self.sessions: dict[str, SimpleCookie] = {"stranger": SimpleCookie()}
        self.tokens: dict[str, str] = {}

    def do(self, work: Work) -> Any:
        return self.send(self.prepare(work))[0]

    def run(self, request: Request, around: Around = nullcontext) -> list[Query]:
        """Send it as if for the first time, and roll it back."""
        work = request.work
        for earlier in _a_change(work) if work.before_each_run is None else work.before_each_run:
            self.do(earlier)
        with rolled_back():
            return self.send(request, around)[1]

    def prepare(self, work: Work) -> Request:
        for earlier in work.setup:
            self.do(earlier)
        path, cookies = self._path(work), self.session(work.person.username)
        headers = self._filled(work.headers, work.person)
        data = self._filled(work.data, work.person)
        if work.page:
            page = self.do(work.page)
            data = filled_in(page.text, page.wsgi_request.path, path) | data
        if work.route.startswith("bot_"):
            headers, cookies = {"Authorization": f"Bearer {self._token(work.person)}"}, SimpleCookie()
        if work.method == "GET":
            body, content_type = b"", ""
        elif path.startswith("/api/"):
            body, content_type = json.dumps(data).encode(), "application/json"
        elif any(isinstance(value, SimpleUploadedFile) for value in data.values()):
            body, content_type = encode_multipart(BOUNDARY, data | _once()), MULTIPART_CONTENT
        else:
            body, content_type = urlencode(data | _once(), doseq=True).encode(), "application/x-www-form-urlencoded"
        query = urlencode(self._filled(work.query, work.person), doseq=True)
        return Request(work, f"{path}?{query}", body, content_type, headers, cookies)

    def send(self, request: Request, around: Around = nullcontext) -> tuple[Any, list[Query]]:
        """`around` holds just the request, and none of the checks."""
        work, queries = request.work, []

        def record(execute: Any, sql: str, *arguments: Any) -> Any:
            start = perf_counter()
            result = execute(sql, *arguments)
            queries.append(Query(str(sql), (perf_counter() - start) * 1000))
            return result

        before = {name: LOOKUPS[name](work.person) for name in work.added}
        self.client.cookies = deepcopy(request.cookies)
        with around():
            with connection.execute_wrapper(record):
                response = self.client.generic(
                    work.method, request.url, request.body, request.content_type, headers=request.headers
                )
            if work.method == "POST":
                connection.check_constraints()  # as its commit would
        added = {name: LOOKUPS[name](work.person) - number for name, number in before.items()}
        if fault := _fault(work, response, queries, added):
            raise Failed(f"{work.name}: {fault}")
        return response, queries

    def _path(self, work: Work) -> str:
        route = ROUTES[work.route]
        arguments = {name: work.arguments.get(name, f"{{{name}}}") for name in ARGUMENT.findall(route)}
        return address(route, self._filled(arguments, work.person))

    def _filled(self, values: dict[str, Any], person: Person) -> dict[str, Any]:
        def filled(value: Any) -> Any:
            if isinstance(value, str):
                return re.sub(r"\{(\w+)\}", lambda named: str(LOOKUPS[named[1]](person)), value)
            if isinstance(value, list):
                return [*map(filled, value)]
            if isinstance(value, Work):
                value = self.do(value).content
            return SimpleUploadedFile("upload", value) if isinstance(value, bytes) else value

        return {filled(name): filled(value) for name, value in values.items()}

    def session(self, username: str) -> SimpleCookie:
        if username not in self.sessions:
            client = Client()
            client.force_login(rows("campaigns.User").get(username=username))
            self.sessions[username] = client.cookies
        return self.sessions[username]

    def _token(self, person: Person) -> str:
        if person.username not in self.tokens:
            page = self.do(person.post("tokens", name="A bot")).text
            self.tokens[person.username] = re.findall(r'id="secret"[^>]* value="([^"]+)"', page)[0]
        return self.tokens[person.username]


def _a_change(work: Work) -> list[Work]:
    """A credit, as the commonest changes are of points. A GM's gift leaves nothing of a page in the cache."""
    shown = character(work.person)
    if work.method != "GET" or shown.status != "active":
        return []
    if shown.campaign.game == "mettle":
        return [Person("mettle-gm", work.person.character).post("adjust", xp=1, reason="A gift")]
    gm = Person("gm", work.person.character)
    return [
        gm.post("adjust", credits=1, reason="A gift") if work.is_cold else gm.post("move_credits", credits=1, way=1)
    ]


def _once() -> dict[str, str]:
    return {"once": secrets.token_hex(8)}


def _fault(work: Work, response: Any, queries: list[Query], added: dict[str, int]) -> str:
    if errors := [str(each) for each in messages.get_messages(response.wsgi_request) if each.level >= messages.ERROR]:
        return f"refused: {errors[0]}"
    if response.status_code not in ((200,) if work.method == "GET" else (200, 201, 204, 302)):
        said = re.findall(r'(?s)class="[^"]*error[^>]*>(.*?)</[^>]*>', response.text)
        said = said or re.split("<main[^>]*>", response.text)[-1:]
        return f"status {response.status_code}: {' '.join(strip_tags(' '.join(said)).split())[:300]}"
    if response.get("Location", "").startswith("/sign-in/?next="):
        return "sent to sign in"
    if work.method == "POST" and work.stores and not any(A_WRITE.search(query.sql) for query in queries):
        return "wrote nothing"
    return f"added {added}, not {work.added}" if added != work.added else ""
