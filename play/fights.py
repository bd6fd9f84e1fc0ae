"""Running a fight: who is in it, their initiative, whose turn it is, and the end of each round."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from random import Random

from django.core.exceptions import PermissionDenied

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Refusal
from campaigns.writes import Audience
from characters.models import Character
from d6.checks import INITIATIVE
from d6.dice import DIE
from d6.pools import Pool, Term, Working
from d6.ships import Wear
from play.models import DICE, Combatant, Fight, Roll, Ship, State
from play.models.fight import MOST_EXTRAS
from play.moves import rolling
from play.moves.rounds import end_round_for_all

MOST_COMBATANTS = 100
USUAL_STRENGTH = 2 * DIE


def start(campaign: Campaign, *, by: User) -> Fight:
    with campaign.locked() as write:
        campaign.require_gm(by)
        write.played(every_sheet=True)
        fight, is_new = Fight.objects.get_or_create(campaign=campaign)
        if not is_new:
            raise Refusal("A fight is under way already.")
        Combatant.objects.bulk_create(Combatant(fight=fight, character=each) for each in campaign.characters.party())
        Roll.objects.release(campaign)
        return fight


def end(campaign: Campaign, *, by: User) -> None:
    """Its last round ends with it, so that no Force Point goes on working."""
    with _running(campaign, by) as fight:
        doubled = [
            state.pk for state in State.objects.filter(character__campaign=campaign) if state.condition.on_force_point
        ]
        fight.endings.remove(*fight.endings.filter(character__in=doubled))
        _end_own_rounds(fight, by)
        Ship.objects.let_pass(campaign, Wear.after_a_break)
        fight.delete()


def join(
    campaign: Campaign,
    *,
    by: User,
    character: Character | None = None,
    name: str = "",
    how_many: int = 1,
    hidden: bool = False,
    **codes: int,
) -> Combatant:
    """A GM's character comes in hidden, since its very name may be a secret. The rest is for extras."""
    hidden = character.kind != Character.Kind.PLAYER if character else hidden
    with _running(campaign, by, secret=hidden) as fight:
        if bool(character) == bool(name):
            raise Refusal("Choose a character or name some extras, one or the other.")
        if character and fight.combatants.filter(character=character).exists():
            raise Refusal(f"{character} is in the order already.", field="character")
        if fight.combatants.count() >= MOST_COMBATANTS:
            raise Refusal(f"The order has {MOST_COMBATANTS} places. Let a squad share one.")
        if character:
            place = fight.combatants.create(character=character, hidden=hidden)
        else:
            codes["strength"] = codes.get("strength") or USUAL_STRENGTH
            if codes["strength"] < DIE:
                raise Refusal("Strength is at least 1D.", field="strength")
            if not 1 <= how_many <= MOST_EXTRAS:
                raise Refusal(f"From 1 to {MOST_EXTRAS} extras share a place.", field="how_many")
            place = fight.combatants.create(name=name, injuries=[{} for _ in range(how_many)], hidden=hidden, **codes)
        return place


def leave(combatant: Combatant, *, by: User) -> None:
    with changing(combatant, by) as member:
        member.require_gm()
        combatant.delete()


def reveal(combatant: Combatant, *, by: User, hidden: bool = False) -> None:
    with _running(combatant.fight.campaign, by) as fight:
        fight.combatants.filter(pk=combatant.pk).update(hidden=hidden)


def take_initiative(combatant: Combatant, *, by: User, total: int | None = None, dice: Random = DICE) -> None:
    """Roll Perception, or take the `total` of real dice. Only a GM has a second go."""
    with changing(combatant, by) as member:
        if combatant.initiative is not None and not member.is_gm:
            raise Refusal(f"{combatant} has an initiative already. The GM can change it.")
        _set_initiative(combatant, by, total, dice)


def roll_for_the_rest(campaign: Campaign, *, by: User, dice: Random = DICE) -> None:
    with campaign.locked():
        campaign.require_gm(by)
        waiting = Combatant.objects.filter(fight__campaign=campaign, initiative=None)
        for combatant in waiting.select_related("fight", "character").with_conditions():
            (combatant.character or combatant.fight).campaign = campaign
            # One who can't roll, for want of a die of Perception say, holds nobody else up.
            with suppress(Refusal):
                if combatant.needs_initiative:
                    _set_initiative(combatant, by, None, dice)
                    campaign.write.played(audience=Audience.of(secret=combatant.hidden), every_sheet=True)


