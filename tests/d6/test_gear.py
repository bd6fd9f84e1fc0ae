import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.rules.rulebook import default_rulebook
from d6 import gear
from d6.gear import Damage, Ranges
from d6.skill_rolls import advanced_bonuses, weapon_stat
from d6.stats import ATTRIBUTES
from powers import gear_tables, tables
from tests.cast import sheet, skill_stat

pips = st.integers(1, 300)


@pytest.mark.parametrize(
    ("text", "damage"),
    [
        ("4D", Damage((12,))),
        ("str + 1d6 + 1 (Max: 5D)", Damage((4,), adds_strength=True, cap=15)),
        ("STR+2", Damage((2,), adds_strength=True)),
        ("Strength", Damage((0,), adds_strength=True)),
        ("3D stun or ion", Damage((9,), effects=("stun", "ion"))),
        ("6D / 4D / 3D / 2D speeder scale", Damage((18, 12, 9, 6), scale="speeder")),
    ],
)
def test_damage_is_read_as_people_write_it(text, damage):
    assert gear.parse_damage(text) == damage


@pytest.mark.parametrize(
    ("parse", "text", "advice"),
    [
        (gear.parse_damage, "lots", "Write damage like"),
        (gear.parse_damage, "4 2D", "Write damage like"),
        (gear.parse_damage, "101D", "limit of 100D"),
        (gear.parse_damage, "4D max 5D", "goes with Strength"),
        (gear.parse_damage, "5D/4D/3D/2D/1D", "at most 4 bands"),
        (gear.parse_ranges, "10/30", "short, medium and long"),
        (gear.parse_ranges, "3-30/10/120", "at least as far"),
        (gear.parse_bonus, "-1D", "not a dice code"),
        (gear.parse_penalties, "+1D dexterity", "Write a penalty like"),
        (gear.parse_penalties, "-1D luck", "in the notes"),
        (gear.parse_penalties, "-1D dex, -2 dexterity", "one penalty"),
    ],
)
def test_what_cannot_be_read_is_refused_with_advice(parse, text, advice):
    with pytest.raises(ValueError, match=advice):
        parse(text)


@given(
    st.builds(
        Damage,
        st.lists(pips, min_size=1, max_size=4).map(tuple),
        effects=st.lists(st.sampled_from(gear.EFFECTS), unique=True).map(tuple),
        scale=st.sampled_from(gear.SCALES),
    )
    | st.builds(Damage, st.tuples(st.integers(0, 300)), st.just(True), st.none() | pips),
    st.lists(st.integers(0, 100_000), min_size=4, max_size=4).map(lambda metres: Ranges(*sorted(metres))),
    st.dictionaries(st.sampled_from(ATTRIBUTES), pips),
)
def test_whatever_is_printed_reads_back_the_same(damage, ranges, penalties):
    assert gear.parse_damage(str(damage)) == damage
    assert gear.parse_ranges(str(ranges)) == ranges
    assert gear.parse_penalties(gear.show_penalties(penalties)) == penalties


def test_every_row_of_the_weapons_table_is_understood():
    rows = tables.rows("weapons")
    assert len(gear_tables.weapons()) == len(rows) == 67
    for row in rows:
        weapon = gear_tables.weapons()[row["name"]]
        assert weapon["skill"] in tables.skills()
        assert str(weapon["damage"] or "") == row["damage"]
        ranges = "/".join(filter(None, (row["short"], row["medium"], row["long"])))
        assert str(weapon["ranges"] or "") == ranges.removeprefix("0-")


def test_every_row_of_the_armor_table_is_understood():
    rows = tables.rows("armor")
    assert len(gear_tables.armor()) == len(rows) == 17
    for row in rows:
        armor = gear_tables.armor()[row["name"]]
        assert [gear.bonus(armor[key]) for key in ("physical", "energy")] == [row["physical"], row["energy"] or "+0"]
        assert gear.show_penalties(armor["penalties"]) == row["penalty"].replace("-", "−").replace(";", ", ")


def test_an_advanced_skill_adds_to_its_prerequisite_and_to_nothing_else():
    doctor, book = sheet(skills={"first aid": "5D", "medicine": "1D+1"}), default_rulebook()
    for name in ("first aid", "first aid: wookiees"):
        assert advanced_bonuses(skill_stat(name), doctor, book) == {skill_stat("medicine"): 4}
    assert advanced_bonuses(skill_stat("security"), doctor, book) == {}


def test_a_weapon_uses_the_specialization_of_its_name_only_while_that_is_higher():
    def used(blaster):
        gunner = sheet(skills={"blaster": blaster, "blaster: blaster rifle": "5D"})
        return weapon_stat("Blaster Rifle", "blaster", gunner, default_rulebook()).name

    assert (used("4D"), used("6D")) == ("blaster: blaster rifle", "blaster")
