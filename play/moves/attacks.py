"""Attacking, dealing damage, and all that may still change either: a reaction, a point, real dice and a ruling."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from random import Random

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal
from d6 import attacks
from d6.aims import Attack, Shot
from d6.dark_side import Lure
from d6.pools import Pool
from d6.reactions import ABSORB
from d6.rolls import exploding
from d6.scene import Answer, Inputs
from d6.scripts import MOST_TARGETS, Ambush, Attacking, Hit
from d6.strikes import HIT, MISS, RULINGS
from d6.words import counted, listed
from play import scenes
from play.acting import Act
from play.models import DICE, Move, State
from play.models.question import tell_the_gms
from play.models.state import LINES
from play.moves import powers
from play.moves.rolling import TOO_LATE_FOR_A_DIE, spend_on_a_die
from play.roster import Roster
from play.scenes import Stored


@contextmanager
def at_the_table(campaign: Campaign, by: User, roster: Roster | None = None) -> Iterator[tuple[Roster, Member]]:
    """A caller that holds the lock may pass the roster that it has read under it."""
    with campaign.locked() as write:
        write.by = by
        member = campaign.member(by)
        yield roster or Roster(campaign), member


def require_runs(roster: Roster, key: str, member: Member) -> None:
    if not roster.is_run_by(roster.seen_by(key, member).key, member):
        raise PermissionDenied(f"Only {roster[key]}'s player or a GM can do that.")


def shots_of(roster: Roster, attacker: str, weapon: str, targets: Sequence[tuple[str, int]]) -> tuple[Shot, ...]:
    """A squad's able members take the targets in turn, but each of them throws a blast at them all."""
    keys, in_fight = roster.members(attacker), bool(roster.fight)
    named = {key: {name.casefold(): arm for name, arm in roster.arms(key).items()} for key in keys}
    arms = {key: its[weapon.casefold()] for key, its in named.items() if weapon.casefold() in its}
    if not arms:
        names = listed(roster.arms(keys[0]), "or")
        way_out = f"Choose {names}." if names else "It has none that it can fire now."
        text = f"{roster[keys[0]]} has no weapon called “{weapon}”. {way_out}"
        raise Refusal(text, field="weapon", code=Code.UNKNOWN_NAME)
    causes = {key: no for key, arm in arms.items() if (no := attacks.obstacle(roster[key], arm, in_fight=in_fight))}
    if not (able := [key for key in arms if key not in causes]):
        raise causes[max(causes, key=lambda key: not roster[key].condition.is_down)]
    arm = arms[able[0]]
    if not 1 <= len(targets) <= (MOST_TARGETS if arm.is_blast or keys[1:] else 1):
        raise Refusal("Choose a target." if not targets else "That is too many targets for one attack.", field="target")
    if not arm.is_blast:
        if {key for key, _ in targets} & {*keys}:
            raise Refusal("They can't attack themselves.", field="target")
        return tuple(Shot(key, arms[key], ((targets[n % len(targets)][0], 0),)) for n, key in enumerate(able))
    if any(band >= len(arm.damage.bands if arm.damage else [0]) for _, band in targets):
        raise Refusal(f"{arm.name} has no such band.", field="target", code=Code.UNKNOWN_NAME)
    return tuple(Shot(key, arms[key], tuple(dict(targets).items())) for key in able)


