"""A whole D6 sheet. It is here because it says how the character stands at the table."""

from typing import Self

from django.db.models import prefetch_related_objects
from pydantic import BaseModel, Field

from campaigns.api.bearer import Call
from campaigns.api.routes import TokenRouter
from campaigns.api.shapes import Named
from campaigns.games import GameName
from campaigns.models import Member
from characters.gear.api import GearOut, gear_of
from characters.models import Currency
from characters.sheet.api import CharacterOut, visible_character
from characters.training.api.steps import QueuedOut
from characters.training.models import Queue
from d6.actor import Actor
from d6.dice import code
from d6.power_effects import in_words
from d6.stats import Kind
from d6.words import listed
from play.api.rollable import keys_on_sheet, plain
from play.panel import Panel

router = TokenRouter("Sheets")


class ReactionOut(BaseModel):
    skill: str
    total: int
    full: bool


class ImposedOut(BaseModel):
    power: str
    source: str
    effect: str = Field(examples=["+1D to Dexterity"])


class ConditionOut(BaseModel):
    wound: str = Field(examples=["unhurt", "wounded twice"])
    stuns: int = Field(description="Taken so far.")
    stun_penalty: int = Field(description="In dice, this round.")
    knocked_out: bool
    can_act: bool
    on_force_point: bool
    powers_up: list[str]
    actions: int = Field(description="Declared for this round.")
    actions_left: int
    prone: bool
    reactions: list[ReactionOut] = Field(description="They stand until the round ends.")
    imposed: list[ImposedOut] = Field(description="By other people's powers.")

    @classmethod
    def of(cls, actor: Actor, member: Member) -> Self:
        condition = actor.condition
        return cls(
            wound=condition.wound.label,
            stuns=len(condition.stuns),
            stun_penalty=condition.stun_penalty if actor.feels_pain else 0,
            knocked_out=condition.knocked_out,
            can_act=not actor.helplessness,
            on_force_point=condition.on_force_point,
            powers_up=[power.name for _, power in actor.powers],
            actions=condition.actions,
            actions_left=condition.actions_left,
            prone=condition.prone,
            reactions=[ReactionOut(skill=each.skill, total=each.total, full=each.full) for each in condition.reactions],
            imposed=[
                ImposedOut(power=each.power, source=each.source, effect=plain(in_words(each, condition.round)))
                for each in condition.imposed_as_known(member.is_gm)
            ],
        )


class RollableOut(BaseModel):
    key: str = Field(description="Send it as a roll's `what`.", examples=["skill:blaster"])
    label: str
    code: str = Field(description="With wounds, armor, actions and powers as they are now.", examples=["4D+1"])
    lured: bool = Field(description="Whether the roll must answer the dark side's `lure`.")


class SheetOut(CharacterOut):
    type: str = Field(examples=["Failed Jedi"])
    species: str
    attributes: dict[str, str] = Field(examples=[{"dexterity": "3D+2"}])
    skills: dict[str, str] = Field(examples=[{"blaster": "4D+2", "blaster: blaster rifle": "5D"}])
    advanced_skills: list[str]
    force: dict[str, str] = Field(examples=[{"control": "2D"}])
    powers: list[str]
    life_web: list[str]
    force_sensitive: bool
    fallen: bool
    character_points: int
    force_points: int
    dark_side_points: int
    credits: int
    move: int
    gear: list[GearOut]
    warnings: list[str]
    condition: ConditionOut
    teachers: list[Named]
    queue: list[QueuedOut]
    rolls: list[RollableOut] = Field(description="Empty unless you may roll for it. An untrained skill goes by name.")


@router.reads("/characters/{int:character_id}", "A Star Wars D6 sheet")
def sheet(request: Call, character_id: int) -> SheetOut:
    character, member = visible_character(request, character_id, GameName.D6)
    character.require_accepted()
    prefetch_related_objects([character], "weapons")
    queue, panel = Queue(character), Panel(character, member)
    stats, held = queue.sheet, queue.balances
    offers = filter(None, map(panel.offer, keys_on_sheet(character, panel.actor)))
    lacking = queue.book.missing_prerequisites(stats) if character.is_managed_by(member) else {}

    def codes(*kinds: Kind) -> dict[str, str]:
        return {name: code(rating) for kind in kinds for name, rating in stats.all(kind).items()}

    return SheetOut.of(
        character,
        member,
        type=character.template,
        species=character.species,
        attributes=codes(Kind.ATTRIBUTE),
        skills=codes(Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED),
        advanced_skills=list(stats.all(Kind.ADVANCED)),
        force=codes(Kind.FORCE),
        powers=stats.powers,
        life_web=list(stats.all(Kind.LIFE_WEB)),
        force_sensitive=stats.force_sensitive,
        fallen=stats.fallen,
        character_points=held[Currency.CP],
        force_points=held[Currency.FP],
        dark_side_points=held[Currency.DSP],
        credits=held[Currency.CREDITS],
        move=stats.move,
        gear=gear_of(character),
        warnings=[f"{power} is known without {listed(required)}." for power, required in lacking.items()],
        condition=ConditionOut.of(panel.actor, member),
        teachers=list(map(Named.of, queue.teachers)),
        queue=[QueuedOut.at(place, queue, member) for place in queue.places],
        rolls=[
            RollableOut(key=offer.key, label=offer.check.label, code=plain(offer.pool), lured=offer.asks_first)
            for offer in offers
        ],
    )
