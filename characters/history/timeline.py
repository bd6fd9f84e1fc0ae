"""A character's Force skills and CP through the campaign, as if what was undone had never been."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import FilteredRelation, Q

from characters.history.almanac import Almanac
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
from d6.powers import FORCE_SKILLS
from d6.stats import Kind

# These use up or give back CP that were earned all the same. An undo corrects what a later redemption took.
SPENDING = (
    Q(training__isnull=False)
    | Q(kind__in=[Entry.Kind.PLAY, Entry.Kind.CALL, Entry.Kind.REDEMPTION], cp__amount__lt=0)
    | Q(kind=Entry.Kind.CORRECTION, cause__kind=Entry.Kind.REDEMPTION)
)


@dataclass(frozen=True)
class Moment:
    """The figures at the end of a day, or at the point in it when another adventure began."""

    day: int
    adventure: int  # the number of the last one begun, or 0
    force: Mapping[str, int]
    earned: int  # every CP so far, the opening sheet's included
    unspent: int


class Timeline:
    def __init__(self, character: Character, almanac: Almanac) -> None:
        self.character, self.almanac = character, almanac

    @cached_property
    def moments(self) -> list[Moment]:
        """From the opening sheet until today."""
        with_points = FilteredRelation("lines", condition=Q(lines__currency=Currency.CP))
        # An atonement changes none of these figures, and one that a corrected adventure brought is dated back.
        standing = self.character.entries.standing().exclude(kind=Entry.Kind.ATONEMENT)
        entries = standing.annotate(cp=with_points).order_by("sequence")
        columns = ("day", "created_at", "adventure__number", "raw_changes", "is_spending", "cp__amount")
        rows = entries.annotate(is_spending=SPENDING).values_list(*columns)
        moments: dict[tuple[int, int], Moment] = {}
        force: dict[str, int] = {}
        earned = held = 0
        for day, written_at, adventure, changes, is_spending, points in rows:
            force = force | {name: after for kind, name, _, after in changes if kind == Kind.FORCE}
            held += points or 0
            if not is_spending:
                earned += points or 0
            day = self.almanac.day_on_ledger(self.character, day, written_at)
            # With an award undone, what it paid for may rest on a later one, and be in debt until then.
            moment = Moment(day, adventure or 0, force, max(0, earned), max(0, held))
            moments[moment.day, moment.adventure] = moment
        if moments:
            today = replace(moment, day=self.almanac.campaign.day, adventure=len(self.almanac.adventures))
            moments[today.day, today.adventure] = today
        return list(moments.values())

    @cached_property
    def force_skills(self) -> list[str]:
        """Each that the character has ever had: the usual three in their order, then any others."""
        had = {name for moment in self.moments for name, rating in moment.force.items() if rating}
        return [name for name in FORCE_SKILLS if name in had] + sorted(had.difference(FORCE_SKILLS))

    @property
    def milestones(self) -> list[Moment]:
        """Few enough to read: the first and last, each change of a Force skill, and the last before each adventure."""
        moments = self.moments
        return [
            moment
            for index, moment in enumerate(moments)
            if index in (0, len(moments) - 1)
            or moment.force != moments[index - 1].force
            or moment.adventure != moments[index + 1].adventure
        ]
