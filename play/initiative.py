"""Who acts when. Play goes in passes: everyone's first action, then the second ones, and so on."""

from collections.abc import Iterable
from random import Random

from django.core.exceptions import PermissionDenied

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from d6.checks import INITIATIVE, precedence
from d6.rolls import Throw
from d6.scene import Inputs, Scene
from play import scenes
from play.models import DICE, Combatant, Move, Roll
from play.moves import rolling
from play.roster import Roster

MOST_TIES = 10  # after which the better Perception goes first


def lined_up(order: Iterable[Combatant], member: Member) -> list[Combatant]:
    """Those whom the member sees, headed by those who are seen to choose their moment."""

    def rank(combatant: Combatant) -> tuple[bool, int]:
        priority = combatant.condition_for(member).priority
        return priority is None, -(priority or 0)

    return sorted((place for place in order if member.is_gm or not place.hidden), key=rank)


def whose_turn(order: Iterable[Combatant]) -> Combatant | None:
    """Of the order as someone sees it, so the players' never waits on a gap.

    Nobody waits for one who chooses their moment, until nobody else is left.
    """

    def rank(place: Combatant) -> tuple[bool, int, int, bool]:
        condition = place.condition
        return (
            place.chooses_its_moment,
            -(condition.priority or 0),
            condition.turns,
            condition.surprised and not condition.turns,
        )

    return min((place for place in order if place.has_yet_to_act), key=rank, default=None)


def take(combatant: Combatant, *, by: User, total: int | None = None, dice: Random = DICE) -> None:
    """Roll Perception, or take the `total` of real dice. Only a GM has a second go. By side, it is the whole side's."""
    campaign = combatant.fight.campaign
    with campaign.locked() as write:
        member, roster = campaign.member(by), Roster(campaign)
        if not (place := next((place for place in roster.places if place == combatant), None)):
            raise Refusal(f"{combatant} is no longer in the fight.", code=Code.GONE)
        if not place.is_managed_by(member):
            raise PermissionDenied(f"Only {place}'s player or a GM can do that.")
        if place.initiative is not None and not member.is_gm:
            raise Refusal(f"{place} has an initiative already. The GM can change it.", code=Code.ALREADY_DONE)
        by_side = campaign.rules.initiative_by_side
        if by_side and (total is None or not member.is_gm):
            text = "Initiative is by side in this campaign, so the GM rolls it for everyone."
            raise Refusal(text, code=Code.NEEDS_GM)
        if total is None and place.character and not place.size:
            rolling.roll(place.character, INITIATIVE, by=by, dice=dice)
            return
        if total is None:
            _roll_for(roster, [place], by, dice)
            return
        _set(
            roster,
            {
                each: total
                for each in roster.places
                if each == place or (by_side and each.is_friendly == place.is_friendly)
            },
        )
        write.played(audience=Audience.of(secret=place.hidden and not by_side), every_sheet=True)


def roll_for_the_rest(campaign: Campaign, *, by: User, dice: Random = DICE, roster: Roster | None = None) -> None:
    """One entry in the log has all the rolls. One who can't roll, for want of a die of Perception, has a 0."""
    with campaign.locked():
        campaign.require_gm(by)
        roster = roster or Roster(campaign)
        if waiting := [place for place in roster.places if place.needs_initiative]:
            _roll_for(roster, waiting, by, dice)


def _roll_for(roster: Roster, waiting: list[Combatant], by: User, dice: Random) -> None:
    campaign = roster.campaign
    keys = {f"character {place.key}: {INITIATIVE.label}": place.key for place in waiting}
    kept = Roll.objects.filter(campaign=campaign, kept=True, key__in=keys)
    throws = {keys[roll.key]: Throw((*roll.plain, *roll.spare), tuple(roll.wild)) for roll in kept}
    if throws:
        kept.update(kept=False)
    scene = scenes.scene_at(roster, Inputs(throws), dice)
    totals = (
        _by_side(scene, roster, waiting)
        if campaign.rules.initiative_by_side
        else {place: _roll(scene, place, place.key) for place in waiting}
    )
    if scene.lines:
        move = Move(campaign=campaign, actor=by, summary="Everyone: initiative")
        scenes.save(roster, move, scene)
        note = scenes.log(roster, move, scene, "Everyone", "initiative", by=by)
    _set(roster, totals, note if scene.lines else None)
    campaign.write.played(audience=Audience.of(secret=all(place.hidden for place in totals)), every_sheet=True)


def _roll(scene: Scene, place: Combatant, slot: str) -> int:
    return scene.check(slot, _roller(place), INITIATIVE)


def _roller(place: Combatant) -> str:
    """Of a squad, the least hurt rolls."""
    hurts = {each.key: each.condition for each in place.members}
    return min(hurts, key=lambda key: (hurts[key].is_down, hurts[key].wound.penalty + hurts[key].stun_penalty))


def _by_side(scene: Scene, roster: Roster, waiting: list[Combatant]) -> dict[Combatant, int]:
    """Each side's best Perception rolls, and a tie is rolled again. A latecomer takes their side's total."""
    totals = {place.is_friendly: place.initiative for place in roster.places if place.initiative is not None}
    able = sorted(waiting, key=lambda place: INITIATIVE.working(roster[_roller(place)].actor).pool.size)
    best = {place.is_friendly: place for place in able if place.is_friendly not in totals}
    for attempt in range(MOST_TIES):
        totals |= {side: _roll(scene, place, f"{place.key} {attempt}") for side, place in best.items()}
        if len(set(totals.values())) == len(totals):
            break
    return {place: totals[place.is_friendly] for place in waiting}


def _set(roster: Roster, totals: dict[Combatant, int], roll: Roll | None = None) -> None:
    for place, total in totals.items():
        place.initiative, place.roll, place.precedence = total, roll, precedence(roster[place.members[0].key].actor)
    Combatant.objects.bulk_create(
        totals, update_conflicts=True, unique_fields=["id"], update_fields=["initiative", "roll", "precedence"]
    )


def swap_sides(campaign: Campaign, *, by: User) -> None:
    """The side that won chooses to go last."""
    with campaign.locked() as write:
        campaign.require_gm(by)
        write.played(every_sheet=True)
        roster = Roster(campaign)
        totals = {place.is_friendly: place.initiative for place in roster.places if place.initiative is not None}
        if len(totals) < 2 or not campaign.rules.initiative_by_side:
            raise Refusal("That takes initiative by side, which both sides have rolled.", code=Code.TOO_SOON)
        _set(roster, {place: totals[not place.is_friendly] for place in roster.places})


def clear(campaign: Campaign, *, by: User) -> None:
    with campaign.locked() as write:
        campaign.require_gm(by)
        write.played(every_sheet=True)
        Combatant.objects.fighting(campaign).update(initiative=None, roll=None)
