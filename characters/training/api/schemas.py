"""The shapes that the rule calculators share."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from campaigns.api.shapes import Strict
from d6.dice import parse_rating
from d6.powers import FORCE_SKILLS
from d6.sheet import Sheet
from d6.stats import FORCE_SENSITIVE, Kind, Stat
from powers.catalogue import built_in

MOST_POWERS = 500


def _checked_code(text: str) -> str:
    parse_rating(text)
    return text


def _canonical_power(text: str) -> str:
    if not (power := built_in().find(text)):
        raise ValueError(f"There is no power called “{text[:40]}”. GET /api/v1/powers lists them.")
    return power.name


Code = Annotated[str, Field(max_length=40, examples=["3D+1"]), AfterValidator(_checked_code)]
PowerName = Annotated[str, Field(max_length=120, examples=["Concentration"]), AfterValidator(_canonical_power)]
Rush = Annotated[int, Field(ge=0, le=100_000), BeforeValidator(lambda value: 0 if value is None else value)]


class Jedi(Strict):
    """Taken as given: nobody checks how it came by its powers."""

    name: str | None = Field(None, max_length=100, description="Used in the reasons.")
    control: Code | None = None
    sense: Code | None = None
    alter: Code | None = None
    powers: list[PowerName] = Field([], max_length=MOST_POWERS)
    force_sensitive: bool = True

    def sheet(self, name: str) -> Sheet:
        stats = {
            Stat(Kind.FORCE, skill): parse_rating(code) for skill in FORCE_SKILLS if (code := getattr(self, skill))
        }
        stats |= {Stat(Kind.POWER, power): 1 for power in self.powers}
        return Sheet(self.name or name).with_values(stats | {FORCE_SENSITIVE: int(self.force_sensitive)})
