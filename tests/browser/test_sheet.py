import re

import pytest
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from characters.sheet.pictures import MOST_BYTES
from powers.catalogue import built_in
from tests.browser.steps import fill, follow, press, told, turn_to
from tests.cast import fresh


@pytest.fixture
def ana(live_server, table):
    return table.character(control="2D", skills={"dodge": "4D", "first aid": "5D", "medicine": "1D"}, cp=9, credits=900)


def test_on_a_phone_any_part_of_a_masters_sheet_is_a_tap_away(live_server, visitor, table):
    powers = list(built_in())[:20]
    master = table.character(control="7D", sense="7D", alter="7D", skills={"dodge": "4D"}, powers=powers)
    page = visitor(table.player, phone=True)
    page.goto(master.get_absolute_url())
    expect(page.get_by_role("button", name="Roll dodge").first).to_be_in_viewport()
    for label, part in [("Train", "#suggestions"), ("Force", "#known-powers")]:
        page.locator("footer").scroll_into_view_if_needed()
        expect(tab := page.locator("#tabs").get_by_role("link", name=label)).to_be_in_viewport()
        tab_address = tab.get_attribute("href")
        tab.click()
        page.wait_for_url(tab_address)
        expect(page.locator(part)).to_be_in_viewport()
    page.get_by_label("Find a known power").fill(powers[-1])
    expect(page.locator("#known-powers > li:visible")).to_have_text([re.compile(powers[-1])])

    press(page, "More")
    follow(page, "Power tree")
    press(page, "More")
    expect(page.get_by_role("link", name="Power tree")).to_have_attribute("aria-current", "true")


def test_a_player_buys_gear_then_finds_ticks_and_raises_an_untrained_skill(visitor, table, ana):
    page = visitor(table.player, phone=True)
    page.goto(ana.get_absolute_url())
    turn_to(page, "Gear")
    follow(page, "Add armor")
    page.get_by_label("Find in the table").fill("vest")
    follow(page, "Blast Vest")
    page.get_by_label("Pay for it now").check()
    press(page, "Add")
    told(page, "Bought Blast Vest")
    fill(page, Amount=50, What_for="Docking fee")
    press(page, "Spend")
    expect(page.locator("#credits")).to_have_text("550")

    press(page, "Take off")
    expect(page.locator("#armor")).to_contain_text("not worn")
    turn_to(page, "Train")
    follow(page, "Other skills")
    page.get_by_label("Find a skill").fill("sneak")
    with page.expect_response("**/skills/used/**"):
        page.get_by_label("Used sneak").check()
    follow(page, "Raise sneak")
    expect(page.locator("#quote")).to_contain_text("no time")


def test_a_tick_that_was_not_saved_is_taken_back(visitor, table, ana):
    page = visitor(table.player)
    page.goto(ana.training_url)
    page.context.set_offline(True)
    page.get_by_label("Used dodge").click()
    told(page, "can't be reached")
    expect(page.get_by_label("Used dodge")).not_to_be_checked()


def test_two_people_write_one_passage_and_neither_text_is_lost(visitor, table, ana):
    player, gm = visitor(table.player, phone=True), visitor(table.gm)
    for page, text in ((player, "Raised by pirates."), (gm, "Born on Corellia.")):
        page.goto(reverse("story", args=[ana.pk]))
        follow(page, "Add Background")
        fill(page, Background=text)
    press(gm, "Save")
    expect(gm.get_by_role("link", name="Edit Background")).to_be_focused()
    press(player, "Save")
    expect(player.get_by_role("alert")).to_contain_text("Born on Corellia.")
    press(player, "Keep both")
    expect(player.locator("div#passage-background")).to_contain_text("Born on Corellia. Raised by pirates.")

    follow(player, "Rename")
    fill(player, Name="Ana Vos")
    player.keyboard.press("Enter")
    expect(player.get_by_role("heading", level=1)).to_have_text("Ana Vos")
    assert fresh(ana).name == "Ana Vos"


def test_a_portrait_is_uploaded_and_a_huge_file_is_stopped_before_it_is_sent(visitor, table, ana, tmp_path):
    page = visitor(table.player)
    page.goto(reverse("story", args=[ana.pk]))
    with (tmp_path / "huge.jpg").open("wb") as huge:
        huge.truncate(MOST_BYTES + 1)
    picture = page.get_by_label("Picture")
    picture.set_input_files(tmp_path / "huge.jpg")
    assert "limit of 25 MB" in picture.evaluate("input => input.validationMessage")

    Image.new("RGB", (1500, 2000), "teal").save(tmp_path / "ana.jpg")
    picture.set_input_files(tmp_path / "ana.jpg")
    press(page, "Upload")
    expect(page.get_by_alt_text("Portrait of Ana")).to_have_js_property("naturalHeight", 640)
