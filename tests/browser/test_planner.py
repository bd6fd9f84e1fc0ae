from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.steps import fill, follow, press, told, turn_to


def test_a_player_plans_pins_and_sends_and_the_gm_finds_a_hook(table, visitor):
    ana = table.character(cp=11)
    table.teacher(ana)
    page = visitor(table.player, phone=True)
    page.goto(ana.get_absolute_url())
    turn_to(page, "Plan")
    page.get_by_role("checkbox", name="Life Web").check()
    expect(page.locator("#plan-cp")).to_have_text("13")

    press(page, "Pin this plan")
    told(page, "Pinned to the sheet: Life Web")
    turn_to(page, "Train")
    press(page, "Ask the GM for 2 steps (11 CP)")
    told(page, "Sent 2 steps for approval")
    expect(page.locator("#pinned-plan")).to_contain_text("0 of 5 steps done, and 3 more queued")

    follow(page, "The whole plan")
    page.get_by_role("checkbox", name="Farseeing").check()
    press(page, "Pin instead")
    told(page, "Farseeing and Life Web")
    gm = visitor(table.gm)
    gm.goto(reverse("teachers", args=[table.campaign.pk]))
    expect(gm.locator("#quest-hooks")).to_contain_text("Find a teacher who knows Farseeing.")


def test_a_stranger_uses_the_calculator_and_can_share_its_address(visitor):
    page = visitor(phone=True)
    page.goto(reverse("plan_calculator"))
    follow(page, "Force Harmony")
    expect(page.locator("#plan-cp")).to_have_text("32")
    page.get_by_text("The student, teachers and rules").click()
    fill(page.get_by_role("group", name="The student", exact=True), Sense="lots")
    expect(page.locator("#plan")).to_contain_text("The student, sense: “lots” is not a dice code")
    fill(page.get_by_role("group", name="The student", exact=True), Sense="1D")
    expect(page.locator("#plan-cp")).to_have_text("23")
    page.reload()
    expect(page.locator("#plan-cp")).to_have_text("23")
