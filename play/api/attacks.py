"""Attacks, reactions to them, and wounds that come with no attack."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, GetPydanticSchema, model_validator
from pydantic_core.core_schema import literal_schema

from campaigns.api.bearer import Call, membership
from campaigns.api.routes import TokenRouter
from campaigns.api.shapes import Name, Reason, Strict, example
from campaigns.games import GameName
from campaigns.models import Member
from characters.sheet.api import managed_character
from d6.aims import COVER, SITUATIONS, Attack
from d6.checks import RANGES
from d6.dark_side import Lure
from d6.gear import MOST_BANDS
from d6.odds import HIGHEST_DIFFICULTY
from d6.pools import Pool, parse_modifier
from d6.scene import Answer, Manner
from d6.scripts import MOST_TARGETS, Hit
from d6.ships import ARCS
from d6.wounds import Harm, Wound
from play.api.moves import MoveOut, visible_move
from play.api.rolls import Dice, Modifier, ThrowIn
from play.moves import attacks, wounds

router = TokenRouter("Fights")


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


HARMS, WOUNDS = {harm.label: harm for harm in Harm}, {wound.label: wound for wound in Wound}
Key = Annotated[Name, BeforeValidator(_as_text, json_schema_input_type=int | str)]
Total = Annotated[int, Field(ge=0, le=HIGHEST_DIFFICULTY)]
Reaction = Literal["dodge", "full dodge", "extra dodge", "parry", "full parry", "extra parry", "absorb", "extra absorb"]


def one_of(names: Iterable[str]) -> GetPydanticSchema:
    """As `Literal` does, for names that the rules keep in a table."""
    return GetPydanticSchema(lambda *_: literal_schema(list(names)))


def _answer(reaction: str | None, lure: str | None = None, **totals: int | None) -> Answer:
    manner, _, skill = (reaction or "").rpartition(" ")
    return Answer(skill, Manner(manner or Manner.DECLARED), lure=Lure(lure) if lure else None, **totals)


class DefenceTotals(Strict):
    reaction: Total | None = None
    resist: Total | None = None


class Totals(DefenceTotals):
    attack: Total | None = None
    damage: Total | None = None


class TermsIn(ThrowIn):
    weapon: Reason = Field(description="By name. Anyone has `Brawling`.")
    range: Annotated[str, one_of(RANGES)] | None = Field(None, description="If null, short. Melee has none.")
    reaction: Reaction | None = Field(
        None, description="From a GM. Null is none; left out, the target's standing order or its player decides."
    )
    totals: Totals | None = Field(None, description="From a GM: of real dice, for the first shot.")
    on_stun: bool = False
    cover: Annotated[str, one_of(COVER)] | None = None
    situations: list[Annotated[str, one_of(SITUATIONS)]] = Field([], max_length=len(SITUATIONS))
    arc: Annotated[str, one_of(ARCS)] = Field("front", description="Of a ship, which the shot strikes.")
    modifier: Modifier = "0"
    lure: Literal["accepted", "refused"] | None = None

    def fire(self, member: Member, attacker: str, targets: list[tuple[str, int]]) -> MoveOut:
        if self.totals:
            member.require_gm()
        terms = Attack(
            range=self.range or Attack.range,
            situations=tuple(self.situations),
            cover=self.cover or "",
            on_stun=self.on_stun,
            arc=self.arc,
            difficulty=self.number_in(member.campaign),
            modifier=parse_modifier(self.modifier),
            lure=Lure(self.lure) if self.lure else None,
        )
        totals = self.totals.model_dump(exclude_none=True) if self.totals else None
        answer = _answer(self.reaction) if "reaction" in self.model_fields_set else None
        how: dict[str, Any] = {"by": member.user, "totals": totals, "answer": answer}
        return MoveOut.of(attacks.attack(member.campaign, attacker, self.weapon, targets, terms, **how), member)


class AttackIn(TermsIn):
    model_config = example(weapon="Brawling", target=2, reaction="parry", totals={"attack": 14})

    target: Key = Field(description="A character's id, or a fighter's key.")


class VolleyIn(TermsIn):
    model_config = example(attacker=1, weapon="Brawling", targets=[2])

    attacker: Key = Field(description="A fighter's key, or a squad's for all of it.")
    targets: list[Key] = Field(min_length=1, max_length=MOST_TARGETS, description="A squad takes them in turn.")
    bands: dict[Name, Annotated[int, Field(ge=0, lt=MOST_BANDS)]] = Field(
        {}, max_length=MOST_TARGETS, description="By key, how far out in a blast. The centre is 0."
    )


@router.writes("/characters/{int:character_id}/attacks", "Attack one target, from the reaction to the wound")
def attack(request: Call, character_id: int, body: AttackIn) -> MoveOut:
    character, member = managed_character(request, character_id, GameName.D6)
    return body.fire(member, str(character.pk), [(body.target, 0)])


@router.writes("/campaigns/{int:campaign_id}/attacks", "Attack with a squad or a ship, or with a blast at several")
def volley(request: Call, campaign_id: int, body: VolleyIn) -> MoveOut:
    member = membership(request, campaign_id, GameName.D6)
    return body.fire(member, body.attacker, [(key, body.bands.get(key, 0)) for key in body.targets])


class ReactIn(Strict):
    model_config = example(target=1, reaction="parry")

    target: Key
    reaction: Reaction | None = Field(description="Null is none.")
    lure: Literal["accepted", "refused"] = Field("refused", description="For absorbing, if the dark side tempts them.")
    totals: DefenceTotals | None = Field(None, description="From a GM: of real dice.")


@router.writes("/moves/{int:move_id}/react", "Answer an attack that waits. A GM may answer for anyone")
def react(request: Call, move_id: int, body: ReactIn) -> MoveOut:
    move, member = visible_move(request, move_id)
    if body.totals:
        member.require_gm()
    answer = _answer(body.reaction, body.lure, **body.totals.model_dump() if body.totals else {})
    return MoveOut.of(attacks.react(move, body.target, answer, by=request.user), member)


class HitIn(Strict):
    model_config = example(target=1, damage="5D")

    target: Key
    damage: Total | Dice | None = Field(None, description="A total, or a code to roll.")
    harm: Annotated[str, one_of(HARMS)] | None = Field(None, description="The result, in place of `damage`.")
    against: Literal["energy", "physical"] | None = Field("energy", description="Null ignores armor.")
    effect: Literal["stun", "ion"] | None = None
    arc: Annotated[str, one_of(ARCS)] = "front"
    resist: Total | None = Field(None, description="The total of real dice.")

    @model_validator(mode="after")
    def has_damage_or_harm(self) -> Self:
        if (self.damage is None) == (self.harm is None):
            raise ValueError("Give either damage or harm.")
        return self


@router.writes("/campaigns/{int:campaign_id}/hits", "Deal damage with no attack, to a fighter that you run")
def deal_hit(request: Call, campaign_id: int, body: HitIn) -> MoveOut:
    member = membership(request, campaign_id, GameName.D6)
    damage = parse_modifier(body.damage) if isinstance(body.damage, str) else Pool(pips=body.damage or 0)
    hit = Hit(body.target, damage, body.against or "", body.effect or "", body.arc, HARMS.get(body.harm or ""))
    return MoveOut.of(attacks.deal(member.campaign, hit, by=request.user, resisted=body.resist), member)


class WoundIn(Strict):
    model_config = example(wound="wounded")

    wound: Annotated[str, one_of(WOUNDS)]


@router.writes("/characters/{int:character_id}/wound", "Say outright how hurt a character is")
def set_wound(request: Call, character_id: int, body: WoundIn) -> MoveOut:
    character, member = managed_character(request, character_id, GameName.D6)
    return MoveOut.of(wounds.set_wound(character, WOUNDS[body.wound], by=request.user), member)
