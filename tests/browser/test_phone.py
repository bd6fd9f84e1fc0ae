"""A phone at the table: nothing moves under a thumb, nothing covers a button, and nothing typed is lost."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from characters.models import Entry
from d6.wounds import Harm
from play import fights
from play.moves import wounds
from tests.browser.live import opened
from tests.browser.steps import fill, follow, press, told, turn_to

# As in WebKit. The CSP allows no inline style, but a script may make a stylesheet.
NO_SCROLL_ANCHORING = """() => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { overflow-anchor: none }");
  document.adoptedStyleSheets = [sheet];
}"""
NO_BEFOREUNLOAD = "addEventListener('beforeunload', (event) => event.stopImmediatePropagation(), true)"  # as on iOS
SKILLS = dict.fromkeys(("blaster", "dodge", "melee combat", "bargain", "con", "persuasion", "search", "sneak"), "4D")
WISH = "What are you looking for?"


@pytest.fixture
def site(real_server):
    return real_server


@pytest.mark.parametrize("scrolled", [0, 200])
def test_neither_a_fight_nor_a_wound_moves_what_is_under_a_thumb(visitor, table, scrolled):
    ana = table.character(skills=SKILLS, control="3D", alter="3D", powers=["Concentration", "Telekinesis"])
    page = opened(visitor(table.player, phone=True), "sheet", ana)
    page.evaluate(NO_SCROLL_ANCHORING)
    page.evaluate("by => scrollBy(0, by)", scrolled)
    assert page.evaluate("scrollY") == scrolled
    search = page.get_by_role("button", name="Roll search")
    expect(search).to_be_in_viewport()
    place = pytest.approx(search.bounding_box(), abs=1)

    fights.start(table.campaign, by=table.gm)
    expect(page.locator("#at-table")).to_contain_text("Fight: round 1")
    told(page, "A fight has begun. Roll initiative")
    assert search.bounding_box() == place
    wounds.mark_harm(ana, Harm.WOUNDED, by=table.gm)
    expect(page.locator("#injury")).to_have_text("wounded")
    expect(page.locator("#injury")).to_be_in_viewport()
    assert search.bounding_box() == place

    page.reload()
    assert page.locator("#combat").bounding_box()["y"] < page.locator("#skills").bounding_box()["y"]


def test_the_tray_is_live_and_an_error_leaves_its_buttons_clear(visitor, table):
    ana = table.character(skills=SKILLS, cp=2, fp=1)
    page = opened(visitor(table.player, phone=True), "sheet", ana)
    tray = page.locator("#tray")
    press(page, "Roll blaster")
    press(tray, "+1 CP")
    expect(page.locator("#cp")).to_have_text("1")
    press(page, "Spend FP")
    told(page, "can't be spent in a round with Character Points")
    error = page.locator(".toast").bounding_box()
    assert error["y"] + error["height"] <= tray.bounding_box()["y"]

    expect(another_die := tray.get_by_role("button", name="+1 CP")).to_be_in_viewport(ratio=1)
    Entry.objects.adjust(ana, {"cp": -1}, by=table.gm, reason="Miscounted")
    expect(another_die).to_have_count(0)
    expect(tray).to_contain_text("Blaster 4D")


def test_a_form_sent_with_no_network_keeps_its_page_and_goes_once_there_is_one(visitor, table):
    page = opened(visitor(table.player, phone=True), "seek_teacher", table.character())
    page.get_by_label(WISH).fill("Someone patient")
    page.context.set_offline(True)
    press(page, "Send to the GM")
    told(page, "can't be reached")
    expect(page.get_by_label(WISH)).to_have_value("Someone patient")
    page.context.set_offline(False)
    press(page, "Send to the GM")
    told(page, "The GM will answer")


def test_unsent_text_is_there_when_its_page_is_next_opened(visitor, table):
    ana = table.character()
    page = visitor(table.player, phone=True)
    page.add_init_script(NO_BEFOREUNLOAD)
    page.goto(reverse("seek_teacher", args=[ana.pk]))
    page.get_by_label(WISH).fill("Someone patient")
    turn_to(page, "Story")
    follow(page, "Add Background")
    fill(page, Background="Raised by pirates.")
    turn_to(page, "Train")
    follow(page, "Seek a teacher")
    expect(page.get_by_label(WISH)).to_have_value("Someone patient")
    turn_to(page, "Story")
    expect(page.get_by_role("textbox", name="Background")).to_have_value("Raised by pirates.")
    press(page, "Save")
    expect(page.locator("div#passage-background")).to_contain_text("Raised by pirates.")
