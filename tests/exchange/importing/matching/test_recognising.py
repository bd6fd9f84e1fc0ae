from dataclasses import replace

import pytest

from characters.models import Armor, Item, Opening, Weapon
from characters.rules.rulebook import default_rulebook
from d6.difficulty import Level
from d6.skills import Skill
from d6.stats import ATTRIBUTES, FORCE_SENSITIVE, MOVE, Kind, Stat
from exchange.formats.parsed import WrittenCharacter, WrittenGear, WrittenShip, WrittenShipWeapon, WrittenSkill
from exchange.importing.matching.character import recognise
from exchange.importing.matching.remarks import Verdict
from exchange.importing.matching.ships import recognise_ship
from play.models import Ship

BOOK = default_rulebook()


def read(*skills, book=BOOK, **parts):
    usual = {"name": "Ysa", "attributes": dict.fromkeys(ATTRIBUTES, 6), "move": 10, "force_sensitive": True}
    return recognise(WrittenCharacter(skills=list(skills), **usual | parts), book)


def held(character, *kinds):
    kinds = kinds or (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED)
    return {str(stat): value for stat, value in character.numbers.stats.items() if stat.kind in kinds}


def said(character):
    return [(remark.verdict, remark.text) for remark in character.remarks]


def test_a_clean_sheet_draws_no_remark():
    ysa = read(WrittenSkill("Blaster", 9), WrittenSkill("(A) Medicine", 3), powers=["life  sense"], species="twi’lek")
    assert (held(ysa), ysa.species, ysa.remarks) == ({"blaster": 9, "(A) medicine": 3}, "Twi'lek", ())


@pytest.mark.parametrize(
    "written",
    [
        WrittenSkill("Blaster", 12, specialization="Blaster Rifle"),
        WrittenSkill("blaster:blaster rifle", 12),
        WrittenSkill("Blaster (Blaster Rifle)", 12),
        WrittenSkill("(S) blaster rifle", 12),
    ],
)
def test_a_specialization_however_it_is_written(written):
    assert held(read(written)) == {"blaster: blaster rifle": 12}


def test_every_inexact_match_is_shown():
    ysa = read(WrittenSkill("Hide/Sneak", 9), WrittenSkill("starship piloting", 9), powers=["control pian"])
    assert held(ysa) == {"hide": 9, "sneak": 9, "starfighter piloting": 9}
    assert [remark.meant for remark in ysa.remarks] == ["both hide and sneak", "starfighter piloting", "Control Pain"]
    assert "also covered space transports" in ysa.remarks[1].text


def test_unknown_skills_and_powers_are_the_campaigns_own():
    skills = WrittenSkill("Holochess", 9, "perception"), WrittenSkill("(A) Cloning", 3, "technical")
    ysa = read(*skills, powers=["Force Light", "force light"])
    assert ysa.numbers.own_skills == (Skill("holochess", "perception"), Skill("cloning", "technical", advanced=True))
    assert ([power.name for power in ysa.own_powers], held(ysa, Kind.POWER)) == (["Force Light"], {})
    assert {remark.verdict for remark in ysa.remarks} == {Verdict.OWN}
    assert ysa.remarks[-1].text.endswith("The nearest in the rules is Force Lightning.")


def test_a_campaigns_own_names_come_before_any_other_spelling():
    book = replace(BOOK, skills={**BOOK.skills, "melee": Skill("melee", "strength")}, force_skills=("control", "weave"))
    ysa = read(WrittenSkill("Melee", 9), WrittenSkill("Weave", 4), book=book)
    assert (held(ysa), held(ysa, Kind.FORCE), ysa.remarks) == ({"melee": 9}, {"weave": 4}, ())


def test_a_narrowed_skill_never_becomes_a_force_skill():
    ysa = read(WrittenSkill("Sense (motive)", 12, "perception"))
    assert (held(ysa, Kind.FORCE), [remark.verdict for remark in ysa.remarks]) == ({}, [Verdict.UNREAD])


def test_life_web_keeps_its_species():
    ysa = read(powers=["Life Web (wookiee and Squib)", "life web: Human"])
    assert list(held(ysa, Kind.LIFE_WEB)) == ["Life Web: Wookiee", "Life Web: Squib", "Life Web: Human"]
    assert (held(ysa, Kind.POWER), ysa.remarks) == ({"Life Web": 1}, ())