def attack(
    campaign: Campaign,
    attacker: str,
    weapon: str,
    targets: Sequence[tuple[str, int]],
    terms: Attack = Attack(),  # noqa: B008 (it is frozen)
    *,
    by: User,
    totals: Mapping[str, int] | None = None,
    answer: Answer | None = None,
    dice: Random = DICE,
    roster: Roster | None = None,
) -> Move:
    """`attacker` is a fighter's key or a squad's, and each target has its band of a blast.

    `totals` are of real dice, for the first shot's "attack" and "damage". A GM may give the targets' `answer` at once.
    """
    with at_the_table(campaign, by, roster) as (roster, member):
        first = roster.members(attacker)[0]
        require_runs(roster, first, member)
        for key, _ in targets:
            roster.seen_by(key, member)
        if answer or terms.command:
            member.require_gm()
        shots, row = shots_of(roster, attacker, weapon, targets), roster.row(first)
        typed = {"0 attack" if name == "attack" else f"0.0 {name}": total for name, total in (totals or {}).items()}
        inputs = Inputs(totals=typed, answers={key: answer for key, _ in targets} if answer else {})
        squad = str(roster.place_of(first)) if shots[1:] else ""
        move = Move(campaign=campaign, character=row.character if isinstance(row, State) else None, actor=by)
        stored = Stored(Attacking(replace(terms, shots=shots), squad), inputs)
        scenes.begin(roster, move, stored, dice, key=f"{first}: attack" * roster[first].is_party)
        if terms.lure is Lure.ACCEPTED and shots[0].arm.is_parried:
            _report_the_lure(roster, first, move, member, "Sent a bolt on")
        return move


def _report_the_lure(roster: Roster, key: str, move: Move, member: Member, summary: str) -> None:
    """The GM judges each acceptance of the dark side's dice."""
    if isinstance(row := roster.row(key), State) and roster[key].actor.is_lured:
        act = Act(row.character, member, DICE, adds_to=move)
        act.require_choice(Lure.ACCEPTED)
        act.finish(summary)


def deal(campaign: Campaign, hit: Hit, *, by: User, resisted: int | None = None, dice: Random = DICE) -> Move:
    """Damage with no attack. `resisted` is the total of real dice."""
    with at_the_table(campaign, by) as (roster, member):
        require_runs(roster, hit.target, member)
        if hit.harm is not None and roster[hit.target].craft:
            raise Refusal("A ship takes no wounds. Set its state on its card.", code=Code.INVALID)
        if hit.is_backlash:
            _require_the_backlash(hit, roster[hit.target].condition.backlash_due)
        character = row.character if isinstance(row := roster.row(hit.target), State) else None
        move = Move(campaign=campaign, character=character, actor=by)
        stored = Stored(hit, Inputs(totals={} if resisted is None else {"0.0 resist": resisted}))
        scenes.begin(roster, move, stored, dice, key=f"{hit.target}: hit")
        if character and character.owner_id == member.pk:  # even a hit that did nothing is theirs to take back
            row.change(row.condition, move)
        if character and not member.is_gm and (resisted is not None or (hit.is_backlash and not hit.damage.dice)):
            tell_the_gms(character, " ".join((f"{move}, on their own word.", *move.outcome)), unless=by)
        return move


def _require_the_backlash(hit: Hit, due: Pool) -> None:
    if not due:
        raise Refusal("That backlash has been resisted already.", code=Code.ALREADY_DONE)
    if hit.against or hit.effect or (hit.damage.dice and hit.damage != due):
        rule = f"The backlash is {due} of real damage, and no armor helps against it."
        raise Refusal(rule, "If this is another hit, untick this box.", field="is_backlash")


def ambush(campaign: Campaign, *, by_the_party: bool, by: User, dice: Random = DICE) -> Move:
    with at_the_table(campaign, by) as (roster, member):
        member.require_gm()
        sides: dict[bool, list[tuple[str, ...]]] = {True: [], False: []}
        for place in roster.places:
            if able := tuple(each.key for each in place.members if not roster[each.key].actor.is_down):
                sides[place.is_friendly].append(able)
        if not all(sides.values()):
            raise Refusal("An ambush takes somebody on each side.", code=Code.INVALID)
        stored = Stored(Ambush(tuple(sides[by_the_party]), tuple(sides[not by_the_party])))
        return scenes.begin(roster, Move(campaign=campaign, actor=by), stored, dice)


