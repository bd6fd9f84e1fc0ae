"""The stat block that we print reads back as the same character."""

import pytest
from django.urls import reverse

from characters.creation.numbers import Numbers
from characters.models import Currency, Item, Opening, Weapon
from characters.rules.rulebook import rulebook
from d6.stats import ATTRIBUTES, Kind, Stat
from exchange.formats.statblocks import read
from exchange.importing.matching.character import recognise
from powers.catalogue import built_in
from tests.cast import stats
from tests.characters.own_powers import add_power
from tests.exchange.printing.sheets import master, write

COUNTED = (Currency.CP, Currency.FP, Currency.DSP, Currency.CREDITS)


@pytest.fixture
def read_back(table, signed_in):
    def read_back(character):
        (written,) = read(signed_in(table.gm).get(reverse("stat_block", args=[character.pk])).text)
        again = recognise(written, rulebook(table.campaign, with_secrets=True))
        assert (again.name, again.template, again.species) == (character.name, character.template, character.species)
        assert again.is_creature == (character.kind == "creature")
        assert again.numbers.stats == character.sheet().stats
        assert again.numbers.balances == {currency: character.balances()[currency] for currency in COUNTED}
        return again

    return read_back


def test_a_master_reads_back_with_gear_and_story(table, read_back):
    oren = master(table, powers=list(set(built_in()) - {"Life Web"}))
    story = {"quote": "Move: 12, they said.", "background": "Kept bees.\n\nSTRENGTH 9D was a rumour."}
    oren.describe({"template": "Jedi Master"})
    write(table, oren, gm_notes="Xyzzy", private_notes="Xyzzy", **story)
    again = read_back(oren)
    (remark,) = again.remarks
    assert remark.text == "Dice in “Background” are kept only as words: “STRENGTH 9D was a rumour.”"
    assert again.story == story
    for piece, read_piece in zip([*oren.weapons.all(), *oren.armors.all(), *oren.items.all()], again.gear, strict=True):
        assert read_piece.kind == piece.kind
        assert read_piece.values == {field: getattr(piece, field) for field in read_piece.values}


def test_a_campaigns_own_skills_and_powers_and_a_life_web_read_back(table, read_back):
    table.campaign.own_skills.create(name="podracing", attribute="mechanical")
    add_power(table, "Quench, Gently", secret=True)
    held = stats(control="2D", fallen=True, powers=["Quench, Gently", "Life Web"])
    held |= {Stat(Kind.SKILL, "podracing"): 14, Stat(Kind.LIFE_WEB, "Human"): 1, Stat(Kind.LIFE_WEB, "Wookiee"): 1}
    read_back(Opening.objects.enter(table.campaign, Numbers(held), {"name": "Darth 4D"}, by=table.gm, kind="gm"))


def test_a_campaigns_own_force_skill_reads_back(table, read_back):
    table.campaign.own_skills.create(name="weave", attribute="force")
    held = stats(control="2D") | {Stat(Kind.FORCE, "weave"): 7}
    read_back(Opening.objects.enter(table.campaign, Numbers(held), {"name": "Mother"}, by=table.gm, kind="gm"))


def test_a_creature_reads_back(table, read_back):
    lacking = dict.fromkeys(["control", "sense", "alter", "knowledge", "mechanical", "technical"], "0D")
    read_back(table.teacher(name="Rancor", kind="creature", powers=[], sensitive=False, **lacking))


def test_a_holocron_reads_back(table, read_back):
    read_back(table.teacher(kind="holocron", move=0, powers=["Concentration"], **dict.fromkeys(ATTRIBUTES, "0D")))


def test_gear_keeps_its_kind_whatever_it_is_called(table, read_back):
    ana = table.character("Nguyễn Ἀθηνᾶ (Ана)")
    Weapon.objects.create(character=ana, name="Launcher", skill="missile weapons")
    Item.objects.create(character=ana, name="Blaster Pistol", notes="broken (5D), 200 credits", quantity=0)
    assert [(piece.kind, piece.values["name"]) for piece in read_back(ana).gear] == [
        ("weapon", "Launcher"),
        ("item", "Blaster Pistol"),
    ]
