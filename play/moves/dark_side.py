"""Calling on the dark side, atoning for it, falling to it, and coming back."""

from random import Random

from campaigns.models import User
from campaigns.refusal import Code, Refusal
from characters.models import Character, Currency, Entry
from d6.checks import PERCEPTION, Check
from d6.dark_side import LEFT_BY_REDEMPTION, Lure, call_difficulty, forfeits
from d6.dice import DIE
from d6.pools import Pool
from d6.power_use import helpless
from d6.sheet import Sheet
from d6.stats import FALLEN, Kind, Stat
from play.acting import Act, acting
from play.atonement import began_atoning
from play.chronicle import note_turn
from play.models import DICE, Move, Roll
from play.models.question import end_last_move, fall
from play.moves.rolling import double_the_round, end_concentration, require_a_round_without_points

CONTROL = Stat(Kind.FORCE, "control")


def ways_to_call(sheet: Sheet) -> dict[str, Check]:
    """Whoever calls on the dark side has not refused its dice."""
    stats = [stat for stat in (CONTROL, PERCEPTION) if sheet[stat]]
    return {stat.name: Check(f"{stat} to call on the dark side", stat, lure=Lure.ACCEPTED) for stat in stats}


def difficulties_of_a_call(character: Character, sheet: Sheet) -> dict[bool, int]:
    """By whether harm is meant."""
    campaign = character.campaign
    calls = Entry.objects.standing().filter(character=character, kind=Entry.Kind.CALL, elsewhere="")
    adventure, pick = campaign.running_adventure(), campaign.rules.pick
    earlier = calls.filter(adventure=adventure).count() if adventure else 0
    return {harm: call_difficulty(sheet, means_harm=harm, earlier_calls=earlier, pick=pick) for harm in (True, False)}


def call_on_the_dark_side(
    character: Character,
    *,
    by: User,
    using: str,
    means_harm: bool,
    forfeit: str = "",
    keeps_points: bool = False,
    total: int | None = None,
    dice: Random = DICE,
) -> Move:
    """If it fails, it costs CP or 1D of `forfeit`, which left blank is the highest that it can be."""
    with acting(character, by, dice) as act:
        sheet = act.actor.sheet
        if not (check := ways_to_call(sheet).get(using)):
            text = f"{character} has no {using}. The dark side is called with control or Perception."
            raise Refusal(text, code=Code.NOT_LEARNED)
        if forfeit and forfeit not in forfeits(sheet):
            raise Refusal("Choose an attribute or a Force skill of at least 2D.", field="forfeit")
        if act.actor.helplessness:
            raise helpless(act.actor)
        require_a_round_without_points(act)
        difficulty = difficulties_of_a_call(character, sheet)[means_harm]
        is_real = total is not None
        if total is None:
            # No Character Point can go on it, since the Force Point that it seeks rules them out for the round.
            total = act.throw(check.label, check.working(act.actor), what="call", difficulty=difficulty).total
        end_concentration(act)
        act.amounts[Currency.DSP] += 1
        act.say("The dark side answers with a Force Point." if total >= difficulty else "The dark side is silent.")
        if total >= difficulty:
            double_the_round(act)
        else:
            _pay_for_failing(act, forfeit, keeps_points)
        act.say(f"The call brings a Dark Side Point, which makes {act.actor.dark_side_points + 1}.")
        move = act.finish("Called on the dark side", Entry.Kind.CALL)
        if is_real:
            label = f"{move}, with {total} on real dice against {difficulty}"
            Roll.objects.note(character.campaign, character.name, label, [], by=by, secret=act.secret, move=move)
        return move


def _pay_for_failing(act: Act, forfeit: str, keeps_points: bool) -> None:
    """Whoever hasn't the points that the die shows loses the 1D, so that having none is no way out."""
    sheet, book, held = act.actor.sheet, act.actor.book, act.character.balances()[Currency.CP]
    able = forfeits(sheet)
    stat = able.get(forfeit or next(iter(able), ""))
    due = 0 if keeps_points and stat else act.read_table("Character Points that it demands", Pool(1))
    if 0 < due <= held or not stat:
        act.amounts[Currency.CP] -= min(due, held)
        act.say(f"It takes {min(due, held)} CP.")
        return
    under = (own for own in sheet.stats if stat.kind == Kind.ATTRIBUTE and book.attribute_of(own) == stat.name)
    act.values = {own: max(sheet[own] - DIE, 1) for own in (stat, *under)}
    act.say(f"It takes 1D of {stat}{f', for want of {due} CP' * bool(due)}.")


def atone(character: Character, *, by: User, atoning: bool = True) -> Move:
    with acting(character, by) as act:
        if atoning and not act.actor.is_lured:
            why = "The fallen must be redeemed first." if act.actor.sheet.fallen else "There is nothing to atone for."
            raise Refusal(why)
        if atoning == bool(began_atoning(character)):
            raise Refusal(f"{character} is {'atoning already' if atoning else 'not atoning'}.", code=Code.ALREADY_DONE)
        kind = Entry.Kind.BEGAN_ATONING if atoning else Entry.Kind.STOPPED_ATONING
        return act.finish(kind.label, kind)


def declare_fallen(character: Character, *, by: User, reason: str = "") -> None:
    with character.changing(by) as member:
        member.require_gm()
        character.require_active()
        fall(character, by, reason=reason)


def redeem(character: Character, *, by: User, reason: str = "") -> None:
    with character.changing(by) as member:
        member.require_gm()
        if not character.sheet().fallen:
            raise Refusal(f"{character} has not fallen.", code=Code.INVALID)
        left = {Currency.CP: 0, Currency.FP: 0, Currency.DSP: LEFT_BY_REDEMPTION}
        held = character.balances()
        entry = Entry.objects.record(
            character,
            Entry.Kind.REDEMPTION,
            "Redeemed from the dark side",
            by=by,
            amounts={currency: amount - held[currency] for currency, amount in left.items()},
            values={FALLEN: 0},
            reason=reason,
        )
        note_turn(entry)
        end_last_move(character)
        character.tell(f"{character} is redeemed, at the cost of all their CP and FP.", unless=by)
