import re

import pytest
from playwright.sync_api import expect

from campaigns.models import Invitation
from characters.ledger.audit import audit
from characters.models import Character
from tests.browser.steps import (
    add_teacher,
    approve,
    choose,
    enter_sheet,
    fill,
    follow,
    grant_downtime,
    press,
    sign_up,
    told,
)
from tests.cast import cp, pip, rating


def test_from_an_empty_site_ana_learns_control_and_an_undo_puts_it_all_back(visitor):
    gm, player = visitor(), visitor(phone=True)
    sign_up(gm, Invitation.objects.for_first_host().get_absolute_url(), "gm")
    follow(gm, "Start a campaign")
    fill(gm, Campaign_name="Outer Rim")
    press(gm, "Start the campaign")
    follow(gm, "Invite players")
    press(gm, "Make a link")

    sign_up(player, gm.get_by_label("Players, until").input_value(), "player")
    follow(player, "Add my character")
    follow(player, re.compile("as it stands"))
    enter_sheet(player, "Ana", Character_Points=12, Dexterity_skills="blaster 4D+1, dodge 4D")
    press(player, "Send to the GM")
    told(player, "is with the GM")

    follow(gm, "Inbox")
    follow(gm, "Review")
    press(gm, "Accept")
    follow(gm, "Add a teacher")
    add_teacher(gm, "Master Oren", ["Concentration"], Control="6D")

    player.reload()
    follow(player, "Learn control")
    choose(player, "Concentration")
    expect(player.locator("#quote")).to_contain_text(re.compile("Control 1D and Concentration.*10 CP, 7 days", re.S))
    press(player, "Ask the GM")
    expect(player.get_by_text("2 after the queue")).to_be_visible()

    approve(gm)
    grant_downtime(gm, 4)
    player.reload()
    expect(player.locator("#cp")).to_have_text("2")
    expect(player.get_by_role("progressbar")).to_have_attribute("value", "4")
    grant_downtime(gm, 3)
    player.reload()
    expect(player.locator("#force")).to_contain_text(re.compile("control.*1D.*Concentration", re.S))
    follow(player, re.compile(r"Inbox \d+ new"))
    expect(player.locator("#news")).to_contain_text("Ana finished control 1D and Concentration with Master Oren.")

    follow(gm, "Ana")
    follow(gm, "Ledger")
    follow(gm, "Undo")
    expect(gm.get_by_text("These 4 are reversed together")).to_be_visible()
    press(gm, "Undo")
    told(gm, "Undone")
    follow(player, "Ana finished")
    expect(player.locator("#cp")).to_have_text("12")
    expect(player.locator("#days")).to_have_text("7")
    expect(player.locator("#force")).not_to_contain_text("Concentration")
    assert (Character.objects.get(name="Ana").sheet().force("control"), audit().mismatches) == (0, [])


@pytest.fixture
def ana(transactional_db, table):
    return table.character(control="3D+1", alter="1D", cp=20)


@pytest.fixture
def training_page(table, ana, visitor):
    table.teacher(ana)
    table.teacher(ana, name="Novice Pell", control="2D+2")
    table.teacher(ana, name="Knight Ryn", control="3D+1")
    page = visitor(table.player, phone=True)
    follow(page, "Ana")
    follow(page, "Raise control")
    return page


@pytest.mark.parametrize(("teacher", "points", "days"), [("Master Oren", 3, 3), ("Alone", 6, 12)])
def test_a_pip_taught_or_alone(table, ana, visitor, training_page, teacher, points, days):
    page, gm = training_page, visitor(table.gm)
    expect(page.locator(".ways")).to_have_text(re.compile("Taught.*3 CP, 3 days.*Alone.*6 CP, 12 days", re.S))
    if teacher == "Alone":
        choose(page, re.compile("^Alone"))
    expect(page.locator("#price")).to_have_text(f"{points} CP, {days} days")
    press(page, "Ask the GM")
    told(page, "Asked the GM")
    approve(gm)
    grant_downtime(gm, days - 1)
    assert rating(ana, "control") == "3D+1"
    grant_downtime(gm, 1)
    assert (rating(ana, "control"), cp(ana)) == ("3D+2", 20 - points)


@pytest.mark.parametrize(
    ("choice", "reason"),
    [
        ("Novice Pell", "Novice Pell has control 2D+2; a teacher needs at least 3D. Train alone (6 CP, 12 days)"),
        ("Knight Ryn", "Knight Ryn has control 3D+1; a teacher needs more than Ana's 3D+1."),
        ("Telekinesis", "Telekinesis uses alter, not control."),
        ("Remain Conscious", "Remain Conscious requires Control Pain."),
    ],
)
def test_what_does_not_qualify_is_shown_and_refused_with_the_reason(ana, training_page, choice, reason):
    page = training_page
    page.get_by_text("Why not the others?").click()
    choose(page, re.compile(f"^{choice}"))
    expect(page.locator("#quote")).to_contain_text(reason)
    press(page, "Ask the GM")
    expect(page.locator("p.error")).to_contain_text(reason)
    expect(page.get_by_role("radio", name=re.compile(f"^{choice}"))).to_be_checked()
    assert not ana.trainings.exists()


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
    follow(page, "Ana")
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
    follow(page, "Ledger")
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
    add_teacher(gm, "The Shard", students=["Ana"], Sense="5D")
    told(gm, "ready to teach")
    assert ana.apprenticeships.get().teacher.sheet().powers == ["Farseeing", "Life Detection", "Life Sense"]


def test_a_lone_player_needs_nobody(transactional_db, table, visitor):
    page = visitor(table.outsider, phone=True)
    follow(page, "Just my character")
    press(page, "Next")
    follow(page, re.compile("as it stands"))
    enter_sheet(page, "Ana")
    press(page, "Add to the campaign")
    fill(page, CP=11, Days=9)
    press(page, "Note it")
    follow(page, "Learn control")
    follow(page, "Add a teacher")
    add_teacher(page, "Master Oren", Control="5D")
    page.get_by_role("button", name="Train", exact=True).click()
    told(page, "Done: control 1D with Master Oren, for 10 CP, 7 days.")
    expect(page.locator("#cp")).to_have_text("1")
    expect(page.locator("#days")).to_have_text("2")
