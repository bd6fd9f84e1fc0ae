"""Running a fight: who is in it, encounters that are prepared for one, and the end of each round."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from typing import Any

from campaigns import batch
from campaigns.models import Campaign, User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from characters.models import Character
from characters.sheet import referee
from d6.condition import Condition
from d6.dice import DIE
from play import initiative
from play.acting import require_in_play
from play.models import DICE, Combatant, Extra, Fight, Move, Roll, Ship
from play.models.fight import MOST_EXTRAS
from play.moves.rounds import pass_time, require_no_waiting
from play.roster import USUAL_ATTRIBUTE, Roster

MOST_COMBATANTS = MOST_ENCOUNTERS = 100


@contextmanager
def _by_the_gm(campaign: Campaign, by: User, *, secret: bool = False) -> Iterator[None]:
    with campaign.locked() as write:
        campaign.require_gm(by)
        write.by = by
        write.played(audience=Audience.of(secret=secret), every_sheet=True)
        yield


def _running(campaign: Campaign) -> Fight:
    if not (fight := Fight.objects.running(campaign).first()):
        raise Refusal("The fight is over.", code=Code.NOT_RUNNING)
    return fight


def start(campaign: Campaign, *, by: User) -> Fight:
    with _by_the_gm(campaign, by):
        if Fight.objects.running(campaign).exists():
            raise Refusal("A fight is under way already.", code=Code.ALREADY_DONE)
        fight, places = _begin(campaign)
        _take_places(campaign, places, present=[])
        return fight


def _begin(campaign: Campaign) -> tuple[Fight, list[Combatant]]:
    """A new fight, and the places that the party is to take in it."""
    Roll.objects.release(campaign)
    referee.appointed().end_last_moves(campaign)
    for ship in campaign.ships.filter(is_gms=False, raw_condition__has_any_keys=("reactions", "shielded")):
        ship.change(ship.condition.ready(), None)  # as their crews are, though they take no place
    fight = Fight.objects.create(campaign=campaign, follows=Move.objects.filter(campaign=campaign).last())
    return fight, [Combatant(fight=fight, character=each) for each in campaign.characters.party()]


def end(campaign: Campaign, *, by: User) -> None:
    """Its last round ends with it, so that no Force Point goes on working."""
    with _by_the_gm(campaign, by):
        fight = _running(campaign)
        move = pass_time(Roster(campaign), "The fight ended", Condition.after_a_fight, by=by, ended_round=fight.round)
        move.delete()  # it can't be taken back, since the squads go
        fight.delete()


def end_round(campaign: Campaign, number: int | None = None, *, by: User) -> Fight | None:
    """For everyone, in a fight or not. `number` is the round that the GM was looking at, so that two end it once."""
    with _by_the_gm(campaign, by):
        roster = Roster(campaign)
        if not (fight := roster.fight):
            if number:
                raise Refusal("The fight is over.", code=Code.NOT_RUNNING)
            pass_time(roster, "The round ended", lambda each: replace(each.next_round(), prone=False), by=by)
            return None
        if number not in (None, fight.round):
            raise Refusal(f"Round {number} is over already. This is round {fight.round}.", code=Code.STALE)
        pass_time(roster, f"Round {fight.round} ended", Condition.next_round, by=by, ended_round=fight.round)
        fight.round += 1
        fight.save(update_fields=["round"])
        if campaign.rules.initiative_by_side:
            fight.combatants.update(initiative=None, roll=None)
        return fight


def join(
    campaign: Campaign,
    *,
    by: User,
    character: Character | None = None,
    ship: Ship | None = None,
    name: str = "",
    how_many: int = 1,
    as_extra: bool = False,
    hidden: bool | None = None,
    encounter: Fight | None = None,
    **details: Any,
) -> Combatant:
    """Add to the fight, or to an encounter. One of the GM's own comes in hidden, unless `hidden` says otherwise.

    More than one are a squad of extras, each like the character or the ship, whose own wounds they neither have nor
    add to. So is one `as_extra`. Those with only a name have a few codes.
    """
    is_party = character is not None and character.kind == Character.Kind.PLAYER
    hidden = not is_party and (not name if hidden is None else hidden)
    with _by_the_gm(campaign, by, secret=hidden or bool(encounter)):
        fight = Fight.objects.prepared(campaign).filter(pk=encounter.pk).first() if encounter else _running(campaign)
        if not fight:
            raise Refusal("That encounter has been removed.", code=Code.GONE)
        if sum(map(bool, (character, ship, name))) != 1:
            raise Refusal("Choose a character or a ship, or name some extras: one or the other.", code=Code.INVALID)
        if not 1 <= how_many <= MOST_EXTRAS:
            raise Refusal(f"From 1 to {MOST_EXTRAS} share a place.", field="how_many")
        if character:
            require_in_play(character)
        size = how_many if how_many > 1 or name or as_extra else 0
        if (is_party and size) or (ship and not ship.is_gms):
            text = f"{character or ship} is the party's. Squads and flights are made of the GM's own."
            raise Refusal(text, code=Code.INVALID)
        present = _places_in(fight)
        if not size and any((each.character, each.ship, each.size) == (character, ship, 0) for each in present):
            raise Refusal(f"{character or ship} is in the order already.", code=Code.ALREADY_DONE)
        if name:
            details["strength"] = details.get("strength") or USUAL_ATTRIBUTE
            if details["strength"] < DIE:
                raise Refusal("Strength is at least 1D.", field="strength")
        place = Combatant(fight=fight, character=character, ship=ship, name=name, size=size, hidden=hidden, **details)
        _take_places(campaign, [place], present)
        return place


def _places_in(fight: Fight) -> list[Combatant]:
    return list(fight.combatants.select_related("character", "ship").order_by("id"))


def _take_places(campaign: Campaign, places: list[Combatant], present: list[Combatant]) -> Roster | None:
    """Whatever they did since their own round last ended belongs to another scene. Returns any roster that it read."""
    if not places:
        return None
    fight = places[0].fight
    if len(present) + len(places) > MOST_COMBATANTS:
        raise Refusal(f"The order has {MOST_COMBATANTS} places. Let a squad share one.", code=Code.LIMIT)
    Combatant.objects.bulk_create(places)
    if fight.name:
        return None
    extras = _extras_in(fight) if present else []
    with batch.collect():
        for place in (place for place in places if place.size):
            last = max((extra.number for extra in extras if str(extra.place) == str(place)), default=0)
            for number in range(1, place.size + 1):
                batch.save(extra := Extra(place=place, number=last + number))
                extras.append(extra)
            if not place.hidden:
                _number_before_the_hidden(place, extras)
    roster = Roster(campaign)
    with batch.collect():
        for row in (row for place in roster.places if place in places for row in place.members):
            if (ready := replace(row.condition.ready(), prone=False, last_initiative=None)) != row.condition:
                row.change(ready, None)
    return roster


def _extras_in(fight: Fight) -> list[Extra]:
    return list(Extra.objects.filter(place__fight=fight).select_related("place__character", "place__ship"))


@batch.collect()
def _number_before_the_hidden(shown: Combatant, extras: list[Extra]) -> None:
    """A gap in the numbers would give away a hidden squad of the same name."""
    unseen = [each for each in extras if each.place == shown or (each.place.hidden and str(each.place) == str(shown))]
    numbers = sorted(extra.number for extra in unseen)
    for extra, number in zip(sorted(unseen, key=lambda each: (each.place != shown, each.number)), numbers, strict=True):
        if extra.number != number:
            extra.number = number
            batch.save(extra)


def change(combatant: Combatant, *, by: User, **values: object) -> None:
    """Whether it is hidden, its side or its standing order."""
    with _by_the_gm(
        combatant.fight.campaign, by, secret=bool(combatant.fight.name) or (combatant.hidden and "hidden" not in values)
    ):
        if combatant.is_party and values != {"hidden": False}:  # one who was handed to a player may still be hidden
            raise Refusal(f"{combatant} is one of the party, and answers for themselves.", code=Code.INVALID)
        Combatant.objects.filter(pk=combatant.pk).update(**values)
        if combatant.size and combatant.hidden and values.get("hidden") is False:
            _number_before_the_hidden(combatant, _extras_in(combatant.fight))


def leave(combatant: Combatant, *, by: User) -> None:
    campaign = combatant.fight.campaign
    with _by_the_gm(campaign, by, secret=combatant.hidden or bool(combatant.fight.name)):
        if not combatant.fight.name:
            require_no_waiting(campaign)
        combatant.delete()


def prepare(campaign: Campaign, name: str, *, by: User) -> Fight:
    with _by_the_gm(campaign, by, secret=True):
        if not name.strip():
            raise Refusal("Give the encounter a name.", field="name")
        if Fight.objects.prepared(campaign).count() >= MOST_ENCOUNTERS:
            raise Refusal(f"A campaign has room for {MOST_ENCOUNTERS} encounters. Remove one first.", code=Code.LIMIT)
        return Fight.objects.create(campaign=campaign, name=name)


def discard(encounter: Fight, *, by: User) -> None:
    with _by_the_gm(encounter.campaign, by, secret=True):
        Fight.objects.prepared(encounter.campaign).filter(pk=encounter.pk).delete()


def launch(encounter: Fight, *, by: User, dice: Random = DICE) -> Fight:
    """Start a fight with it, or send it into the one that is running, and roll initiative. It can be used again."""
    campaign = encounter.campaign
    with _by_the_gm(campaign, by):
        running = Fight.objects.running(campaign).first()
        fight, places = (running, []) if running else _begin(campaign)
        present = _places_in(running) if running else []
        keys = {place.key for place in (*present, *places)}
        for place in _places_in(encounter):
            if place.key not in keys and (not place.character or place.character.is_active):
                place.pk, place.fight = None, fight
                places.append(place)
        initiative.roll_for_the_rest(campaign, by=by, dice=dice, roster=_take_places(campaign, places, present))
        return fight
