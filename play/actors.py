"""From the stored character to the one that the rules read."""

import pickle
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from campaigns.caching import each_until_changed
from campaigns.writes import Extent
from characters.models import Armor, Character, Currency, Weapon
from characters.rules.rulebook import rulebook
from characters.sheet.holdings import balances_of, stats_of
from d6.actor import Actor
from d6.condition import Condition
from d6.fighters import Arm
from d6.rulebook import Rulebook
from d6.sheet import Sheet


class Profile(NamedTuple):
    """What no roll, round, wound or spending of points changes."""

    sheet: Sheet
    dark_side_points: int
    protection: Counter[str]
    hindrance: Counter[str]
    weapons: tuple[Arm, ...]

    def actor(self, book: Rulebook, condition: Condition) -> Actor:
        return Actor(self.sheet, book, condition, self.dark_side_points, self.protection, self.hindrance)


def rulebook_of(character: Character) -> Rulebook:
    """The GM's characters may know powers that the party has yet to hear of."""
    return rulebook(character.campaign, with_secrets=character.kind != Character.Kind.PLAYER)


def actor_in(character: Character, condition: Condition) -> Actor:
    return profiles([character])[character.pk].actor(rulebook_of(character), condition)


def profiles(characters: Sequence[Character]) -> dict[int, Profile]:
    """By id, from the cache, or else with the same few queries however many they are."""
    by_id = {character.pk: character for character in characters}

    def read(ids: list[int]) -> dict[int, bytes]:
        stats, balances, book = stats_of(ids), balances_of(ids), rulebook(characters[0].campaign, with_secrets=True)
        gear: dict[int, list[Armor | Weapon]] = {pk: [] for pk in ids}
        for model in (Armor, Weapon):
            for piece in model.objects.filter(character__in=ids).order_by("pk"):
                gear[piece.character_id].append(piece)
        sheets = {pk: Sheet(by_id[pk].name, dict(stats[pk]), by_id[pk].species) for pk in ids}
        return {pk: pickle.dumps(_profile(sheets[pk], balances[pk][Currency.DSP], gear[pk], book)) for pk in ids}

    found = each_until_changed(characters[0].campaign, Extent.SHEETS, "profile", by_id, read) if by_id else {}
    return {pk: _unpickled(pickled) for pk, pickled in found.items()}


@lru_cache(maxsize=256)
def _unpickled(pickled: bytes) -> Profile:
    """Django's cache would build every sheet in a fight anew for each request, and nobody changes a profile."""
    profile: Profile = pickle.loads(pickled)
    return profile


def points_of(character: Character) -> dict[Currency, int]:
    return each_until_changed(character.campaign, Extent.POINTS, "points", [character.pk], balances_of)[character.pk]


def _profile(sheet: Sheet, dark_side_points: int, gear: list[Armor | Weapon], book: Rulebook) -> Profile:
    """Of several pieces of armor, the best protects and all hinder."""
    protection: Counter[str] = Counter()
    hindrance: Counter[str] = Counter()
    weapons = []
    for each in gear:
        if isinstance(each, Weapon):
            weapons.append(Arm.held(each.name, each.skill, each.damage, each.difficulty, each.ammo, sheet, book))
        elif each.worn:
            protection |= Counter(physical=each.physical, energy=each.energy)
            hindrance += Counter(each.penalties)
    return Profile(sheet, dark_side_points, protection, hindrance, tuple(weapons))
