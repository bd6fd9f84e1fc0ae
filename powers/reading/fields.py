"""Typed reading of a parsed TOML table, with errors that say which key is wrong."""

from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from enum import StrEnum
from typing import TypeVar

T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)

_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


class Fields:
    """A key with no default is required. A missing list or table is an empty one."""

    def __init__(self, values: Mapping[str, object], path: str = "") -> None:
        self._values = values
        self._path = path

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def allow(self, *keys: str) -> None:
        for key in self:
            if key not in keys:
                hint = "".join(f"; did you mean `{close}`?" for close in get_close_matches(key, keys, n=1))
                raise self.fault(key, f"is not a known key{hint}")

    def fault(self, key: str, cause: str) -> ValueError:
        return ValueError(f"`{self._path}{key}` {cause}")

    def text(self, key: str, default: str | None = None) -> str:
        text = self._get(key, str, default)
        if default is None and not text.strip():
            raise self.fault(key, "is empty")
        return text

    def number(self, key: str, default: int | None = None) -> int:
        number = self._get(key, int, default)
        if number < 0:
            raise self.fault(key, "cannot be negative")
        return number

    def flag(self, key: str) -> bool:
        return self._get(key, bool, False)

    def choice(self, key: str, kind: type[Choice], default: Choice | None = None) -> Choice:
        text = self.text(key, default and default.value)
        if text not in list(kind):
            raise self.fault(key, f"must be one of: {', '.join(kind)}")
        return kind(text)

    def parsed(self, key: str, parse: Callable[[str], T]) -> T:
        text = self.text(key)
        try:
            return parse(text)
        except ValueError as error:
            raise self.fault(key, f"is wrong: {error}") from error

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(self._list(key, str))

    def table(self, key: str) -> "Fields":
        return Fields(self._get(key, dict, {}), f"{self._path}{key}.")

    def tables(self, key: str) -> list["Fields"]:
        return [Fields(values, f"{self._path}{key}.") for values in self._list(key, dict)]

    def _get(self, key: str, kind: type[T], default: T | None) -> T:
        value = self._values.get(key, default)
        if value is None:
            raise self.fault(key, "is missing")
        # To Python, true is a whole number.
        if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
            raise self.fault(key, f"must be {_KINDS[kind]}")
        return value

    def _list(self, key: str, kind: type[T]) -> list[T]:
        items: list[T] = self._get(key, list, [])
        if not all(isinstance(item, kind) for item in items):
            raise self.fault(key, f"must be a list with {_KINDS[kind]} for each item")
        return items
