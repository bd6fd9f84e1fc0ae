"""The two examples of Mettle's author, played through the pages."""

import re

import pytest
from playwright.sync_api import expect

from campaigns.models import Campaign, Role, User
from characters.audit import audit
from mettle.models import roll
from tests.browser.live import opened
from tests.browser.steps import approve, fill, follow, press, told, turn_to
from tests.cast import PASSWORD
from tests.d6.loaded_dice import Loaded
from tests.mettle.cast import MELEE, MettleTable


@pytest.fixture
def site(real_server):
    return real_server


@pytest.fixture
def table(transactional_db):
    yield MettleTable()
    assert audit().mismatches == []


@pytest.fixture
def throws(monkeypatch):
    return lambda *faces: monkeypatch.setattr(roll.DICE, "randint", Loaded(*faces).randint)


def spend(player, gm, step):
    follow(player, "Spend XP")
    press(player, step)
    told(player, "is with the GM")
    approve(gm)
    turn_to(player, "Sheet")


def tap(page, name):
    page.get_by_role("button", name=name).click()
    return page.locator("#tray")


def test_bill_has_subterfuge_learns_traps_from_a_teacher_and_tests_with_that_alone(visitor, throws):
    users = [User.objects.create_user(name, password=PASSWORD) for name in ("gm", "player")]
    gm, bill = visitor(users[0]), visitor(users[1], phone=True)
    gm.goto("/")
    follow(gm, "Start a campaign")
    fill(gm, Campaign_name="The Maze")
    gm.get_by_label("Mettle").check()
    expect(gm.get_by_text("House rules to start from")).to_be_hidden()
    press(gm, "Start the campaign")
    expect(gm.get_by_role("heading", name="To begin")).to_be_visible()
    campaign = Campaign.objects.get()
    campaign.members.create(user=users[1], role=Role.PLAYER)

    bill.goto(campaign.get_absolute_url())
    follow(bill, "Add my character")
    fill(bill, **{"Name": "Bill", "Dexterity (DX)": 11, "Intelligence (IQ)": 9})
    bill.get_by_label("Subterfuge", exact=True).select_option("+3")
    expect(bill.locator("#left dd")).to_have_text(["0 left", "1 left"])
    press(bill, "Send to the GM")
    expect(bill.get_by_role("alert")).to_contain_text("Spend 1 more")
    bill.get_by_label("Melee", exact=True).select_option("+1")
    press(bill, "Send to the GM")
    told(bill, "is with the GM")

    turn_to(gm, "Inbox")
    follow(gm, "Review")
    press(gm, "Accept")
    expect(bill.get_by_role("link", name="Spend XP")).to_be_visible()  # with no reload
    turn_to(gm, "Party")
    follow(gm, "Award XP")
    fill(gm, XP_for_everyone=1)
    press(gm, "Award")
    expect(bill.locator("#experience")).to_contain_text("1 XP")
    follow(bill, "Spend XP")
    expect(bill.get_by_text("needs a willing teacher")).to_be_visible()
    bill.go_back()

    turn_to(gm, "Teachers")
    follow(gm, "Add a teacher")
    fill(gm, Name="Old Marta")
    gm.get_by_label("Bill").check()
    gm.get_by_label("Skill", exact=True).first.fill("Traps")
    gm.get_by_label("Narrows").first.select_option("Subterfuge")
    press(gm, "Add to the campaign")
    told(gm, "is in the campaign")
    spend(bill, gm, re.compile(r"Learn \+1.*Traps"))

    opened(gm, "screen", campaign)
    expect(bill.get_by_text("not for Traps")).to_be_visible()
    throws(4, 4)
    traps = tap(bill, "DX 12, 4 in 6: test Dexterity with Traps +1")
    expect(traps).to_contain_text(re.compile(r"passes\s+4 × 3 against 12"))
    subterfuge = tap(bill, "DX 14, 3 in 6: test Dexterity with Subterfuge +3")
    expect(subterfuge).to_contain_text(re.compile(r"fails\s+4 × 4 against 14"))
    expect(gm.locator("#log li")).to_contain_text(["Subterfuge +3 fails", "Traps +1 passes"])


def test_ted_learns_traps_first_and_subterfuge_later_with_no_teacher(visitor, table, throws):
    character = table.character("Ted", {MELEE: 4}, xp=2)
    teacher = table.teacher(character)
    gm, ted = visitor(table.gm), visitor(table.player, phone=True)
    gm.goto(table.campaign.get_absolute_url())
    ted.goto(character.get_absolute_url())
    spend(ted, gm, re.compile(r"Learn \+1.*Traps"))
    teacher.retire(by=table.gm)
    spend(ted, gm, re.compile(r"\+1.*Subterfuge"))

    throws(3, 3)
    expect(tap(ted, "IQ 9, 3 in 6: test Intelligence with Traps +1")).to_contain_text("passes")
    expect(tap(ted, "IQ 9, 2 in 6: test Intelligence with Subterfuge +1")).to_contain_text("fails")
    turn_to(ted, "Ledger")
    expect(ted.locator(".entries > li")).to_contain_text(["Learned Subterfuge +1", "Learned Traps +1 from Old Marta"])


def test_mettle_has_the_same_frame(visitor, table):
    bill = table.character()
    page = opened(visitor(table.player, phone=True), "sheet", bill)
    expect(page.locator("#tabs > :is(a, button)")).to_have_text(["Sheet", "Train", "Table", "Party", "More"])
    table.award({bill: 2})
    expect(page.locator("#status")).to_contain_text(re.compile(r"Bill\s+XP\s*2"))
    page.locator("footer").scroll_into_view_if_needed()
    for bar in ("#status", "#tabs"):
        expect(page.locator(bar)).to_be_in_viewport(ratio=1)
    turn_to(page, "Train")
    expect(page.locator("#tabs [aria-current]")).to_have_text("Train")


def test_a_contest_shows_its_odds_as_it_is_set_up_and_keeps_its_sides_for_another(visitor, table, throws):
    table.character()
    gm = opened(visitor(table.gm), "screen", table.campaign)
    press(gm, "Add the example octoid")
    turn_to(gm, "Screen")
    expect(gm.locator("#chance")).to_contain_text("Bill wins: exactly 1 in 2")
    gm.get_by_label("Talent or Skill").last.select_option("Latching on +3")
    expect(gm.locator("#chance")).to_contain_text("exactly 5 in 18")
    throws(6, 1, 1, 6)
    expect(tap(gm, "Roll the contest")).to_contain_text("won by Bill")
    expect(tap(gm, "Roll in secret")).to_contain_text(re.compile(r"won by Octoid.*secret.*Latching on \+3", re.S))
    expect(gm.locator("#log li")).to_have_count(2)