@contextmanager
def _amending(move: Move, by: User, dice: Random) -> Iterator[tuple[Roster, Member, Stored]]:
    campaign = move.campaign
    with campaign.locked() as write:
        write.by, member = by, campaign.member(by)
        move.refresh_from_db()
        move.campaign = campaign
        if move.taken_back or not move.scene:
            text = "That has been taken back." if move.taken_back else "That can no longer be changed."
            raise Refusal(text, code=Code.TOO_LATE)
        stored, has_waited = Stored.of(move), move.waiting
        reported = _absorbed_with_the_lure(stored)
        yield (roster := Roster(campaign)), member, stored
        scenes.again(roster, move, stored, dice)
        if has_waited and not move.waiting:  # its dice are thrown only now, and are news to the attacker too
            move.rolls.update(created_at=timezone.now(), actor=by)
        powers.charge_for_success(move, stored, member)
        for key in sorted(_absorbed_with_the_lure(stored) - reported):
            _report_the_lure(roster, key, move, member, "Tried to absorb an attack")


def _absorbed_with_the_lure(stored: Stored) -> set[str]:
    """Those who have rolled its dice. Nobody rolls to absorb an attack that misses."""
    rolled = {roll.who for slot, roll in stored.rolls.items() if slot.endswith(" reaction")}
    answers = stored.inputs.answers.items()
    return rolled & {key for key, answer in answers if answer.skill == ABSORB and answer.lure is Lure.ACCEPTED}


def react(move: Move, target: str, answer: Answer, *, by: User, dice: Random = DICE) -> Move:
    """By whoever runs the target, or its pilot. A GM may answer for anyone."""
    with move.campaign.locked():
        with _amending(move, by, dice) as (roster, member, stored):
            if target not in stored.waiting:
                raise Refusal("That has been answered already.", code=Code.ALREADY_DONE)
            if not roster.is_run_by(who := stored.waiting[target], member):
                raise PermissionDenied(f"Only {roster[who]}'s player or a GM can answer that.")
            stored.inputs.answers[target] = answer
        # The reaction, or the wound, may leave nothing to ask about another attack.
        for other in Move.objects.filter(campaign=move.campaign, waiting=True).exclude(pk=move.pk):
            other.campaign = move.campaign
            with suppress(Refusal), _amending(other, by, dice):
                pass
    return move


def buy_a_die(move: Move, slot: str, *, by: User, dice: Random = DICE) -> Move:
    with _amending(move, by, dice) as (roster, member, stored):
        roll, inputs = stored.rolls.get(slot), stored.inputs
        if not roll or not roll.who.isdecimal():
            raise Refusal("No Character Point can go on that roll.", code=Code.INVALID)
        require_runs(roster, roll.who, member)
        state, bought = roster.row(roll.who), inputs.bought.setdefault(slot, [])
        assert isinstance(state, State)
        if state.last_move_id != move.pk and not member.is_gm:
            raise Refusal(TOO_LATE_FOR_A_DIE, code=Code.TOO_LATE)
        act = Act(state.character, member, dice, adds_to=move, state=state)
        spend_on_a_die(act)
        if len(bought) >= roll.most_points:
            raise Refusal(f"That roll takes at most {counted(roll.most_points, 'Character Point')}.", code=Code.LIMIT)
        bought.append(act.finish(f"Added a die to {roll.label}").pk)
        if len(thrown := inputs.extra_dice.setdefault(slot, [])) < len(bought):
            thrown.append(exploding(dice))
    return move


def overrule(move: Move, slot: str, ruling: str | int | None, *, by: User, dice: Random = DICE) -> Move:
    """Give a roll a total, or a result its name. With None, the dice decide again."""
    with _amending(move, by, dice) as (_, member, stored):
        member.require_gm()
        kinds = {line.slot: line.rulings for line in LINES.validate_python(move.account) if line.slot}
        inputs, stored.overruled = stored.inputs, True
        inputs.totals.pop(slot, None)
        inputs.rulings.pop(slot, None)
        if isinstance(ruling, int) and slot in stored.rolls:
            inputs.totals[slot] = ruling
        elif isinstance(ruling, str) and kinds.get(slot) and ruling in (MISS, HIT, *RULINGS[kinds[slot]]):
            inputs.rulings[slot] = ruling
        elif ruling is not None:
            raise Refusal("That is no longer part of it. Look at the log again.", code=Code.STALE)
    return move
