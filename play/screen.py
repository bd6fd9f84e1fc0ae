"""What the table's page shows one member. A player's is the public half of the GM's."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import F, Q, QuerySet

from campaigns.models import Member
from characters.models import Character
from characters.rules.rulebook import rulebook_for
from characters.sheet import referee
from d6.actor import Actor
from d6.checks import Check
from d6.condition import Condition
from d6.stats import ATTRIBUTES, Kind
from d6.wounds import Wound
from play.actors import actor_of
from play.fights import lined_up, whose_turn
from play.log import log
from play.models import Combatant, Fight, Move, Question, Roll, Ship
from play.roll_keys import ARMOR_STOPS, check_named

ROLLS_SHOWN = 8
MOST_OFFSTAGE = 4  # of the GM's characters who are in no fight: the last to move, and then the newest
# What a GM rolls for a player who mustn't know that there was anything to notice or resist.
UNAWARES = ("attribute:perception", "skill:search", "skill:willpower")


@dataclass(frozen=True)
class Card:
    character: Character
    actor: Actor

    def checks(self, *keys: str) -> dict[str, Check]:
        """Without those that it has no dice for even when unhurt, as a teacher with no attributes has none."""
        at_rest = self.actor.being(Condition())
        named = {key: check_named(key, self.character, self.actor) for key in keys}
        return {key: check for key, check in named.items() if check and not check.working(at_rest).pool.fault}

    @property
    def last_hit(self) -> Move | None:
        """While it can be taken back, as it stands after any dice that were bought against it."""
        move = self.character.state.last_move if hasattr(self.character, "state") else None
        return move if move and move.first.is_hit else None

    @property
    def unawares(self) -> dict[str, Check]:
        return self.checks(*UNAWARES)

    @property
    def rolls(self) -> dict[str, dict[str, Check]]:
        sheet, weapons = self.actor.sheet, self.character.weapons.all()
        skills = (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED, Kind.FORCE)
        return {
            "Weapons": self.checks(*(f"{use}:{each.pk}" for each in weapons for use in ("attack", "damage"))),
            "Skills": self.checks(*(f"{kind}:{name}" for kind in skills for name in sheet.all(kind))),
            "Attributes": self.checks(*(f"attribute:{name}" for name in ATTRIBUTES)),
            "Resisting damage": self.checks(*(f"resist:{damage}" for damage in ARMOR_STOPS)),
        }


class Screen:
    def __init__(self, member: Member) -> None:
        self.member, self.campaign = member, member.campaign
        self.fight = Fight.objects.filter(campaign=self.campaign).first()
        combatants = Combatant.objects.visible_to(member.user).with_conditions()
        combatants = combatants.select_related("character", "fight", "hit_roll")
        self.order = lined_up(combatants.filter(fight=self.fight), member) if self.fight else []
        self.acting = whose_turn(self.order)
        self._in_order = {place.character_id for place in self.order if place.character_id}

    @property
    def rolls(self) -> QuerySet[Roll]:
        return log(self.member)[:ROLLS_SHOWN]

    @property
    def ships(self) -> QuerySet[Ship]:
        return self.campaign.ships.all()

    @property
    def questions(self) -> list[Question]:
        return list(Question.objects.open_in(self.campaign)) if self.member.is_gm else []

    @cached_property
    def party(self) -> list[Card]:
        return [card for card in self._cards if card.character.kind == Character.Kind.PLAYER]

    @property
    def fighting(self) -> list[Card]:
        """Those of the GM's own who are in the fight."""
        return [card for card in self._cast if card.character.pk in self._in_order]

    @property
    def extras(self) -> list[Combatant]:
        """As they came in, so that no card moves when initiative is rolled."""
        places = (place for place in self.order if place.injuries and self.member.is_gm)
        return sorted(places, key=lambda place: place.pk)

    @property
    def offstage(self) -> list[Card]:
        return [card for card in self._cast if card.character.pk not in self._in_order]

    @property
    def faces(self) -> dict[Character, Wound | None]:
        wounds = referee.appointed().wounds(self.campaign)
        party = self.campaign.characters.party().select_related("portrait").defer("portrait__image")
        return {character: wounds.get(character) for character in party}

    @property
    def _cast(self) -> list[Card]:
        return [card for card in self._cards if card.character.kind != Character.Kind.PLAYER]

    @cached_property
    def _cards(self) -> list[Card]:
        if not self.member.is_gm:
            return []
        living = self.campaign.characters.active().exclude(kind__in=(Character.Kind.HOLOCRON, Character.Kind.TEXT))
        on_stage = Q(kind=Character.Kind.PLAYER) | Q(pk__in=self._in_order)
        others = living.exclude(on_stage).order_by(F("state__last_move_id").desc(nulls_last=True), "-id")
        shown = living.filter(on_stage | Q(pk__in=others[:MOST_OFFSTAGE])).select_related("state")
        shown = shown.prefetch_related("stat_rows", "balance_rows", "armors", "weapons", "state__last_move__adds_to")
        book = rulebook_for(self.member)
        return [Card(character, actor_of(character, book)) for character in shown]
