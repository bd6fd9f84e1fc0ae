"""How a work is written down: one request by one person, with what must come before it."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

USUAL_TARGET, MOST_GROWTH = 15, 1.3


@dataclass(frozen=True)
class Person:
    """An account, and the character whose pages it opens. With no character, the newest one is meant."""

    username: str
    character: str = ""

    def at(self, character: str) -> Self:
        return replace(self, character=character)

    def get(self, route: str, /, **query: Any) -> "Work":
        return Work(self, "GET", route, query=query)

    def post(self, route: str, /, **data: Any) -> "Work":
        """The data goes as a form, or to the API as JSON. Bytes are uploaded, and so is what another work downloads."""
        return Work(self, "POST", route, data)

    def submit(self, route: str, page: "Work | None" = None, /, **changes: Any) -> "Work":
        """Post the form as its page fills it in. That page has the form's own address, unless another is named."""
        return Work(self, "POST", route, changes, page=page or self.get(route))


@dataclass(frozen=True)
class Work:
    """Text in its data, query and arguments can name any of `lookups.LOOKUPS`, as in "{training_id}"."""

    person: Person
    method: str
    route: str
    data: dict[str, Any] = field(default_factory=dict)
    query: dict[str, Any] = field(default_factory=dict)
    arguments: dict[str, Any] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    page: "Work | None" = None
    setup: tuple["Work", ...] = ()
    added: dict[str, int] = field(default_factory=dict)
    note: str = ""
    target: float | None = USUAL_TARGET  # times the floor
    most_queries: int | None = None
    queries_as: "Work | None" = None  # it may make no more than that one does
    may_lock: bool = True
    before_each_run: "tuple[Work, ...] | None" = None
    stores: bool = True
    is_cold: bool = False

    @property
    def name(self) -> str:
        return f"{self.method} {self.route} ({self.person.username}){self.note and ': '}{self.note}"

    def named(self, note: str, target: float = USUAL_TARGET) -> Self:
        return replace(self, note=note, target=target)

    def after(self, *setup: "Work") -> Self:
        """These are done first, untimed, each after its own setup."""
        return replace(self, setup=(*self.setup, *setup))

    def on(self, **arguments: Any) -> Self:
        """For an argument of the route that the lookup of the same name doesn't give."""
        return replace(self, arguments=arguments, page=self.page and self.page.on(**arguments))

    def asking(self, **query: Any) -> Self:
        return replace(self, query=query, page=self.page and self.page.asking(**query))

    def adding(self, **counts: int) -> Self:
        """It has failed unless each of these lookups rises by so much."""
        return replace(self, added=counts)

    def by_htmx(self) -> Self:
        return replace(self, headers={"HX-Request": "true"})

    def live(self) -> Self:
        """As an open page asks on hearing of a change. It was drawn before any `each_time_after`."""
        return replace(self, headers={"X-Live": "60000", "X-Drawn": "player-{revision}"})

    def each_time_after(self, *works: "Work") -> Self:
        """Any other page is timed just after a change to its character."""
        return replace(self, before_each_run=works)

    def cold(self) -> Self:
        return replace(self, is_cold=True)

    def unchanged(self) -> Self:
        return self.each_time_after()

    def in_queries(self, most: int) -> Self:
        return replace(self, most_queries=most)

    def in_the_queries_of(self, other: "Work") -> Self:
        return replace(self, queries_as=other)

    def with_no_lock(self) -> Self:
        return replace(self, may_lock=False)

    def storing_nothing(self) -> Self:
        """Any other post has failed unless it writes a row."""
        return replace(self, stores=False)

    def untargeted(self) -> Self:
        """It shows, prints or moves all that there is, so it may take any time, and grow."""
        return replace(self, target=None)
