"""What a keyboard and a screen reader keep, and are told, when part of a page is redrawn."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from play import fights

# What a screen reader would say: the words that arrive in a live region that was there already.
LISTEN = """
window.heard = [];
addEventListener("DOMContentLoaded", () => new MutationObserver((changes) => {
  const regions = changes
    .filter((change) => change.addedNodes.length)
    .map(({ target }) => target.closest("[role=status], [role=log], [aria-live]"))
    .filter((region) => region && region.ariaLive !== "off" && region.textContent.trim());
  for (const region of new Set(regions)) heard.push(region.textContent.replace(/\\s+/g, " ").trim());
}).observe(document.body, { subtree: true, childList: true }));
"""
FOCUS_IS_IN_SIGHT = """() => {
  const { left, top, width, height } = document.activeElement.getBoundingClientRect();
  return document.activeElement.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}"""


@pytest.fixture
def listening(visitor):
    def listening(user, route, subject):
        page = visitor(user, phone=True)
        page.add_init_script(LISTEN)
        page.goto(reverse(route, args=[subject.pk]))
        return page

    return listening


def button(page, name):
    return page.get_by_role("button", name=name).first


def hears(page, words):
    """These words and nothing else, once."""
    page.wait_for_function("() => heard.length")
    [said] = page.evaluate("heard.splice(0)")
    assert words in said
    return said


def test_a_roll_is_read_out_once_and_its_tray_is_the_next_stop(table, listening):
    page = listening(table.player, "sheet", table.character(cp=3, fp=2, skills={"dodge": "4D", "security": "4D"}))
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the page")).to_be_focused()

    die = button(page, "Roll security")
    die.evaluate("die => scrollBy(0, die.getBoundingClientRect().bottom - innerHeight + 170)")  # where the tray will be
    die.press("Enter")
    said = hears(page, "Security 4D")
    assert [label for label in page.locator("#tray button").all_inner_texts() if label in said] == []
    expect(die).to_be_focused()
    page.wait_for_function(FOCUS_IS_IN_SIGHT)
    page.keyboard.press("Tab")
    expect(page.locator("#tray :focus")).to_be_visible()
    button(page.locator("#tray"), "Take back").press("Enter")
    hears(page, "Taken back")
    expect(page.locator("#result")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#tray > .panel")).to_have_count(0)
    expect(die).to_be_focused()

    spend = button(page, "Spend FP")
    spend.press("Enter")
    hears(page, "Spent a Force Point")
    page.keyboard.press("Enter")  # at once, on the button that has just been redrawn
    assert hears(page, "a round has only one") == page.locator(".toast > span").inner_text()
    button(page, "Dismiss").press("Enter")
    expect(spend).to_be_focused()
    die.press("Tab")
    expect(page.locator("#tray :focus")).to_have_count(0)  # the result there is not this die's


def test_a_redraw_keeps_what_was_typed_and_a_form_leads_to_its_faults_and_its_news(table, listening):
    table.character("Ana"), table.character("Bo")
    fights.start(table.campaign, by=table.gm)
    page = listening(table.gm, "screen", table.campaign)
    page.get_by_text("Deal a hit").press("Enter")
    page.get_by_label("Damage", exact=True).fill("12")
    button(page, "One action more").press("Enter")
    expect(page.locator("#chosen .stepper")).to_contain_text("2 actions")
    expect(page.locator("#more-actions")).to_be_focused()
    expect(page.get_by_label("Damage", exact=True)).to_have_value("12")
    expect(page.locator("#chosen details[open]")).to_contain_text("Deal a hit")

    pool = page.locator("#free-roll [name=pool]")
    pool.fill("many")
    page.locator("#roll-freely").press("Enter")
    expect(pool).to_be_focused()
    expect(pool).to_have_attribute("aria-invalid", "true")

    page.goto(reverse("new_teacher", args=[table.campaign.pk]))
    page.get_by_label("Find a power").fill("telekine")
    hears(page, "2 found")

    fights.end(table.campaign, by=table.gm)
    page.goto(reverse("downtime", args=[table.campaign.pk]))
    page.get_by_label("Days of downtime").fill("3")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    hears(page, "It is now day")


def test_a_saved_passage_says_so(table, listening):
    page = listening(table.player, "story", table.character())
    for link, label in (("Add Background", "Background"), ("Rename", "Name")):
        page.get_by_role("link", name=link).press("Enter")
        page.get_by_role("textbox", name=label).fill("Vos")
        button(page, "Save").press("Enter")
        assert hears(page, "Saved") == "Saved."


def test_a_refused_form_with_no_field_at_fault_opens_at_its_reason(visitor):
    page = visitor()
    page.goto("/sign-in/")
    page.get_by_label("Name").fill("nobody")
    page.get_by_label("Password").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_focused()
