"""Who is at the table, as fighters that the rules can read. Its cost follows who is in the fight."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_
from typing import TypeVar, cast

from django.db.models import Q, prefetch_related_objects

from campaigns.models import Campaign, Member
from campaigns.refusal import Refusal
from characters.models import Character
from characters.rules.rulebook import rulebook
from characters.sheet.character import ACCEPTED
from d6.actor import Actor
from d6.fighters import Arm, Fighter, Order, by_name
from d6.gear import Damage
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import ATTRIBUTES, Kind, Stat, parent_skill
from play.actors import Profile, profiles
from play.models import Combatant, Extra, Fight, Ship, State
from play.models.state import Standing, Station

KEY = re.compile(r"(?:(extra|ship|squad)-)?([1-9][0-9]{0,16})")
USUAL_ATTRIBUTE = 6  # 2D, of a GM's crew, and of extras who were given no code


R = TypeVar("R", bound=Standing)


class Absent(Refusal):
    """The same for one who is hidden, one who has left and one who never was."""

    def __init__(self) -> None:
        super().__init__("They are not there, or no longer. Reload the page.")


class Roster:
    """For a write, make it once the lock is held."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self._rows: dict[str, Standing] = {}
        self._fighters: dict[str, Fighter] = {}
        self._place_of: dict[str, Combatant] = {}
        self.fight, self.places = Fight.objects.running(campaign).first(), list[Combatant]()
        if self.fight:
            self.fight.campaign = campaign
            self.places += self.fight.combatants.in_play().select_related("character__state", "ship")
        squads = [place.pk for place in self.places if place.size]
        extras = list(Extra.objects.filter(place__in=squads)) if squads else []
        for place in self.places:
            if place.size:
                place.members = [extra for extra in extras if extra.place_id == place.pk]
            else:
                place.members = (
                    [place.ship] if place.ship else [self._state_of(place.character)] if place.character else []
                )
            for row in (place.character, place.ship):
                if row:
                    row.campaign = campaign
            for member in place.members:
                if isinstance(member, Extra):
                    member.place = place
                self._rows[member.key], self._place_of[member.key] = member, place
            if place.character and not place.size and place.condition.powers and place.condition.is_felled:
                place.has_fallen = self[place.key].actor.is_down

    # Rows

    def _state_of(self, character: Character) -> State:
        character.campaign = self.campaign
        state = character.state if hasattr(character, "state") else State(character=character)
        return self._keep(state)

    def _keep(self, row: R) -> R:
        return cast(R, self._rows.setdefault(row.key, row))

    def load(self, characters: Q) -> list[State]:
        """Those of the living who are in play, and match."""
        return self.load_even_retired(characters & Q(status=Character.Status.ACTIVE))

    def load_even_retired(self, characters: Q) -> list[State]:
        """What the retired had a part in can still be answered and taken back."""
        living = self.campaign.characters.living()
        accepted = living.filter(characters, status__in=ACCEPTED)
        return [self._state_of(character) for character in accepted.select_related("state")]

    @cached_property
    def party(self) -> list[State]:
        return self.load(Q(kind=Character.Kind.PLAYER))

    @cached_property
    def ships(self) -> list[Ship]:
        """The party's."""
        return self.load_ships(Q(is_gms=False))

    def load_ships(self, which: Q) -> list[Ship]:
        return [self._keep(ship) for ship in self.campaign.ships.filter(which)]

    def has(self, key: str) -> bool:
        if key not in self._rows and (named := KEY.fullmatch(key)) and named[1] in ("ship", None):
            (self.load_ships if named[1] else self.load_even_retired)(Q(pk=named[2]))
        return key in self._rows

    def is_in_play(self, key: str) -> bool:
        return self.has(key) and (not isinstance(row := self._rows[key], State) or row.character.is_active)

    def row(self, key: str) -> Standing:
        if not self.has(key):
            raise Absent
        return self._rows[key]

    def place_of(self, key: str) -> Combatant | None:
        """A fighter's, or a squad's own."""
        return self._place_of.get(key) or next((place for place in self.places if place.key == key), None)

    def members(self, key: str) -> list[str]:
        place = self.place_of(key) if key.startswith("squad") else None
        return [member.key for member in place.members] if place else [self.row(key).key]

    def under(self, marks: Collection[str]) -> list[str]:
        """The keys of all on whom powers with these marks have imposed anything."""
        if not marks:
            return []
        marked = reduce(or_, (Q(raw_condition__imposed__contains=[{"mark": mark}]) for mark in marks))
        self.load_even_retired(Q(pk__in=State.objects.filter(marked, character__campaign=self.campaign).values("pk")))
        self.load_ships(marked)
        return [key for key, row in self._rows.items() if any(each.mark in marks for each in row.condition.imposed)]

    # Who may do what

    def is_run_by(self, key: str, member: Member) -> bool:
        """Anyone may mark the party's ships."""
        row = self.row(key)
        return member.is_gm or (row.character.is_managed_by(member) if isinstance(row, State) else self[key].is_party)

    def is_hidden(self, key: str) -> bool:
        """One of the GM's is, unless it is in the fight and has been shown."""
        place = self._place_of.get(key)
        return not _is_party(self.row(key)) and (not place or place.hidden)

    def seen_by(self, key: str, member: Member) -> Fighter:
        if not self.is_in_play(key) or (self.is_hidden(key) and not member.is_gm):
            raise Absent
        return self[key]

    def targets_for(self, member: Member) -> list[Fighter]:
        """Those in the fight, the party and its ships."""
        rows = [*(row for place in self.places for row in place.members), *self.party, *self.ships]
        self.read_ahead(rows)
        fighters = (self[key] for key in dict.fromkeys(row.key for row in rows))
        seen = (fighter for fighter in fighters if member.is_gm or not fighter.hidden)
        return sorted(seen, key=lambda fighter: (bool(fighter.craft), fighter.friendly))

    # Fighters

    @cached_property
    def _profiles(self) -> dict[int, Profile]:
        return dict(profiles([place.character for place in self.places if place.character]))

    def read_ahead(self, rows: Iterable[Standing]) -> None:
        """So that the queries don't grow with how many they are."""
        rows = list(rows)
        self._profiles |= profiles([r.character for r in rows if isinstance(r, State) and r.pk not in self._profiles])
        ships = [*(row for row in rows if isinstance(row, Ship)), *(place.ship for place in self.places if place.ship)]
        prefetch_related_objects(ships, "weapons")

    def profile(self, character: Character) -> Profile:
        if character.pk not in self._profiles:
            self._profiles |= profiles([character])
        return self._profiles[character.pk]

    @cached_property
    def _books(self) -> dict[bool, Rulebook]:
        """By whether it is the party's, who know of no secret powers."""
        return {is_party: rulebook(self.campaign, with_secrets=not is_party) for is_party in (True, False)}

    def __getitem__(self, key: str) -> Fighter:
        row = self.row(key)
        if key not in self._fighters:
            self._fighters[key] = self._fighter(row)
        if self._fighters[key].condition is not row.condition:
            self._fighters[key] = self._fighters[key].being(row.condition)
        return self._fighters[key]

    def _fighter(self, row: Standing) -> Fighter:
        place, condition = self._place_of.get(row.key), row.condition
        like = (
            row.character
            if isinstance(row, State)
            else row
            if isinstance(row, Ship)
            else place and (place.character or place.ship)
        )
        is_party = _is_party(row)
        book, name = self._books[is_party], str(row.character if isinstance(row, State) else row)
        fighter = Fighter(row.key, name, Actor(Sheet(name), book, condition), is_party=True, friendly=True)
        if not is_party:
            order, friendly, hidden = (
                (Order(place.order), place.friendly, place.hidden) if place else (Order.REACT, False, True)
            )
            fighter = replace(fighter, is_party=False, order=order, friendly=friendly, hidden=hidden)
        if isinstance(like, Character):
            profile = self.profile(like)
            if name != profile.sheet.name:
                profile = profile._replace(sheet=replace(profile.sheet, name=name))
            return replace(fighter, actor=profile.actor(book, condition), weapons=profile.weapons)
        if isinstance(like, Ship):
            return self._manned(fighter, like)
        assert place
        codes = {name: getattr(place, name) or USUAL_ATTRIBUTE for name in ("dexterity", "perception", "strength")}
        sheet = Sheet(name, {Stat(Kind.ATTRIBUTE, attribute): rating for attribute, rating in codes.items()})
        armor = {"energy": place.energy_armor, "physical": place.physical_armor}
        blaster = Arm("Blaster", Stat(Kind.SKILL, "blaster"), Damage((place.damage,)))
        return replace(
            fighter, actor=Actor(sheet, book, condition, protection=armor), weapons=(blaster,) * bool(place.damage)
        )

    def _manned(self, fighter: Fighter, ship: Ship) -> Fighter:
        if fighter.is_party:
            crew = [state for state in self.party if state.aboard_id == ship.pk]
            pilot, operator = (
                next((s.key for s in crew if at in s.stations), "") for at in (Station.PILOT, Station.SHIELDS)
            )
            is_free = any(s.key == operator and len(s.stations) == 1 for s in crew)
            craft = replace(ship.as_craft(), pilot=pilot, operator=operator, operator_is_free=is_free)
            return replace(fighter, craft=replace(craft, aboard=tuple(s.key for s in crew)))
        craft, skills = replace(ship.as_craft(), pilot=fighter.key, operator=fighter.key), fighter.actor.book.skills
        codes = {gun.skill: ship.gunnery for gun in craft.guns} | {
            craft.skill: ship.piloting,
            craft.shields_skill: ship.shielding,
        }
        stats = {
            skills[name].stat: rating for skill, rating in codes.items() if (name := parent_skill(skill)) in skills
        }
        stats |= {Stat(Kind.ATTRIBUTE, name): USUAL_ATTRIBUTE for name in ATTRIBUTES}
        return replace(fighter, actor=replace(fighter.actor, sheet=Sheet(fighter.name, stats)), craft=craft)

    def gunners_ship(self, key: str) -> Fighter | None:
        row = self.row(key)
        if isinstance(row, State) and row.aboard_id and Station.GUNNER in row.stations:
            return self[f"ship-{row.aboard_id}"]
        return None

    def arms(self, key: str) -> dict[str, Arm]:
        """Its own, and for a gunner those of the ship too."""
        fighter = self[key]
        if not (ship := self.gunners_ship(key)):
            return fighter.arms
        guns = ship.craft.arms(ship.condition.wear, fighter.actor) if ship.craft and not ship.condition.is_down else ()
        return by_name((*guns, *fighter.arms.values()))


def _is_party(row: Standing) -> bool:
    return (
        row.character.kind == Character.Kind.PLAYER
        if isinstance(row, State)
        else isinstance(row, Ship) and not row.is_gms
    )
