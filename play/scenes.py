"""Stores a scene as one move and one entry in the log, and works it out again when one of its inputs changes."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from operator import attrgetter
from random import Random
from typing import Annotated

from pydantic import Field, TypeAdapter

from campaigns.models import User
from campaigns.refusal import Code, Refusal
from characters.models import Entry
from characters.undo import undoing
from d6.fighters import Fighter
from d6.reactions import ABSORB
from d6.scene import Inputs, Line, Rolled, Scene, for_players, in_sentences
from d6.scripts import Outcome, Script
from play import changes
from play.models import Move, Part, Roll
from play.models.state import LINES, restored
from play.roster import Roster

# In place of a cause that would tell a player about one of the GM's.
NO_LONGER_WORKS = "That can't be worked out again, since a sheet or a rule has changed. The GM can take it back."


@dataclass
class Stored:
    script: Annotated[Script, Field(discriminator="kind")]
    inputs: Inputs = field(default_factory=Inputs)
    rolls: dict[str, Rolled] = field(default_factory=dict)
    waiting: dict[str, str] = field(default_factory=dict)
    outcome: Outcome = field(default_factory=Outcome)
    paid: bool = False  # what a power costs when it works
    overruled: bool = False
    hidden: list[str] = field(default_factory=list)  # the keys of those who were, as its account was written
    # Of reactions that stand by themselves, since play moved on for their makers while another was awaited.
    earlier_lines: list[Line] = field(default_factory=list)
    earlier_skills: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, move: Move) -> "Stored":
        return STORED.validate_python(move.scene)


STORED = TypeAdapter(Stored)


def scene_at(roster: Roster, inputs: Inputs, dice: Random, parts: Collection[Part] = ()) -> Scene:
    """Those who have a part in it already start as they did then, and the rest as they stand."""
    campaign, then = roster.campaign, {part.key: part.before for part in parts}

    def load(key: str) -> Fighter:
        return roster[key].being(restored(then[key])) if key in then else roster[key]

    return Scene(load, inputs, dice, campaign.rules, day=campaign.day, in_fight=bool(roster.fight))


def begin(roster: Roster, move: Move, stored: Stored, dice: Random, *, key: str = "") -> Move:
    """If a player took back a scene with this `key`, its dice come again. The caller has checked the actor."""
    rolls = Roll.objects.filter(campaign=roster.campaign, key=key, kept=True)
    kept = rolls.select_related("move").first() if key else None
    if kept and kept.move and kept.move.scene:
        seen, inputs = Stored.of(kept.move).inputs, stored.inputs
        inputs.throws, inputs.picks, inputs.extra_dice = seen.throws, seen.picks, seen.extra_dice
        rolls.update(kept=False)
    scene = _play(roster, move, stored, dice, [])
    who, label = stored.script.title(scene, attrgetter("alias"))
    log(roster, move, scene, who, label, by=move.actor, key=key, first_thrown_at=kept and kept.thrown_at)
    return move


def again(roster: Roster, move: Move, stored: Stored, dice: Random) -> None:
    """With inputs that the caller has changed. A point comes back if the roll that it went on is no longer made."""
    parts = list(move.parts.all())
    for part in parts:
        if roster.row(part.key).condition.round != restored(part.after).round:
            text = "That round is over. The GM can take back its end, or put the result right by hand."
            raise Refusal(text, code=Code.TOO_LATE)
    if move.waiting and stored.inputs.answers != Stored.of(move).inputs.answers:
        parts = [part for part in parts if not _starts_afresh(roster, move, stored, part)]
    bought = _purchases(stored)
    scene = _play(roster, move, stored, dice, parts)
    for entry in move.rolls.all():
        if entry.outcome != (outcome := _public(scene)):
            entry.campaign = roster.campaign
            entry.conclude(outcome)
    for spent in Entry.objects.standing().filter(move__in=bought - _purchases(stored)):
        spent.character.campaign = roster.campaign
        undoing.take_back(spent, by=spent.actor)


def _starts_afresh(roster: Roster, move: Move, stored: Stored, part: Part) -> bool:
    """One who has at most reacted, and has moved on since, meets the rest as they now stand. Their reaction stays."""
    key, before, after, inputs = part.key, restored(part.before), restored(part.after), stored.inputs
    is_due = (before == after or before.reactions != after.reactions) and key != str(move.character_id)
    has_moved_on = replace(roster.row(key).condition, character_points=after.character_points) != after
    if not (is_due and has_moved_on) or any(result.target == key for result in stored.outcome.results):
        return False
    slots = {slot for slot, roll in stored.rolls.items() if roll.who == key}
    stored.earlier_lines += [
        replace(line, slot="") for line in LINES.validate_python(move.account) if line.slot in slots
    ]
    stored.earlier_skills.setdefault(key, []).extend(part.skills)
    inputs.bought = {slot: ids for slot, ids in inputs.bought.items() if slot not in slots}
    if key in inputs.answers and inputs.answers[key].skill == ABSORB:  # it has yet to be rolled, if it still can be
        del inputs.answers[key]
    part.delete()
    return True


def _purchases(stored: Stored) -> set[int]:
    return {pk for ids in stored.inputs.bought.values() for pk in ids}


def log(roster: Roster, move: Move, scene: Scene, who: str, label: str, *, by: User, **details: object) -> Roll:
    secret = all(fighter.hidden for fighter in scene.after.values())
    if secret:
        who, _, label = move.summary.partition(": ")
    outcome, number = move.outcome if secret else _public(scene), roster.fight and roster.fight.round
    return Roll.objects.note(
        roster.campaign, who, label, outcome, by=by, move=move, secret=secret, round=number, **details
    )


def _public(scene: Scene) -> list[str]:
    return in_sentences(for_players(scene.lines))


def save(roster: Roster, move: Move, scene: Scene, parts: Collection[Part] = ()) -> None:
    """One who has yet to answer has no part so far, so that what they do meanwhile counts."""
    move.outcome = in_sentences(scene.lines)
    move.account, move.waiting = LINES.dump_python(scene.lines, mode="json", exclude_defaults=True), bool(scene.waiting)
    move.save()
    unsettled = {*scene.waiting, *scene.waiting.values()}
    after = {
        key: each.condition
        for key, each in scene.after.items()
        if key not in unsettled or each is not scene.before[key]
    }
    changes.record(roster, move, after, earlier=parts, skills=scene.skills)
    changes.declare(roster, unsettled)


def _play(roster: Roster, move: Move, stored: Stored, dice: Random, parts: Collection[Part]) -> Scene:
    scene = scene_at(roster, stored.inputs, dice, parts)
    scene.lines += stored.earlier_lines
    scene.skills |= {key: set(names) for key, names in stored.earlier_skills.items()}
    try:
        stored.outcome = stored.script.play(scene)
    except Refusal as refusal:
        if parts and any(not each.is_party and each.name in str(refusal) for each in scene.before.values()):
            raise Refusal(NO_LONGER_WORKS, code=Code.STALE) from None
        raise
    for target in scene.waiting:
        scene.say(target, "has yet to react")
    stored.rolls, stored.waiting = scene.rolls, scene.waiting
    stored.hidden = [key for key, each in scene.after.items() if each.hidden]
    stored.inputs.bought = {slot: ids for slot, ids in stored.inputs.bought.items() if slot in scene.rolls}
    move.summary = ": ".join(stored.script.title(scene, str))
    move.scene = STORED.dump_python(stored, mode="json")
    save(roster, move, scene, parts)
    return scene
