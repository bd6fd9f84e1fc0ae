"""Hits on extras, who have no sheet. Like the wounds of the GM's characters, theirs are the GM's secret."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from campaigns.models import User
from campaigns.refusal import Refusal
from campaigns.writes import Audience
from characters.rules.rulebook import rulebook
from d6.actor import Actor
from d6.checks import Check
from d6.wounds import Harm, harm_from
from play.fights import locked
from play.harm import worsening_in_words
from play.models import DICE, Combatant, Roll
from play.models.fight import Extra


def take_damage(
    place: Combatant,
    number: int,
    damage: int,
    *,
    by: User,
    against: str = "",
    on_stun: bool = False,
    dice: Random = DICE,
) -> Roll:
    with _harming(place, by):
        campaign, extra, check = place.fight.campaign, _extra(place, number), Check.resisting(against)
        actor = extra.actor(rulebook(campaign))
        roll = Roll.objects.record(
            campaign, extra.name, check.label, check.working(actor), by=by, secret=True, dice=dice
        )
        harm = harm_from(damage, roll.total, campaign.rules, on_stun=on_stun)
        after = _suffer(extra, actor, harm)
        roll.conclude([f"Damage {damage} against {roll.total}: {harm.label}.", *_upshot(extra, after, harm)])
        place.injure(after, roll.pk)
        return roll


def mark_harm(place: Combatant, number: int, harm: Harm, *, by: User) -> Roll:
    """A hit that was worked out with real dice. To mark one as unharmed heals them."""
    with _harming(place, by):
        campaign, extra = place.fight.campaign, _extra(place, number)
        after = _suffer(extra, extra.actor(rulebook(campaign)), harm) if harm else extra.healed()
        summary = f"Marked as {harm.label}"
        note = Roll.objects.note(campaign, extra.name, summary, _upshot(extra, after, harm), by=by, secret=True)
        place.injure(after, note.pk)
        return note


def take_back_hit(place: Combatant, roll_id: int, *, by: User) -> None:
    """`roll_id` is that of the hit that the page showed, so that another GM's later one isn't the one to go."""
    with _harming(place, by):
        if not place.last_hit or roll_id != place.hit_roll_id:
            raise Refusal("Only the last hit can be taken back. Mark them as unharmed, and then as they should be.")
        Roll.objects.filter(pk=roll_id).update(taken_back=True)
        hit = place.last_hit
        place.injuries[_extra(place, hit["number"]).number - 1] = hit["before"]
        place.hit_roll = None


@contextmanager
def _harming(place: Combatant, by: User) -> Iterator[None]:
    with locked(place, by) as member:
        member.require_gm()
        was_out = place.is_out
        yield
        place.save(update_fields=["injuries", "last_hit", "hit_roll"])
        turn_may_pass = place.is_out != was_out and not place.hidden
        member.campaign.write.played(audience=Audience.of(secret=not turn_may_pass), every_sheet=True)


def _extra(place: Combatant, number: int) -> Extra:
    if not 1 <= number <= len(place.injuries):
        raise Refusal(f"{place} has no number {number}.")
    return place.extras[number - 1]


def _suffer(extra: Extra, actor: Actor, harm: Harm) -> Extra:
    return extra._replace(condition=actor.after_harm(harm, day=0))


def _upshot(before: Extra, after: Extra, harm: Harm) -> list[str]:
    """Where earlier hits make this one worse."""
    condition = after.condition
    if harm and (worse := worsening_in_words(before.condition.wound, condition.wound, harm)):
        return [worse]
    return ["That is one stun too many: unconscious."] if harm is Harm.STUNNED and condition.knocked_out else []
