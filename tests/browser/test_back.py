"""Back keeps what was typed, and shows nothing of an account that has signed out."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.steps import press, told, turn_to
from tests.cast import cp, fresh, rating
from tests.ships import freighter

RESTORE = "dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))"
NAME = "input[name=name]"


@pytest.fixture
def gm(visitor, table):
    """Chromium refills some forms itself, which Firefox and Safari don't do for a page that may not be stored."""
    page = visitor(table.gm)
    page.add_init_script(
        "addEventListener('load', () => [...document.forms].forEach((form) => (form.autocomplete = 'off')))"
    )
    page.goto(reverse("campaign_settings", args=[table.campaign.pk]))
    return page


def test_back_keeps_what_was_typed_and_the_form_still_counts_once(gm):
    key = gm.locator("main [name=once]").first.input_value()
    gm.locator(NAME).fill("Core Worlds")
    turn_to(gm, "your account")
    gm.wait_for_url("**/account/")
    gm.go_back()
    expect(gm.locator(NAME)).to_have_value("Core Worlds")
    expect(gm.locator("main [name=once]").first).to_have_value(key)


def test_a_page_that_the_browser_kept_is_fetched_again_with_what_was_typed(gm):
    gm.locator(NAME).fill("Core Worlds")
    with gm.expect_navigation():
        gm.evaluate(RESTORE)
    expect(gm.locator(NAME)).to_have_value("Core Worlds")
    gm.reload()
    expect(gm.locator(NAME)).to_have_value("Outer Rim")


def test_back_to_a_form_that_was_refused_keeps_what_was_typed(gm, table):
    gm.goto(reverse("erase_campaign", args=[table.campaign.pk]))
    (field := gm.locator("main input[type=text]")).fill("Outer Rum")
    with gm.expect_navigation():
        field.press("Enter")
    turn_to(gm, "your account")
    gm.wait_for_url("**/account/")
    gm.go_back()
    expect(field).to_have_value("Outer Rum")


@pytest.mark.parametrize("refusals", [1, 2])
def test_a_refused_form_keeps_only_what_was_typed_and_shows_the_rest_as_it_is_now(gm, table, refusals):
    ana = table.character(cp=5)
    gm.goto(address := reverse("correct", args=[ana.pk]))
    (skills := gm.locator("[name=technical_skills]")).fill("first aid 5D")
    for _ in range(refusals):  # for want of a reason
        with gm.expect_navigation():
            press(gm, "Save the sheet")
    turn_to(gm, "your account")
    gm.wait_for_url("**/account/")
    table.award({ana: 10})
    gm.goto(address)
    expect(skills).to_have_value("first aid 5D")
    expect(gm.locator("[name=cp]")).to_have_value("15")
    table.award({ana: 3})
    gm.locator("[name=reason]").fill("Missed")
    for _ in ("is told of the awards", "saves"):
        with gm.expect_navigation():
            press(gm, "Save the sheet")
    assert (cp(ana), rating(ana, "first aid")) == (18, "5D")


def test_after_signing_out_back_shows_nothing_and_nothing_typed_is_kept(gm):
    gm.locator(NAME).fill("The traitor is Oren")
    turn_to(gm, "your account")
    with gm.expect_navigation():
        press(gm, "Sign out")
    assert gm.evaluate("sessionStorage.length") == 0
    gm.evaluate("history.go(-2)")
    gm.wait_for_url("**/sign-in/?next=/campaigns/**")


def test_back_from_an_error_page_keeps_what_was_typed(gm):
    gm.locator(NAME).fill("Core Worlds")
    gm.context.clear_cookies(name="csrftoken")
    gm.locator(NAME).press("Enter")
    expect(gm.get_by_role("heading", name="That form has expired")).to_be_visible()
    gm.go_back()
    expect(gm.locator(NAME)).to_have_value("Core Worlds")


def test_back_keeps_changed_house_rules_and_what_is_said_of_them(gm, table):
    gm.goto(reverse("house_rules", args=[table.campaign.pk]))
    (multiplier := gm.get_by_label("Multiplier on a Force pip's price")).fill("2")
    turn_to(gm, "your account")
    gm.wait_for_url("**/account/")
    gm.go_back()
    expect(multiplier).to_have_value("2")
    expect(gm.locator("#unsaved")).to_have_text("1 change not saved yet")


def test_text_that_is_put_back_undoes_no_change_made_meanwhile(gm, table):
    ship = freighter(table)
    gm.goto(address := reverse("edit_ship", args=[ship.pk]))
    (notes := gm.locator("[name=notes]")).fill("Smells")
    turn_to(gm, "your account")
    gm.wait_for_url("**/account/")
    ship.edit({"notes": "Owes 900", "hull": 18}, by=table.player)
    gm.goto(address)
    expect(notes).to_have_value("Smells")
    press(gm, "Save")
    expect(notes).to_have_value("Smells\nOwes 900")
    press(gm, "Save")
    told(gm, "Saved")
    assert (fresh(ship).notes.splitlines(), ship.hull) == (["Smells", "Owes 900"], 18)


def test_saving_one_characters_stations_keeps_what_is_ticked_for_another(gm, table):
    ana, bo = (f"#seat-{table.character(name).pk}" for name in ("Ana", "Bo"))
    gm.goto(freighter(table).get_absolute_url())
    for seat, station in ((bo, "Gunner"), (ana, "Pilot")):
        gm.locator(seat).get_by_label(station).check()
    press(gm.locator(ana), "Go aboard")
    press(gm.locator(ana), "Leave")
    told(gm, "Ana is ashore")
    expect(gm.locator(bo).get_by_label("Gunner")).to_be_checked()
