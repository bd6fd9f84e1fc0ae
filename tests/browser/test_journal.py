from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.steps import follow, press, told
from tests.cast import pip


def test_from_a_lesson_to_a_note_and_a_rank(table, visitor):
    ana = table.character(control="3D+1", cp=20)
    table.approved(ana, pip("control", "Concentration"), table.teacher(ana))
    table.downtime(3)
    player, gm = visitor(table.player, phone=True), visitor(table.gm)
    player.goto(reverse("training_home", args=[ana.pk]))
    follow(player, "lessons and milestones")
    follow(player, "Add note")
    player.get_by_label("Ana's note").fill("I held the stone.")
    press(player, "Save")
    told(player, "Saved in the journal")
    expect(player.locator(".records")).to_contain_text("I held the stone.")

    gm.goto(reverse("journal", args=[ana.pk]))
    follow(gm, "Confer a rank")
    gm.get_by_role("textbox", name="Rank").fill("Padawan")
    press(gm, "Confer it")
    expect(gm.locator(".records")).to_contain_text("A new rank: Padawan")
    player.goto(table.campaign.get_absolute_url())
    expect(player.locator(".party .rank")).to_have_text("Padawan")
