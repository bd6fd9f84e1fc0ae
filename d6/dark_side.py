"""The dark side: its lure, calling on it, the fall, and what becomes of a Force Point."""

from enum import StrEnum

from d6.dice import DIE
from d6.difficulty import Level, Pick
from d6.house_rules import HouseRules
from d6.sheet import Sheet
from d6.stats import Kind, Stat

MOST_FORCE_POINTS = 5  # for someone who is not Force-sensitive
LEFT_BY_REDEMPTION = 5  # Dark Side Points
EACH_REPEATED_CALL = 3


class Lure(StrEnum):
    ACCEPTED = "accepted"
    REFUSED = "refused"


def is_lured(sheet: Sheet, dark_side_points: int) -> bool:
    return dark_side_points > 0 and not sheet.fallen


def falls_on(dark_side_points: int, rules: HouseRules) -> int:
    """The highest face of the die on which someone falls, having reached this total. With 0 they are safe."""
    return min(dark_side_points - (not rules.falls_on_equal), 6)


def rolls_to_fall(gained: int, total: int, rules: HouseRules) -> list[int]:
    """The totals to roll at: one for each new point, without any at which they are safe or sure to have fallen."""
    due = []
    for points in range(total - gained + 1, total + 1):
        if (face := falls_on(points, rules)) > 0:
            due.append(points)
        if face == 6:
            break
    return due


def call_difficulty(sheet: Sheet, *, means_harm: bool, earlier_calls: int, pick: Pick) -> int:
    level = Level.EASY if sheet.force_sensitive else Level.MODERATE
    return level.number(pick, harder=0 if means_harm else 2) + earlier_calls * EACH_REPEATED_CALL


def forfeits(sheet: Sheet) -> dict[str, Stat]:
    """By name and highest first, the attributes and Force skills that a failed call can take 1D from, and leave 1D."""
    able = (stat for stat in sheet.stats if stat.kind in (Kind.ATTRIBUTE, Kind.FORCE) and sheet[stat] >= 2 * DIE)
    return {stat.name: stat for stat in sorted(able, key=lambda stat: (-sheet[stat], stat.name))}


def room_for_force_points(sheet: Sheet, held: int, offered: int) -> int:
    """How many of those offered can be kept."""
    return offered if sheet.force_sensitive else min(offered, max(MOST_FORCE_POINTS - held, 0))


class Deed(StrEnum):
    """What a Force Point was spent on, as the GM judges it at the adventure's end."""

    DRAMATIC = "dramatic"
    HEROIC = "heroic"
    UNHEROIC = "unheroic"
    EVIL = "evil"

    @property
    def force_points(self) -> int:
        return {Deed.DRAMATIC: 2, Deed.HEROIC: 1}.get(self, 0)

    @property
    def dark_side_points(self) -> int:
        return int(self is Deed.EVIL)

    @property
    def label(self) -> str:
        return {
            Deed.DRAMATIC: "Heroic at the dramatic moment: returned, plus one",
            Deed.HEROIC: "Heroic: returned",
            Deed.UNHEROIC: "Unheroic: lost",
            Deed.EVIL: "Evil: lost, and a Dark Side Point",
        }[self]