def test_a_heading_tells_the_two_instinctive_astrogations_apart():
    ysa = read(powers=["instinctive astrogation"], power_skills={"instinctive astrogation": ("control",)})
    assert held(ysa, Kind.POWER) == {"Instinctive Astrogation Control": 1}


def test_what_is_odd_about_skills_is_said_once():
    written = [("dodge", 9), ("Dodge", 12), ("con", 5), ("sneak", None), ("hide", None), ("search", 301)]
    ysa = read(*(WrittenSkill(*each) for each in written))
    assert held(ysa) == {"dodge": 12, "con": 5}
    assert said(ysa) == [
        (Verdict.UNREAD, "Left out: “search” 100D+1 is past the limit of 100D."),
        (Verdict.ASSUMED, "The file has dodge at both 3D and 4D. Kept the higher."),
        (Verdict.ASSUMED, "Kept con 1D+2 as written, though it is below its attribute, Perception 2D."),
        (Verdict.ASSUMED, "Listed with no code, and so left untrained: sneak and hide."),
    ]


def test_what_the_file_leaves_out_is_assumed_aloud():
    ysa = read(species="Wookiee", move=None, force_sensitive=None, force={"sense": 3})
    assert (ysa.numbers.stats[MOVE], ysa.numbers.stats[FORCE_SENSITIVE]) == (11, 1)
    assert [remark.verdict for remark in ysa.remarks] == [Verdict.ASSUMED] * 2


def test_gear_whose_numbers_cant_be_read_keeps_them_in_its_notes():
    ysa = read(gear=[WrittenGear("Net gun", 2, "blaster", damage="special", notes="Old.")])
    assert (ysa.gear[0].values["damage"], ysa.gear[0].values["notes"]) == (None, "Damage: special\nCarries 2.\nOld.")
    assert [remark.verdict for remark in ysa.remarks] == [Verdict.UNREAD]


def test_a_files_melee_difficulty_wins_over_the_tables():
    ysa = read(gear=[WrittenGear("Lightsaber", damage="5D", difficulty=level) for level in ("very easy", "")])
    assert [piece.values["difficulty"] for piece in ysa.gear] == [Level.VERY_EASY, Level.DIFFICULT]


def test_values_past_what_the_models_hold_are_named_and_the_rest_saves(table):
    long = "x\x00\ud800y " * 20_000
    ysa = read(
        WrittenSkill(long, 9, "strength", specialization=long),
        WrittenSkill("dodge", -1),
        name=long,
        species=long,
        move=1000,
        character_points=-3,
        credits=10**14,
        powers=[f"Life Web ({long})"],
        gear=[WrittenGear(long, 10**14, long, damage="4D", ammo=-1), WrittenGear("Plate", physical=10**9)]
        + [WrittenGear(f"Pebble {n}", notes="" if n else long) for n in range(301)],
    )
    unread = " ".join(text for verdict, text in said(ysa) if verdict == Verdict.UNREAD)
    for words in ("Cut the name", "below 0D", "Move 1,000", "Points -3", "Credits 100,", "Pebble 300", "protection"):
        assert words in unread
    details = {"name": ysa.name, "species": ysa.species}
    character = Opening.objects.enter(table.campaign, ysa.numbers, details, by=table.gm)
    for piece in ysa.gear[:3]:
        {model.kind: model for model in (Weapon, Armor, Item)}[piece.kind](character=character, **piece.values).save()
    assert character.sheet()[Stat(Kind.ATTRIBUTE, "strength")] == 6

    guns = [WrittenShipWeapon(long, 10**9, long, notes=long), *[WrittenShipWeapon("Gun", 9)] * 50]
    card = recognise_ship(WrittenShip(long, long, hull=10**9, weapons=guns, notes=long), BOOK)
    Ship.objects.launch(table.campaign, card.values, by=table.gm).mount(card.weapons[0], by=table.gm)
    assert len(card.weapons) == 50
    assert any("50 lines for weapons: Gun" in remark.text for remark in card.remarks)


def test_what_a_ships_weapon_has_no_room_for_is_in_the_cards_notes():
    words = "It jams in the cold. " * 20 + "Kick it."
    ship = recognise_ship(WrittenShip(notes="Rusty.", weapons=[WrittenShipWeapon("Gun", 12, notes=words)]), BOOK)
    assert ship.values["notes"] == f"Rusty.\n\nGun: {words}"
    assert ship.weapons[0]["notes"] == f"{words[:199]}…"
