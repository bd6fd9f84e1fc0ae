"""The ways of training that a season doesn't pass through."""

import re

import pytest
from playwright.sync_api import expect

from d6.stats import ATTRIBUTES
from tests.browser.steps import fill, follow, press, told, turn_to
from tests.cast import cp, pip, rating


def choose(page, name):
    """Tick a choice on the training page, and wait for the quote to follow."""
    with page.expect_response(re.compile("/train/")):
        page.get_by_role("radio", name=re.compile(f"^{name}")).check()


def add_teacher(page, name, **skills):
    fill(page, Name=name, **skills)
    press(page, "Add the teacher")


@pytest.fixture
def ana(transactional_db, table):
    return table.character(control="3D+1", alter="1D", cp=20)


@pytest.fixture
def training_page(table, ana, visitor):
    table.teacher(ana)
    table.teacher(ana, name="Novice Pell", control="2D+2")
    table.teacher(ana, name="Knight Ryn", control="3D+1")
    page = visitor(table.player, phone=True)
    page.goto(ana.training_url)
    follow(page, "Raise control")
    return page


REFUSALS = {
    "Telekinesis": "Telekinesis uses alter, not control.",
    "Remain Conscious": "Remain Conscious requires Control Pain.",
    "Knight Ryn": "Knight Ryn has control 3D+1; a teacher needs more than Ana's 3D+1.",
    "Novice Pell": "Novice Pell has control 2D+2; a teacher needs at least 3D. Train alone (6 CP, 12 days)",
}


def test_what_does_not_qualify_is_refused_with_the_reason_and_the_way_out_works(ana, training_page):
    page = training_page
    expect(page.locator("#teachers")).to_have_text(re.compile("Master Oren.*3 CP, 3 days.*Alone.*6 CP, 12 days", re.S))
    for choice, title in [("sense", "Learn sense"), ("just a power", "Learn a power"), ("control", "Train control")]:
        choose(page, choice)
        expect(page.locator("h1")).to_have_text(title)
    page.get_by_text("Why not the others?").click()
    for choice, reason in REFUSALS.items():
        choose(page, choice)
        expect(page.locator("#quote")).to_contain_text(reason)
    press(page, "Ask the GM")
    expect(page.locator("p.error")).to_contain_text(REFUSALS["Novice Pell"])
    expect(page.get_by_role("radio", name="Novice Pell")).to_be_checked()
    assert not ana.trainings.exists()

    choose(page, "Alone")
    expect(page.locator("#price")).to_have_text("6 CP, 12 days")
    press(page, "Ask the GM")
    told(page, "Asked the GM for control 3D+1 → 3D+2.")


def test_the_quote_follows_a_rush_and_survives_a_lost_connection_and_an_expired_sign_in(training_page):
    page = training_page
    fill(page, **{"Rush (CP)": 2})
    expect(page.locator("#price")).to_have_text("5 CP, 1 day")
    fill(page, **{"Rush (CP)": -1})
    expect(page.locator("#rush-notes")).to_contain_text("can't be negative")
    page.context.set_offline(True)
    fill(page, **{"Rush (CP)": 1})
    told(page, "can't be reached")
    page.context.set_offline(False)
    page.context.clear_cookies()
    fill(page, **{"Rush (CP)": 2})
    told(page, "You are signed out")
    expect(page.get_by_label("Rush (CP)")).to_have_value("2")


def test_a_player_pauses_logs_days_and_rushes_the_rest(table, ana, visitor):
    table.approved(ana, pip("control"))
    page = visitor(table.player, phone=True)
    page.goto(ana.training_url)
    press(page, "Pause")
    told(page, "Paused")
    table.downtime(6)
    follow(page, "Log days")
    fill(page, Days=5, Journal_note="Lifted stones in the rain.")
    press(page, "Log the days")
    follow(page, "Log days")
    fill(page, Extra_CP=6)
    press(page, "Rush it")
    press(page, "Resume")
    turn_to(page, "Ledger")
    expect(page.get_by_text("Lifted stones in the rain.")).to_be_visible()
    assert (rating(ana, "control"), cp(ana)) == ("3D+2", 8)


def test_picking_a_teachers_power_offers_its_prerequisites(table, ana, visitor):
    gm = visitor(table.gm)
    gm.goto(f"/campaigns/{table.campaign.pk}/teachers/new/")
    gm.get_by_role("searchbox").fill("farsee")
    gm.get_by_role("checkbox", name="Farseeing").check()
    expect(gm.locator("#offer")).to_contain_text("These build on Life Detection and Life Sense.")
    press(gm, "Tick the prerequisites too")
    expect(gm.locator("#offer")).to_contain_text("3 powers ticked")
    gm.get_by_label("A holocron").check()
    gm.get_by_role("checkbox", name="Ana", exact=True).check()
    add_teacher(gm, "The Shard", Sense="5D")
    told(gm, "ready to teach")
    assert ana.apprenticeships.get().teacher.sheet().powers == ["Farseeing", "Life Detection", "Life Sense"]


def test_a_lone_player_needs_nobody(transactional_db, table, visitor):
    page = visitor(table.outsider, phone=True)
    page.goto("/")
    follow(page, "Just my character")
    press(page, "Next")
    follow(page, re.compile("as it stands"))
    fill(page, Name="Ana", **{attribute.title(): "3D" for attribute in ATTRIBUTES})
    page.get_by_label("Force-sensitive").check()
    press(page, "Add to the campaign")
    turn_to(page, "Train")
    fill(page, CP=11, Days=9)
    press(page, "Note it")
    follow(page, "Learn control")
    follow(page, "Add a teacher")
    add_teacher(page, "Master Oren", Control="5D")
    page.get_by_role("button", name="Train", exact=True).click()
    told(page, "Done: control 1D with Master Oren, for 10 CP, 7 days.")
    expect(page.locator("#cp")).to_have_text("1")
    expect(page.locator("#days")).to_have_text("2")
