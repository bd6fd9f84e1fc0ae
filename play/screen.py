"""What the table's page shows one member. A player's is the public half of the GM's."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import F, Q
from django.http import QueryDict

from campaigns.models import Member
from characters.models import Character
from characters.sheet import referee
from characters.sheet.ledger import ENDS_A_LESSON
from d6.checks import Check
from d6.condition import Condition
from d6.fighters import Fighter
from d6.stats import ATTRIBUTES, Kind
from d6.wounds import Wound
from play.aiming import Aiming
from play.forms.attack import AttackForm
from play.initiative import lined_up, whose_turn
from play.log import log
from play.models import Combatant, Move, Question, Roll, Ship, State
from play.models.state import Standing
from play.moves.rounds import AT_THE_TABLE, is_reversible
from play.panel import Panel
from play.pending import Pending, waiting_for
from play.roll_keys import ARMOR_STOPS, check_named
from play.roster import Roster

ROLLS_SHOWN = 8
MOST_OFFSTAGE = 4  # of the GM's characters, when there is no fight: the last to move, and then the newest
# What a GM rolls for a player who mustn't know that there was anything to notice or resist.
UNAWARES = ("attribute:perception", "skill:search", "skill:willpower", "resist:power")


@dataclass(frozen=True)
class Row:
    """One line of the GM's list: a place in the order, or somebody who has none."""

    key: str
    name: str
    fighters: list[Fighter]
    place: Combatant | None = None
    character: Character | None = None  # whose own sheet it is

    @cached_property
    def fighter(self) -> Fighter:
        """Of a squad, whoever acts next."""
        return min(self.fighters, key=lambda each: each.condition.hindrance)

    @cached_property
    def rolls(self) -> dict[str, Check]:
        """Its plain rolls, without those that it has no dice for even when unhurt."""
        actor = self.fighter.actor
        skills = (
            f"{kind}:{name}"
            for kind in (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED, Kind.FORCE)
            for name in actor.sheet.all(kind)
        )
        own = (
            *skills,
            *(f"attribute:{name}" for name in ATTRIBUTES),
            *(f"resist:{each}" for each in (*ARMOR_STOPS, "power")),
        )
        named = {key: check_named(key, None, actor) for key in (UNAWARES if self.fighter.is_party else own)}
        at_rest = actor.being(Condition())
        return {key: check for key, check in named.items() if check and not check.working(at_rest).pool.fault}


class Screen:
    def __init__(self, member: Member, query: QueryDict | None = None) -> None:
        self.member, self.campaign, self.query = member, member.campaign, query or QueryDict()
        self.roster = Roster(self.campaign)
        self.fight, self.order = self.roster.fight, lined_up(self.roster.places, member)
        self.acting = whose_turn(self.order)

    @cached_property
    def rolls(self) -> list[Roll]:
        return list(log(self.member)[:ROLLS_SHOWN])

    @property
    def ships(self) -> list[Ship]:
        return self.roster.ships

    @property
    def questions(self) -> list[Question]:
        return list(Question.objects.open_in(self.campaign)) if self.member.is_gm else []

    @cached_property
    def waiting(self) -> list[Pending]:
        return waiting_for(self.member, self.roster)

    @property
    def faces(self) -> dict[Character, Wound | None]:
        wounds = referee.appointed().wounds(self.campaign)
        party = self.campaign.characters.party().select_related("portrait").defer("portrait__image")
        return {character: wounds.get(character) for character in party}

    # The rest is the GM's.

    @cached_property
    def last_move(self) -> Pending | None:
        """The one to take back next. In a fight, that goes on as far as its start."""
        moves = Move.objects.filter(campaign=self.campaign, taken_back=False, adds_to=None)
        if self.fight:
            moves = moves.filter(pk__gt=self.fight.follows_id or 0)
        move = moves.exclude(entry__kind__in=ENDS_A_LESSON).select_related("entry").last()
        is_ours = move and (not move.entry or move.entry.kind in AT_THE_TABLE)
        # The end of a fight or an adventure is no move, and is past taking back.
        is_open = move and is_ours and (self.fight or move.waiting or is_reversible(move, self.roster))
        return Pending(move, self.member, self.roster) if move and is_open else None

    @cached_property
    def rows(self) -> list[Row]:
        roster, chosen = self.roster, self.query.get("chosen", "")
        others: list[Standing] = [
            *roster.party,
            *roster.ships,
            *([roster.row(chosen)] if roster.is_in_play(chosen) else ()),
        ]
        if not self.fight:
            cast = self.campaign.characters.active().filter(kind__in=(Character.Kind.GM, Character.Kind.CREATURE))
            latest = cast.order_by(F("state__last_move_id").desc(nulls_last=True), "-id")[:MOST_OFFSTAGE]
            others += roster.load(Q(pk__in=latest.values("pk")))
        others = [row for row in dict.fromkeys(others) if not roster.place_of(row.key)]
        roster.read_ahead(others)
        placed = (self._row(place.key, place) for place in self.order if place.members)
        return [*placed, *(self._row(row.key, None) for row in others)]

    def _row(self, key: str, place: Combatant | None) -> Row:
        fighters = [self.roster[each] for each in self.roster.members(key)]
        first = self.roster.row(fighters[0].key)
        return Row(
            key, str(place or fighters[0]), fighters, place, first.character if isinstance(first, State) else None
        )

    @cached_property
    def chosen(self) -> Row | None:
        """Whoever the GM has tapped, or else whoever is to act."""
        wanted = (self.query.get("chosen"), self.acting and self.acting.key)
        return next((row for key in wanted for row in self.rows if row.key == key), self.rows[0] if self.rows else None)

    @cached_property
    def panel(self) -> Panel | None:
        character = self.chosen and self.chosen.character
        return Panel(character, self.member, self.roster) if character else None

    @cached_property
    def aiming(self) -> Aiming | None:
        if not self.chosen or (self.chosen.fighter.craft and self.chosen.fighter.is_party):
            return None
        query = self.query if self.query.get("chosen") == self.chosen.key else QueryDict()
        return Aiming(AttackForm(query, who=self.chosen.key, roster=self.roster, member=self.member))
