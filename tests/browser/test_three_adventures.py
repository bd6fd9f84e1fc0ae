"""A Smuggler and a Young Jedi, from their templates through three adventures."""

import re

from playwright.sync_api import expect

from characters.models import Character
from jedi.commands.check import report
from tests.browser.steps import add_teacher, approve, choose, fill, follow, press, told
from tests.cast import cp, rating


def create(page, campaign, template, name, *taps):
    page.goto(f"/campaigns/{campaign.pk}/characters/new/")
    press(page, re.compile(f"^{template}"))
    fill(page, Name=name)
    for tap in taps:
        page.get_by_role("button", name=re.compile(rf"^\s*{re.escape(tap)}\b")).first.click()
    press(page, "Send to the GM")
    expect(page.get_by_text(f"Made from the {template} template, within every limit.")).to_be_visible()


def play_adventure(gm, *, points, downtime):
    follow(gm, "Party")
    follow(gm, "Start an adventure")
    press(gm, "Start the adventure")
    follow(gm, "End the adventure")
    fill(gm, CP_for_everyone=points, Days_of_downtime=downtime)
    press(gm, "End the adventure")
    told(gm, "has ended")


def ask(page, link, price, *choices):
    follow(page, link)
    for choice in choices:
        choose(page, re.compile(f"^{choice}"))
    expect(page.locator("#price")).to_have_text(price)
    press(page, "Ask the GM")
    told(page, "Asked the GM")


def test_a_smuggler_and_a_young_jedi_grow_through_three_adventures(transactional_db, table, visitor, capsys):
    gm, smuggler, jedi = visitor(table.gm), visitor(table.player, phone=True), visitor(table.other, phone=True)
    create(smuggler, table.campaign, "Smuggler", "Dash", "+1D blaster", "+1D dodge", "+1D space transports")
    create(jedi, table.campaign, "Young Jedi", "Kira", "+1D control", "Concentration")
    for page in (smuggler, jedi):
        gm.goto(page.url)
        press(gm, "Accept")
    follow(gm, "Add a teacher")
    add_teacher(gm, "Master Oren", ["Life Detection", "Life Sense"], Control="5D", Sense="5D")
    dash, kira = Character.objects.get(name="Dash"), Character.objects.get(name="Kira")

    play_adventure(gm, points=10, downtime=10)
    smuggler.reload()
    with smuggler.expect_response("**/skills/used/**"):
        smuggler.get_by_label("Used blaster").check()
    ask(smuggler, "Raise blaster", "4 CP, no time")
    ask(smuggler, "Raise blaster", "4 CP, 8 days")
    jedi.reload()
    ask(jedi, "Raise sense", "1 CP, 1 day", "Life Detection")
    ask(jedi, "Raise sense", "1 CP, 1 day", "Life Sense")
    approve(gm, "Approve all")
    smuggler.reload()
    expect(smuggler.locator("#training")).to_contain_text("one pip between two adventures")
    assert (rating(dash, "blaster"), rating(kira, "sense")) == ("4D+2", "1D+2")

    play_adventure(gm, points=15, downtime=8)
    ask(smuggler, "Become so", "20 CP, no time")
    ask(jedi, "Raise Knowledge", "20 CP, 280 days")
    approve(gm, "Approve all")

    play_adventure(gm, points=6, downtime=272)
    jedi.reload()
    follow(jedi, "Change or cancel")
    gm.goto(jedi.url)
    fill(gm, **{"The player's total": 7, "The GM's total": 12})
    press(gm, "Enter the totals")
    told(gm, "Knowledge 2D → 2D+1")

    assert (rating(dash, "blaster"), dash.sheet().force_sensitive, cp(dash)) == ("5D", True, 8)
    assert (rating(kira, "knowledge"), cp(kira)) == ("2D+1", 14)
    assert kira.sheet().powers == ["Concentration", "Life Detection", "Life Sense"]
    assert report() == 0
    assert "mismatches: 0" in capsys.readouterr().out
