"""Using a power, on others too, and dropping one."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from campaigns.api.bearer import Call
from campaigns.api.routes import TokenRouter
from campaigns.api.shapes import Name, Reason, Strict, example
from campaigns.games import GameName
from campaigns.refusal import Code, Refusal
from campaigns.web.pages import sent
from characters.models import Character
from characters.sheet.api import managed_character
from d6.circumstances import OneOf
from d6.effects import CHOSEN_SKILLS
from d6.power_use import Use
from d6.powers import Power
from d6.scripts import MOST_TARGETS
from d6.words import listed
from play.actors import rulebook_of
from play.api.attacks import Key, Total
from play.api.moves import MoveOut
from play.api.rolls import Modifier
from play.forms.power import PowerForm
from play.moves import powers
from play.roster import Roster
from play.stakes import terms_to_go_on

router = TokenRouter("Fights")


class PowerIn(Strict):
    model_config = example(power="Life Detection")

    power: Name


class UseIn(PowerIn):
    """These are the fields of the power's page, and what is left out is as that page first shows it."""

    model_config = example(power="Concentration")

    purpose: Name = Field("", description="Of one of the power's further rolls.")
    targets: list[Key] = Field([], max_length=MOST_TARGETS)
    answers: dict[Reason, Reason | int | bool] = Field(
        {}, max_length=50, description="By the question.", examples=[{"Proximity": "In sight"}]
    )
    totals: dict[Literal["control", "sense", "alter"], Total] | None = Field(None, description="From a GM: real dice.")
    willing: bool | None = None
    slowly: bool | None = Field(None, description="One skill a round.")
    attribute: Name | None = None
    enemy_attribute: Name | None = None
    skills: list[Name] | None = Field(None, max_length=CHOSEN_SKILLS)
    hours: int | None = None
    actions: int | None = None
    modifier: Modifier | None = None
    lure: Literal["accepted", "refused"] | None = None


def _power(character: Character, name: str) -> Power:
    if not (power := rulebook_of(character).powers.find(name)):
        raise Refusal(f"This campaign has no power called “{name}”.", code=Code.UNKNOWN_NAME)
    return power


def _answered(form: PowerForm, ask: str, answer: object) -> str:
    """The name of its field. A bot has no page to read, so a refusal lists what it may send."""
    if not (name := form.field_for(ask)):
        asked = listed(f"“{each.ask}”" for each in form.questions.values()) or "nothing"
        raise Refusal(f"{form.use.title} doesn't ask “{ask}”. It asks {asked}.", code=Code.UNKNOWN_NAME)
    if isinstance(question := form.questions[name], OneOf) and answer not in question.choices:
        raise Refusal(f"“{ask}” is {listed((f'“{each}”' for each in question.choices), 'or')}.", code=Code.INVALID)
    return name


@router.writes("/characters/{int:character_id}/powers/use", "Use a power, with its targets if it has any")
def use_power(request: Call, character_id: int, body: UseIn) -> MoveOut:
    character, member = managed_character(request, character_id, GameName.D6)
    if body.totals is not None:
        member.require_gm()
    roster, use = Roster(member.campaign), Use(_power(character, body.power), purpose=body.purpose)
    use = replace(use, in_fight=bool(roster.fight))
    if not use.rolls:
        raise Refusal(f"{use.power.name} has no such roll.", code=Code.UNKNOWN_NAME)
    targets = [roster.seen_by(key, member) for key in body.targets]
    if str(character.pk) in body.targets:
        raise Refusal(f"{character} is the user, and can't be a target too.", code=Code.INVALID)
    actor = roster[str(character.pk)].actor
    last_time = terms_to_go_on(character, use, actor.condition)
    about: dict[str, Any] = {"use": use, "actor": actor, "last_time": last_time, "targets": targets}
    usual = PowerForm(None, **about)
    answers = {_answered(usual, ask, answer): answer for ask, answer in body.answers.items()}
    form = PowerForm({**usual.data, **body.model_dump(exclude_none=True), **answers}, **about)
    data = sent(form)
    how: dict[str, Any] = {"actions": data["actions"], "totals": body.totals, "willing": data.get("willing", False)}
    move = powers.use_power(character, form.chosen, body.targets, by=request.user, **how)
    return MoveOut.of(move, member)


@router.writes("/characters/{int:character_id}/powers/drop", "Drop a power, which ends it on its targets too")
def drop_power(request: Call, character_id: int, body: PowerIn) -> MoveOut:
    character, member = managed_character(request, character_id, GameName.D6)
    return MoveOut.of(powers.drop_power(character, _power(character, body.power), by=request.user), member)
