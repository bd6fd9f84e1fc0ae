"""What any fighter does outside a scene. Given a squad's key, each of its members does it."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal
from d6.condition import Condition
from d6.fighters import Fighter
from d6.pools import Term, Working
from d6.power_use import out_of_actions
from d6.words import counted
from d6.wounds import DEATH_ROLL
from play.changes import make_move
from play.models import DICE, Move, Roll
from play.moves.attacks import at_the_table, require_runs
from play.moves.rolling import declared
from play.roster import Roster

Change = Callable[[Fighter, Roster, Member], Condition | None]


def _move(campaign: Campaign, key: str, by: User, summary: str, change: Change) -> Move:
    with at_the_table(campaign, by) as (roster, member):
        keys = roster.members(key)
        require_runs(roster, keys[0], member)
        changes = {each: condition for each in keys if (condition := change(roster[each], roster, member))}
        if not changes:
            raise Refusal("There is nothing left to do that for. Reload the page.", code=Code.STALE)
        return make_move(roster, f"{roster.place_of(key) if keys[1:] else roster[keys[0]]} {summary}", changes, by=by)


def _as_an_action(fighter: Fighter, roster: Roster, condition: Condition) -> Condition | None:
    """Those of a squad who have no action left are passed over."""
    if not roster.fight:
        return condition
    can_act = condition.next_turn is not None and not fighter.actor.is_down
    if not can_act and not fighter.key.startswith("extra"):
        raise out_of_actions(fighter.name, condition)
    return condition.after_acting() if can_act else None


def pass_turn(campaign: Campaign, key: str, *, by: User) -> Move:
    """An action has gone on something that the table saw to."""

    def change(fighter: Fighter, roster: Roster, _: Member) -> Condition | None:
        place = roster.place_of(key)
        is_due = not (place and key.startswith("squad")) or fighter.condition.turns == place.condition.turns
        return _as_an_action(fighter, roster, fighter.condition) if is_due else None

    return _move(campaign, key, by, "took an action", change)


def declare(campaign: Campaign, key: str, actions: int, *, by: User) -> Move:
    def change(fighter: Fighter, roster: Roster, member: Member) -> Condition:
        return declared(fighter.condition, actions, is_bound=bool(roster.fight) and not member.is_gm)

    return _move(campaign, key, by, f"declared {counted(actions, 'action')}", change)


def stand_up(campaign: Campaign, key: str, *, by: User) -> Move:
    def change(fighter: Fighter, roster: Roster, _: Member) -> Condition | None:
        return (
            _as_an_action(fighter, roster, replace(fighter.condition, prone=False)) if fighter.condition.prone else None
        )

    return _move(campaign, key, by, "stood up", change)


def reload(campaign: Campaign, key: str, weapon: str, *, by: User) -> Move:
    def change(fighter: Fighter, roster: Roster, _: Member) -> Condition | None:
        loaded = fighter.condition.with_shots(weapon, 0)
        return _as_an_action(fighter, roster, loaded) if loaded != fighter.condition else None

    return _move(campaign, key, by, "reloaded", change)


def be_freed(campaign: Campaign, key: str, power: str, *, by: User) -> Move:
    """The GM ends what somebody's power has imposed."""

    def change(fighter: Fighter, _: Roster, member: Member) -> Condition | None:
        member.require_gm()
        rest = tuple(each for each in fighter.condition.imposed if each.as_known(True).power != power)
        return replace(fighter.condition, imposed=rest) if rest != fighter.condition.imposed else None

    return _move(campaign, key, by, "is free of a power", change)  # which its player may not know by name


def death_rolls(campaign: Campaign, key: str, *, by: User, dice: Random = DICE) -> Move:
    """For those of the GM's who have no sheet to make one on."""
    rolls, two_dice = [], Working((Term("", DEATH_ROLL),))

    def change(fighter: Fighter, _: Roster, member: Member) -> Condition | None:
        member.require_gm()
        if not (rounds := fighter.condition.death_roll_due):
            return None
        how: dict[str, Any] = {"secret": True, "wild": False, "dice": dice, "difficulty": rounds}
        roll = Roll.objects.record(campaign, fighter.name, "to stay alive", two_dice, by=by, **how)
        rolls.append(roll.pk)
        return fighter.condition.after_death_roll(roll.total, campaign.day)

    with campaign.locked():
        move = _move(campaign, key, by, "made a death roll", change)
        Roll.objects.filter(pk__in=rolls).update(move=move)
        return move


def set_unhurt(campaign: Campaign, key: str, *, by: User) -> Move:
    """For one of the GM's who has no sheet to set it on."""

    def change(fighter: Fighter, _: Roster, member: Member) -> Condition:
        member.require_gm()
        fresh = Condition()
        unhurt = fighter.condition.with_wound(fresh.wound, campaign.day)
        return replace(unhurt, stuns=(), knocked_out=False, halted=False, prone=False, wear=fresh.wear)

    return _move(campaign, key, by, "is set to unhurt", change)
