from html import unescape

import pytest
from django.urls import reverse

from campaigns.models import Campaign
from characters.creation.forms.sheet import CorrectionForm
from characters.creation.forms.skill_lines import read_lines
from characters.creation.numbers import Numbers
from characters.models import Character, Currency, Opening
from characters.rules.rulebook import default_rulebook, rulebook
from d6.dice import code
from d6.stats import ATTRIBUTES, Kind, Stat
from tests.cast import cp, fresh, rating, stats

SHEET = {"name": "Ana", **dict.fromkeys(ATTRIBUTES, "3d"), "cp": "7", "move": "10"}


def lines(text):
    return [
        (line.stat.kind, line.stat.name, code(line.rating))
        for line in read_lines(text, "dexterity", default_rulebook())
    ]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Blaster 4D+1", ("skill", "blaster", "4D+1")),
        ("  blaster:  4d + 1 .", ("skill", "blaster", "4D+1")),
        ("blaster\u00a04D6+1\r\n\r\n", ("skill", "blaster", "4D+1")),
        ("Blaster: Blaster Rifle 5D", ("specialization", "blaster: blaster rifle", "5D")),
        ("blaster (DL-44) 5D", ("specialization", "blaster: dl-44", "5D")),
        ("space transports: YT 1300 6D", ("specialization", "space transports: yt 1300", "6D")),
        ("droid repair: R2 droids 6D", ("specialization", "droid repair: r2 droids", "6D")),
        ("droid repair: series 3 droids 6D", ("specialization", "droid repair: series 3 droids", "6D")),
        ("(A) Medicine 1D", ("advanced", "medicine", "1D")),
        ("medicine 1D", ("advanced", "medicine", "1D")),
        ("(A) xenobiology 1D", ("advanced", "xenobiology", "1D")),
        ("(new) blasters 4D", ("skill", "blasters", "4D")),
    ],
)
def test_a_skill_is_read_however_it_is_written(typed, read):
    assert lines(typed) == [read]


def test_skills_are_parted_by_commas_semicolons_or_lines():
    assert [name for _, name, _ in lines("blaster 4D, dodge 5D; bows 4D\ngrenade 4D")] == [
        "blaster",
        "dodge",
        "bows",
        "grenade",
    ]


@pytest.fixture
def enter(table, signed_in):
    def enter(by=None, **typed):
        url = reverse("enter_character", args=[table.campaign.pk])
        return signed_in(by or table.player).post(url, SHEET | typed)

    return enter


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("dexterity", "3D+x", "“3D+x” is not a dice code"),
        ("dexterity", "", "Enter its code"),
        ("force_control", "500D", "past the limit of 100D"),
        ("cp", "-4", "can't be negative"),
        ("cp", "9" * 30, "at most 9,999"),
        ("days_done", "-1", "can't be negative"),
        ("dexterity_skills", "blaster 4D+x", "“4D+x” is not a dice code"),
        ("dexterity_skills", "blaster", "needs a name and its whole code"),
        ("dexterity_skills", "dodge +1D", "needs a name and its whole code"),
        ("dexterity_skills", "blaster 4D dodge 5D", "Put each skill on its own line"),
        ("dexterity_skills", "blaster 4D+1 dodge 5D running 4D", "Put each skill on its own line"),
        ("dexterity_skills", "blaster 2D", "below 3D"),
        ("dexterity_skills", "blastr 4D", "meant to be “blaster”"),
        ("technical_skills", "lightsaber repair 5D", "meant to be “lightsaber repair/engineering”"),
        ("dexterity_skills", "blaster 4D, Blaster 5D", "listed twice"),
        ("dexterity_skills", "control 4D", "is a Force skill"),
    ],
)
def test_bad_input_gets_a_message_beside_its_field_and_nothing_typed_is_lost(enter, field, typed, message):
    response = enter(**{field: typed, "past_teachers": "Old Maru", "powers": ["Concentration"]})
    html = unescape(response.text)
    assert response.status_code == 422
    assert message in html.partition(f'id="id_{field}_error">')[2].partition("</p>")[0]
    assert all(kept in html for kept in (typed, 'value="Old Maru"', 'value="Concentration" checked'))
    assert not Character.objects.exists()


