"""The odds that are shown before an attack, against a count of every throw and against the attack itself."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from characters.rules.rulebook import default_rulebook
from d6 import aims, attacks, reactions
from d6.actor import Actor
from d6.aims import Attack, Shot
from d6.condition import Condition
from d6.fighters import Arm, Craft, Fighter, Order
from d6.gear import parse_damage
from d6.odds import chance_to_beat, chance_to_beat_both
from d6.pools import Pool
from d6.rolls import Throw, WildDie
from d6.scene import Inputs, Scene
from tests.cast import sheet, skill_stat

FACES = range(1, 7)


def totals(pool, wild_die):
    """Each total's chance. A wild die that is thrown more than 15 times is left out."""
    chances = Counter()
    has_wild = wild_die is not WildDie.NONE and pool.dice > 0
    wilds = [(*[6] * sixes, last) for sixes in range(15) for last in range(1, 6)] if has_wild else [()]
    for plain, wild in product(product(FACES, repeat=pool.dice - has_wild), wilds):
        chances[Throw(plain, wild, pool.pips, wild_die is WildDie.REMOVE).total] += 6.0 ** -(len(plain) + len(wild))
    return chances.items()


def plain(dice):
    return [(total if dice > 0 else -total, chance) for total, chance in totals(Pool(abs(dice)), WildDie.NONE)]


@pytest.mark.parametrize("wild_die", WildDie)
@pytest.mark.parametrize(
    ("pool", "rival", "dice"), [(Pool(3, 1), Pool(2, 2), 0), (Pool(1), Pool(3), -1), (Pool(3), Pool(), 2)]
)
def test_beating_a_rival_matches_a_count_of_every_throw(wild_die, pool, rival, dice):
    cases = [
        (a, b, c, x * y * z)
        for (a, x), (b, y), (c, z) in product(totals(pool, wild_die), totals(rival, wild_die), plain(dice))
    ]
    for margin in (-9, 0, 4, 16):
        counted = sum(chance for ours, theirs, more, chance in cases if ours - theirs - more >= margin)
        assert float(chance_to_beat(pool, rival, margin, wild_die, dice)) == pytest.approx(counted, abs=1e-9)
        both = sum(chance for ours, theirs, more, chance in cases if ours >= max(8 + more, theirs + margin))
        assert float(chance_to_beat_both(pool, 8, rival, margin, wild_die, dice)) == pytest.approx(both, abs=1e-9)
    both = sum(chance for ours, theirs, more, chance in cases if ours >= max(8, theirs + more + 4))
    assert float(chance_to_beat_both(pool, 8, rival, 4, wild_die, 0, dice)) == pytest.approx(both, abs=1e-9)


BOOK = default_rulebook()
RIFLE = Arm("Rifle", skill_stat("blaster"), parse_damage("5D"))
GRENADE = Arm("Grenade", skill_stat("grenade"), parse_damage("5D/4D"), against="physical")
CANNON = Arm("Cannon", skill_stat("starship gunnery"), parse_damage("5D starfighter-scale"), fire_control=6)
SHIP = Craft("", "starfighter", "starfighter piloting", 3, 9, 6, arcs=("front", "back"), pilot="b", operator="b")


@pytest.mark.parametrize(
    ("arm", "order", "craft", "terms"),
    [
        (RIFLE, Order.REACT, None, {"situations": ("poor light",)}),
        (RIFLE, Order.FULL, None, {"range": "point-blank", "situations": ("from behind",)}),
        (RIFLE, Order.NONE, None, {"cover": "half", "cover_strength": 3}),
        (GRENADE, Order.REACT, None, {"cover": "quarter"}),
        (CANNON, Order.REACT, SHIP, {}),
    ],
)
def test_the_odds_shown_are_those_of_the_attack_as_it_is_made(arm, order, craft, terms):
    skills = {"blaster": "5D", "grenade": "4D", "dodge": "4D", "starship shields": "6D"}
    actor = Actor(sheet(skills=skills), BOOK, Condition())
    fighters = {"a": Fighter("a", "A", actor), "b": Fighter("b", "B", actor, craft=craft, order=order)}
    attack, dice, tries = Attack((Shot("a", arm, (("b", 0),)),), **terms), Random(1), 1200

    def scene():
        return Scene(fighters.get, Inputs(), dice, BOOK.rules, day=1, in_fight=True)

    aim = aims.aim_in(scene(), attack, attack.shots[0], "b")
    odds = aims.odds_in(scene(), aim, reactions.by_order(order, aim.options, aim.base))
    made = [attacks.resolve(scene(), attack)[0] for _ in range(tries)]
    slight = ("unharmed", "stunned", "undamaged", "shields blown")
    assert sum(each.hit for each in made) / tries == pytest.approx(float(odds.hit), abs=0.04)
    assert sum(each.harm not in slight for each in made) / tries == pytest.approx(float(odds.wound), abs=0.04)