def clear_initiative(campaign: Campaign, *, by: User) -> None:
    with _running(campaign, by) as fight:
        fight.combatants.update(initiative=None, roll=None, acted=False)


def lined_up(order: Iterable[Combatant], member: Member) -> list[Combatant]:
    """Those who are seen to choose their moment head the order, and of them whoever has the first choice."""

    def rank(combatant: Combatant) -> tuple[bool, int]:
        priority = combatant.condition_for(member).priority
        return priority is None, -(priority or 0)

    return sorted(order, key=rank)


def whose_turn(order: Iterable[Combatant]) -> Combatant | None:
    """Of the order as someone sees it, so the players' never waits on a gap.

    Nobody waits for one who chooses their moment, until nobody else is left.
    """
    waiting = [each for each in order if each.has_yet_to_act]
    return min(waiting, key=lambda each: (each.chooses_its_moment, -(each.condition.priority or 0)), default=None)


def mark_acted(combatant: Combatant, *, by: User, acted: bool = True) -> None:
    """Only a GM gives a turn back."""
    with changing(combatant, by) as member:
        if not acted:
            member.require_gm()
        combatant.acted = acted
        combatant.save(update_fields=["acted"])


def end_round(campaign: Campaign, number: int, *, by: User) -> Fight:
    """`number` is the round that the GM was looking at, so that two GMs end it once."""
    with _running(campaign, by) as fight:
        if number != fight.round:
            raise Refusal(f"Round {number} is over already. This is round {fight.round}.")
        _end_own_rounds(fight, by)
        Ship.objects.let_pass(campaign, Wear.next_round)
        fight.round = number + 1
        fight.save()
        fight.combatants.update(acted=False)
        return fight


def _end_own_rounds(fight: Fight, by: User) -> None:
    """Whoever ended the round on their own sheet doesn't lose a second one."""
    ahead = fight.endings.filter(taken_back=False)
    # Those who have made no move yet are in a new round too, which their sheet's buttons name.
    idle = fight.combatants.filter(character__isnull=False, character__state=None)
    State.objects.bulk_create(State(character_id=pk) for pk in idle.values_list("character", flat=True))
    end_round_for_all(fight.campaign, by=by, but=[move.character_id for move in ahead])
    # Taking that back now would leave them in a round that is over.
    State.objects.filter(last_move__in=ahead).update(last_move=None)
    fight.endings.clear()


def _set_initiative(place: Combatant, by: User, total: int | None, dice: Random) -> None:
    if total is not None:
        place.roll = None
    elif place.character:
        place.roll = rolling.roll(place.character, INITIATIVE, by=by, secret=place.hidden, dice=dice)
    else:
        working = Working((Term("Perception", Pool.of(place.perception)),))
        place.roll = Roll.objects.record(
            place.fight.campaign, place.name, INITIATIVE.label, working, by=by, secret=place.hidden, dice=dice
        )
    place.initiative = place.roll.total if place.roll else total
    place.save(update_fields=["initiative", "roll"])


@contextmanager
def _running(campaign: Campaign, by: User, *, secret: bool = False) -> Iterator[Fight]:
    with campaign.locked() as write:
        campaign.require_gm(by)
        write.played(audience=Audience.of(secret=secret), every_sheet=True)
        if not (fight := Fight.objects.filter(campaign=campaign).first()):
            raise Refusal("The fight is over.")
        fight.campaign = campaign
        yield fight


@contextmanager
def changing(combatant: Combatant, by: User) -> Iterator[Member]:
    with locked(combatant, by) as member:
        member.campaign.write.played(audience=Audience.of(secret=combatant.hidden), every_sheet=True)
        yield member


@contextmanager
def locked(combatant: Combatant, by: User) -> Iterator[Member]:
    campaign = combatant.fight.campaign
    with campaign.locked():
        member = campaign.member(by)
        try:
            combatant.refresh_from_db()
        except Combatant.DoesNotExist:
            raise Refusal(f"{combatant} is no longer in the fight.") from None
        combatant.fight.campaign = campaign
        if not combatant.is_managed_by(member):
            raise PermissionDenied(f"Only {combatant}'s player or a GM can do that.")
        yield member
