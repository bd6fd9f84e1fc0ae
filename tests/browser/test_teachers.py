from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.steps import follow, press, told


def test_from_a_search_to_a_first_lesson(table, visitor):
    ana = table.character(control="3D+1", cp=20)
    player, gm = visitor(table.player, phone=True), visitor(table.gm)
    player.goto(reverse("seek_teacher", args=[ana.pk]))
    player.get_by_label("What are you looking for?").fill("Someone patient")
    press(player, "Send to the GM")
    told(player, "The GM will answer")

    table.teacher()
    gm.goto(reverse("inbox", args=[table.campaign.pk]))
    follow(gm, "Answer")
    gm.get_by_role("radio", name="Master Oren").check()
    press(gm, "Introduce them")
    told(gm, "Ana has found Master Oren")

    player.goto(reverse("inbox", args=[table.campaign.pk]))
    follow(player, "has led to Master Oren")
    player.get_by_role("link", name="Ask").filter(has_text="Concentration").click()
    expect(player.locator("#quote")).to_contain_text("3 CP")
    press(player, "Ask the GM")
    told(player, "Concentration with Master Oren")
