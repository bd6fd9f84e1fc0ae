"""Two people have the same form open, and the one who saves later undoes nothing."""

from html import unescape

import pytest
from django.urls import reverse

from characters.models import Weapon
from powers import gear_tables
from tests.cast import fresh, pip
from tests.pages import form_with
from tests.ships import freighter


def correction(table):
    return reverse("correct", args=[table.character().pk])


def opening(table):
    return reverse("edit_opening", args=[table.submitted().pk])


def weapon(table):
    (pistol := Weapon(character=table.character(), **gear_tables.weapons()["Blaster Pistol"])).add(by=table.player)
    return pistol.get_absolute_url()


def adventure(table):
    return reverse("correct_adventure", args=[table.campaign.pk, table.calendar.start_adventure(by=table.gm).pk])


def ship(table):
    return reverse("edit_ship", args=[freighter(table).pk])


def gun(table):
    cannon = freighter(table).weapons.get()
    return reverse("ship_weapon", args=[cannon.ship_id, cannon.pk])


def lesson(table):
    ana = table.character(by=table.gm, cp=20, control="1D")
    step = table.ask(ana, pip("control", "Concentration"), table.teacher(ana))
    table.downtime(30)
    return reverse("lesson_notes", args=[ana.pk, step.pk])


def of_campaign(route, *args, query=""):
    return lambda table: reverse(route, args=[table.campaign.pk, *args]) + query


@pytest.mark.parametrize(
    ("address", "first", "second"),
    [
        (correction, {"name": "Ana Sol", "species": "Twi'lek"}, {"template": "Scout"}),
        (opening, {"cp": "9", "dexterity_skills": "dodge 5D"}, {"name": "Ana Sol"}),
        (weapon, {"notes": "Scoped", "damage": "4D+1"}, {"ammo": "12"}),
        (adventure, {"title": "Cold Cargo"}, {"summary": "They got away."}),
        (ship, {"hull": "6D", "arcs": "front"}, {"shields": "1D"}),
        (gun, {"ion": "on"}, {"damage": "5D"}),
        (lesson, {"student": "It was hard."}, {"teacher": "She listens."}),
        (of_campaign("house_rules"), {"days_in_week": "7"}, {"skill_budget": "8D"}),
        (of_campaign("campaign_species", query="?name=Human"), {"move_high": "14"}, {"attribute_dice": "13D"}),
        (of_campaign("campaign_template", query="?name=Young Jedi"), {"credits": "77"}, {"move": "11"}),
        (of_campaign("campaign_skill", query="?name=medicine"), {"needs": "first aid 4D"}, {"attribute": "knowledge"}),
        (of_campaign("edit_power", "telekinesis"), {"secret": "on"}, {"summary": "Lifts."}),
        (of_campaign("edit_power", "emptiness"), {"roll-control-base": "Heroic"}, {"time_to_use": "A day"}),
    ],
)
def test_a_form_left_open_saves_only_what_was_edited_on_it(table, signed_in, address, first, second):
    editor = signed_in(table.player if address is opening else table.gm)  # a GM's save would accept the sheet
    url, name = address(table), next(iter(second))
    opened = form_with(name, editor.get(url))
    assert [editor.post(url, opened | edits).status_code for edits in (first, second)] == [302, 302]
    saved = form_with(name, editor.get(url))
    assert {name: saved[name][0] for name in first | second} == first | second


def test_a_field_that_both_edited_is_saved_only_once_the_other_change_has_been_told(table, signed_in):
    gm, url = signed_in(table.gm), reverse("correct", args=[(ana := table.character()).pk])
    opened = form_with("name", gm.get(url))
    gm.post(url, opened | {"name": "Ana Sol", "species": "Duros"})
    refused = gm.post(url, opened | {"name": "Anna"})
    assert "“Name” was changed to “Ana Sol”" in unescape(refused.text)
    assert fresh(ana).name == "Ana Sol"
    gm.post(url, form_with("name", refused))
    assert (fresh(ana).name, ana.species) == ("Anna", "Duros")