def test_an_unknown_skill_becomes_the_campaigns_own_only_once_the_gm_accepts(table, enter):
    enter(perception_skills="holography 4D")
    assert "holography" not in rulebook(table.campaign).skills
    Character.objects.get().opening.accept(by=table.gm)
    assert rulebook(fresh(table.campaign)).skills["holography"].attribute == "perception"


def test_a_player_cannot_pass_a_sheet_off_as_the_gms(table, enter):
    enter(whose="gm")
    assert Character.objects.values_list("kind", "status").get() == ("player", "submitted")


def test_a_creature_needs_no_more_attributes_than_it_has(table, enter):
    enter(by=table.gm, whose="creature", knowledge="", mechanical="", technical="", strength="12D")
    assert rating(Character.objects.get(), "strength") == "12D"


def as_sent(form):
    return {field.name: field.value() for field in form if field.value() not in (None, False)}


def test_saving_the_correction_form_untouched_changes_nothing(table, enter, signed_in):
    enter(
        by=table.gm,
        whose="kept",
        dexterity_skills="blaster: rifle 5D, holography 4D",
        technical_skills="(A) medicine 1D, (A) xenobiology 2D",
        force_sense="2D",
        powers=["Life Web", "Force Push"],
        life_web="Rodian, Twi'lek",
        fallen="on",
    )
    table.house_rules(reup_powers=False)
    ana = Character.objects.get()
    form = CorrectionForm(member=fresh(table.campaign).member(table.gm), character=ana)
    assert signed_in(table.gm).post(reverse("correct", args=[ana.pk]), as_sent(form)).status_code == 302
    assert ana.entries.count() == 1


def test_a_correction_keeps_what_could_not_be_typed_in(table, signed_in):
    odd = {
        Stat(Kind.SPECIALIZATION, "scholar: art, music"): 12,
        Stat(Kind.SPECIALIZATION, "droid repair: 3d-4x"): 12,
        Stat(Kind.LIFE_WEB, "Nikto, red"): 1,
        Stat(Kind.PICKS, "Force Push"): 1,
    }
    ana = Opening.objects.enter(table.campaign, Numbers(stats() | odd, {Currency.CP: 10_001}), {}, by=table.gm)
    table.house_rules(reup_powers=False)
    sent = as_sent(CorrectionForm(member=fresh(table.campaign).member(table.gm), character=ana))
    signed_in(table.gm).post(reverse("correct", args=[ana.pk]), sent | {"name": "Ana", "fp": 3, "reason": "Missed"})
    correction = ana.entries.last()
    assert correction.amounts == {Currency.FP: 3}
    assert correction.changes == []


def test_a_stale_correction_comes_back_typed_and_says_what_changed(table, ana, signed_in):
    sent = as_sent(CorrectionForm(member=fresh(table.campaign).member(table.gm), character=ana))
    table.award({ana: 5})
    response = signed_in(table.gm).post(
        reverse("correct", args=[ana.pk]), sent | {"force_alter": "2D", "reason": "Missed"}
    )
    assert (response.status_code, cp(ana)) == (422, 25)
    assert all(text in response.text for text in ("Awarded 5 CP", 'value="2D"', 'value="Missed"'))


@pytest.mark.parametrize(("typed", "kind"), [({}, "player"), ({"whose": "creature"}, "creature")])
def test_a_lone_players_sheet_is_their_own_unless_they_say_otherwise(table, enter, typed, kind):
    Campaign.objects.update(solo=True)
    enter(by=table.gm, **typed)
    character = Character.objects.get()
    assert (character.kind, bool(character.owner)) == (kind, not typed)
