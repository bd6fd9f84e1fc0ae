"""How one field of a model is written in a file, and stored again."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

from django.db.models import Model
from django.urls import Resolver404, resolve, reverse
from PIL import Image

from campaigns.models import Member
from characters.models import Character, Training
from characters.sheet.pictures import LONGEST_SIDE
from d6.condition import Condition
from exchange.archive import rule_values, values
from exchange.archive.shapes import FLAG, Shape, checked, in_order, many, number, record, text
from play.models import Move
from play.models.state import stored

ID = number(least=1)


@dataclass
class Crossing:
    """One export or import: who makes it, and what each id on this side is on the other."""

    member: Member
    ids: dict[type[Model], dict[int, int]] = field(default_factory=dict)


class Column:
    """A value that is the same in the file as in the database. No method is given None."""

    key = ""  # where it is not the field's name
    refers = False  # to other rows

    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def dump(self, value: Any, crossing: Crossing) -> Any:
        return value

    def load(self, value: Any, crossing: Crossing) -> Any:
        return value

    def references(self, value: Any) -> Iterable[tuple[type[Model], int]]:
        return ()


class Reference(Column):
    refers = True

    def __init__(self, model: type[Model]) -> None:
        super().__init__(ID)
        self.model = model

    def dump(self, value: int, crossing: Crossing) -> int | None:
        """None for a row that stays behind, such as the lesson that a character gave to another."""
        return crossing.ids[self.model].get(value)

    def load(self, value: int, crossing: Crossing) -> int:
        return crossing.ids[self.model][value]

    def references(self, value: int) -> Iterable[tuple[type[Model], int]]:
        return [(self.model, value)]


class Person(Reference):
    """People are numbered as they are met."""

    def dump(self, value: int, crossing: Crossing) -> int:
        people = crossing.ids[self.model]
        return people.setdefault(value, len(people) + 1)


class Yours(Column):
    """Seats don't travel. What the exporter held goes to the importer, and the GM keeps the rest."""

    key = "yours"

    def __init__(self) -> None:
        super().__init__(FLAG)

    def dump(self, value: int, crossing: Crossing) -> bool | None:
        return value == crossing.member.pk or None

    def load(self, value: bool, crossing: Crossing) -> int | None:
        return crossing.member.pk if value else None


class Time(Column):
    def __init__(self) -> None:
        super().__init__(checked(text(40), self._parse))

    def dump(self, value: datetime, crossing: Crossing) -> str:
        return value.astimezone(UTC).isoformat().replace("+00:00", "Z")

    def load(self, value: str, crossing: Crossing) -> datetime:
        return self._parse(value).astimezone(UTC)

    @staticmethod
    def _parse(value: str) -> datetime:
        with suppress(ValueError):
            if (time := datetime.fromisoformat(value)).tzinfo and 1970 <= time.year < 3000:
                return time
        raise ValueError("it should be a time with its zone, like 2025-05-04T19:30:00Z")


class Picture(Column):
    """As `characters.sheet.pictures` made it: shrinking it again would blur it a little at every move."""

    def __init__(self) -> None:
        super().__init__(checked(text(2_000_000), self._require_a_portrait))

    def dump(self, value: bytes, crossing: Crossing) -> str:
        return b64encode(value).decode()

    def load(self, value: str, crossing: Crossing) -> bytes:
        return b64decode(value)

    @staticmethod
    def _require_a_portrait(value: str) -> None:
        with suppress(Exception):  # Pillow's decoders raise all sorts on a damaged file
            data = b64decode(value, validate=True)
            with Image.open(BytesIO(data), formats=["WEBP"]) as picture:
                nothing_after = int.from_bytes(data[4:8], "little") + 8 == len(data)
                if nothing_after and max(picture.size) <= LONGEST_SIDE and not getattr(picture, "is_animated", False):
                    picture.load()
                    return
        raise ValueError(f"it should be a still WebP picture of at most {LONGEST_SIDE} pixels a side, in base64")


class Patch(Column):
    """The database keeps it as text."""

    def __init__(self) -> None:
        super().__init__(rule_values.POWER_PATCH)

    def dump(self, value: str, crossing: Crossing) -> Any:
        return json.loads(value)

    def load(self, value: Any, crossing: Crossing) -> str:
        return json.dumps(value)


class Standing(Column):
    """A `Condition`, by how it differs from being unhurt in round 1. Every move has two, so this halves a file."""

    FRESH = json.loads(json.dumps(stored(Condition())))

    def __init__(self) -> None:
        super().__init__(values.CONDITION)

    def dump(self, value: dict[str, Any], crossing: Crossing) -> dict[str, Any]:
        return {key: each for key, each in value.items() if each != self.FRESH[key]}

    def load(self, value: dict[str, Any], crossing: Crossing) -> Any:
        return self.FRESH | value


class Stake(Column):
    """It holds a third condition."""

    def __init__(self) -> None:
        super().__init__(values.STAKE)
        self._standing = Standing()

    def dump(self, value: dict[str, Any], crossing: Crossing) -> dict[str, Any]:
        return value | {"condition": self._standing.dump(value["condition"], crossing)}

    def load(self, value: dict[str, Any], crossing: Crossing) -> dict[str, Any]:
        return value | {"condition": self._standing.load(value["condition"], crossing)}


class BoughtDice(Column):
    """Each names the move that bought it."""

    refers = True

    def __init__(self) -> None:
        super().__init__(many(in_order(ID, values.FACES)))

    def dump(self, value: list[Any], crossing: Crossing) -> list[Any]:
        return [[crossing.ids[Move][move], faces] for move, faces in value]

    load = dump

    def references(self, value: list[Any]) -> Iterable[tuple[type[Model], int]]:
        return [(Move, move) for move, _ in value]


class Link(Column):
    """A notice's address, as what it is about. So no file can link to another site, or to another campaign."""

    key = "about"
    refers = True
    PAGES: dict[str, tuple[type[Model], str]] = {"character": (Character, "sheet"), "training": (Training, "training")}

    def __init__(self) -> None:
        super().__init__(record(**dict.fromkeys(self.PAGES, ID)))

    def dump(self, value: str, crossing: Crossing) -> dict[str, int]:
        with suppress(Resolver404):
            named = resolve(value).kwargs
            for key, (model, _) in self.PAGES.items():
                if number := crossing.ids[model].get(named.get(f"{key}_id", 0)):
                    return {key: number}
        return {}

    def load(self, value: dict[str, int], crossing: Crossing) -> str:
        for key, (model, page) in self.PAGES.items():
            if key in value:
                return reverse(page, args=[crossing.ids[model][value[key]]])
        return crossing.member.campaign.get_absolute_url()

    def references(self, value: dict[str, int]) -> Iterable[tuple[type[Model], int]]:
        return [(self.PAGES[key][0], number) for key, number in value.items()]