def test_lines_and_choices_that_both_edited_come_back_with_both_changes(table, signed_in):
    gm, craft = signed_in(table.gm), freighter(table)
    craft.edit({"notes": "Hyperdrive x2\nOwes 5,000\nSmells", "arcs": ["front", "back"]}, by=table.gm)
    opened = form_with("notes", gm.get(url := reverse("edit_ship", args=[craft.pk])))
    craft.edit({"notes": "Hyperdrive x2\nOwes 900\nSmells", "arcs": ["front"]}, by=table.player)
    edits = {"notes": "Hyperdrive x1\r\nOwes 5,000\r\nSmells", "arcs": ["front", "back", "left"]}
    refused = gm.post(url, opened | edits)
    assert (refused.status_code, fresh(craft).arcs) == (422, ["front"])
    gm.post(url, form_with("notes", refused))
    assert (fresh(craft).notes.splitlines(), craft.arcs) == (["Hyperdrive x1", "Smells", "Owes 900"], ["front", "left"])


@pytest.mark.parametrize("shown", ["", "{", "7", '{"name": null}'])
def test_a_form_that_doesnt_say_what_it_showed_is_still_answered(table, signed_in, shown):
    gm, url = signed_in(table.gm), ship(table)
    response = gm.post(url, form_with("name", gm.get(url)) | {"name": "Short Shot", "shown": shown})
    assert response.status_code == (422 if "name" in shown else 302)


def test_a_list_that_had_nothing_chosen_counts_as_untouched(table, signed_in):
    gm, url = signed_in(table.gm), of_campaign("edit_power", "telekinesis")(table)
    opened = form_with("summary", gm.get(url))
    added = {"effect-1-does": "knocks down", "effect-1-on": "the targets"}
    assert [gm.post(url, opened | edits).status_code for edits in (added, {"summary": "Lifts."})] == [302, 302]
    assert form_with("summary", gm.get(url))["effect-1-on"] == ["the targets"]


@pytest.mark.parametrize(("kind", "name"), [("species", "Wookiee"), ("template", "Young Jedi"), ("skill", "medicine")])
def test_a_row_that_is_saved_untouched_is_no_correction(table, signed_in, kind, name):
    gm, url = signed_in(table.gm), of_campaign(f"campaign_{kind}", query=f"?name={name}")(table)
    assert gm.post(url, form_with("shown", gm.get(url))).status_code == 302
    assert not table.campaign.events.filter(text__contains=name).exists()


def test_settings_that_are_saved_untouched_keep_the_campaigns_new_name(table, signed_in):
    gm, url = signed_in(table.gm), of_campaign("campaign_settings")(table)
    opened = form_with("name", gm.get(url))
    for edits in ({"name": "Core Worlds"}, {}):
        gm.post(url, opened | edits)
    assert fresh(table.campaign).name == "Core Worlds"


def test_an_edit_to_a_row_is_not_moved_to_the_row_that_has_taken_its_place(table, signed_in):
    gm, url = signed_in(table.gm), reverse("edit_power", args=[table.campaign.pk, "lightsaber-combat"])
    opened = form_with("summary", gm.get(url))
    assert gm.post(url, opened | {"effect-0-does": ""}).status_code == 302
    refused = gm.post(url, opened | {"effect-1-only_if": "it is raining"})
    assert "was changed to" in refused.text
    assert form_with("summary", refused)["effect-1-does"] == opened["effect-1-does"]


def test_an_ending_that_was_left_open_keeps_a_summary_written_meanwhile(table, signed_in):
    gm, running = signed_in(table.gm), table.calendar.start_adventure(by=table.gm)
    table.calendar.correct_adventure(running, by=table.gm, summary="They landed.")
    opened = form_with("summary", gm.get(url := reverse("end_adventure", args=[table.campaign.pk])))
    table.calendar.correct_adventure(running, by=table.gm, summary="They landed, and got away.")
    assert gm.post(url, opened).status_code == 302
    assert fresh(running).summary == "They landed, and got away."
