"""Words in which to say what a JSON value must look like. A shape is a type for pydantic, which only checks by it."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, ConfigDict, Field, StrictBool, with_config
from typing_extensions import TypedDict

Shape = Any

# Past what any form can send, so that only the file's own size stands in the way of a real campaign.
LONGEST_TEXT = 3_000_000
LONGEST_LIST = 200_000
# Far enough below what a column holds that play can go on adding to it.
LARGEST = 1_000_000_000

FLAG: Shape = StrictBool


def number(most: int = LARGEST, *, least: int = 0) -> Shape:
    return Annotated[int, Field(strict=True, ge=least, le=most)]


def text(longest: int = LONGEST_TEXT, *, shortest: int = 0) -> Shape:
    return Annotated[str, Field(strict=True, min_length=shortest, max_length=longest, pattern=r"^[^\x00]*$")]


def one_of(values: Iterable[str]) -> Shape:
    literal: Any = Literal
    return literal[tuple(map(str, values))]


def maybe(shape: Shape) -> Shape:
    return shape | None


def many(shape: Shape, most: int = LONGEST_LIST, *, least: int = 0) -> Shape:
    return Annotated[list[shape], Field(min_length=least, max_length=most, fail_fast=True)]


def in_order(*shapes: Shape) -> Shape:
    return tuple.__class_getitem__(shapes)


def keyed(key: Shape, value: Shape, most: int = LONGEST_LIST, *, least: int = 0) -> Shape:
    return Annotated[dict[key, value], Field(min_length=least, max_length=most)]


def record(required: Mapping[str, Shape] | None = None, /, **optional: Shape) -> Shape:
    """An object with these keys and no others."""
    keys = {**(required or {}), **{key: NotRequired[shape] for key, shape in optional.items()}}
    typed_dict: Any = TypedDict
    return with_config(ConfigDict(extra="forbid"))(typed_dict("Record", keys))


def by_kind(records: Iterable[Shape]) -> Shape:
    """Whichever of these the value's `kind` names."""
    union, *others = records
    for other in others:
        union |= other
    return Annotated[union, Field(discriminator="kind")]


def checked(shape: Shape, check: Callable[[Any], object]) -> Shape:
    """`check` gets a value of that shape, and raises ValueError in words fit to show."""

    def validate(value: Any) -> Any:
        check(value)
        return value

    return Annotated[shape, AfterValidator(validate)]


def like(pattern: str, example: str) -> Shape:
    def require_a_match(value: str) -> None:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"it should be like “{example}”")

    return checked(text(50), require_a_match)
