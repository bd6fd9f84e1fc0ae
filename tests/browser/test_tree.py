import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.steps import fill, follow, press, told
from tests.characters.own_powers import add_power


@pytest.fixture
def ana(table):
    ana = table.character(control="2D", sense="2D", powers=["Life Detection"], cp=20)
    table.teacher(ana)
    return ana


def box(page, name):
    return page.locator("#chart").get_by_role("link", name=re.compile(f"^{name},"))


def test_the_keyboard_follows_a_chain_and_goes_on_to_train(table, ana, visitor):
    page = visitor(table.player)
    page.goto(reverse("character_tree", args=[ana.pk]))
    box(page, "Force Harmony").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#chosen")).to_contain_text("Builds on 4 powers: 1 known")
    expect(page.locator(".tree-box.before")).to_have_count(5)
    expect(page.locator("#chart [tabindex='0']")).to_be_focused()
    for name in ("Projective Telepathy", "Receptive Telepathy", "Life Sense"):
        page.keyboard.press("ArrowLeft")
        expect(box(page, name)).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(box(page, "Life Sense")).not_to_be_focused()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("#chosen .standing")).to_have_text("Could learn now")
    expect(page.locator("#chart [tabindex='0']")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#chosen :focus")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".tree-box.before")).to_have_count(0)
    expect(box(page, "Life Sense")).to_be_focused()

    page.locator("#chosen").get_by_role("link", name="Life Sense").click()
    follow(page.locator("#chosen"), "Train")
    expect(page.get_by_role("radio", name=re.compile("^Life Sense"))).to_be_checked()


def test_on_a_phone_the_chosen_power_shows_above_its_panel(table, ana, visitor, live_server):
    page = visitor(table.player, phone=True)
    page.goto(reverse("character_tree", args=[ana.pk]))
    page.get_by_label("Go to a power").select_option("Translation")
    expect(page).to_have_url(re.compile("power=translation"))
    expect(box(page, "Translation")).to_be_in_viewport(ratio=0.9)
    chosen = box(page, "Translation").bounding_box()
    assert chosen["y"] + chosen["height"] <= page.locator("#chosen").bounding_box()["y"]


def test_the_tree_works_without_javascript(new_context, live_server):
    page = new_context(java_script_enabled=False).new_page()
    page.goto(f"{live_server.url}/powers/tree/")
    box(page, "Farseeing").click()
    expect(page.locator("#chosen")).to_contain_text("Builds on 2 powers")


def test_a_gm_adds_a_secret_power_mends_a_loop_and_reveals_it(table, visitor):
    add_power(table, "Ember", secret=True)
    gm, player = visitor(table.gm, phone=True), visitor(table.player)
    gm.goto(reverse("campaign_powers", args=[table.campaign.pk]))
    follow(gm, "Add a power")
    fill(gm, Name="Quench", Summary="Put out fires.")
    for label in ("Uses alter", "Ember"):
        gm.get_by_label(label).check()
    press(gm, "Add the power")
    told(gm, "Quench is added")
    player.goto(reverse("campaign_tree", args=[table.campaign.pk]))
    expect(box(player, "Quench")).to_have_count(0)

    follow(gm, "Ember")
    follow(gm, "Edit")
    gm.get_by_label("Quench").check()
    press(gm, "Save the power")
    expect(gm.get_by_text("Ember → Quench → Ember")).to_be_in_viewport()
    follow(gm, "Ember")
    press(gm, "Reveal")
    told(gm, "Players can see Ember")
    player.reload()
    expect(box(player, "Quench")).to_have_count(1)
