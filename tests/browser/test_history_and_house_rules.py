from django.urls import reverse
from playwright.sync_api import expect

from tests.cast import cp, pip


def test_a_gm_tries_a_rule_saves_it_and_the_player_agrees_to_the_new_price(visitor, table):
    ana = table.character(control="3D+1", cp=20)
    asked = table.ask(ana, pip("control"))
    gm = visitor(table.gm, phone=True)
    gm.goto(reverse("house_rules", args=[table.campaign.pk]))
    gm.get_by_label("Multiplier on a Force pip's price").fill("2")
    expect(gm.locator("#force_pip_multiplier")).to_contain_text("12 CP, 24 days alone")
    expect(gm.locator("#unsaved")).to_have_text("1 change not saved yet")
    gm.get_by_role("button", name="Save the rules").click()
    expect(gm.locator("#effects")).to_contain_text("asked at 6 CP, 12 days, and now comes to 12 CP, 24 days")

    player = visitor(table.player, phone=True)
    player.goto(ana.training_url)
    player.get_by_role("button", name="Ask again").click()
    expect(player.get_by_role("button", name="Ask again")).to_have_count(0)
    asked.approve(by=table.gm)
    assert cp(ana) == 8

    gm.get_by_text("Apply a preset").click()
    gm.get_by_role("button", name="REUP as written").click()
    expect(gm.get_by_text("This table plays")).to_contain_text("REUP as written")


def test_a_player_reads_the_history_and_looks_back_at_an_adventure(visitor, table):
    ana = table.character(control="3D+1", sense="1D", cp=20)
    table.adventure(took=3, downtime=7)
    table.approved(ana, pip("control", "Concentration"), table.teacher(ana))
    page = visitor(table.player, phone=True)
    page.goto(reverse("history", args=[ana.pk]))
    expect(page.get_by_role("img", name="Force skills from day 1 to day 11")).to_be_visible()
    expect(page.locator("#lineage")).to_contain_text("control 3D+1 → 3D+2, with Concentration")
    page.get_by_text("The figures as a table").click()
    expect(page.get_by_role("row").last.get_by_role("cell")).to_have_text(["1", "3D+2", "1D", "20", "17"])

    page.get_by_role("button", name="Show").click()
    expect(page.locator("#points dd").first).to_have_text("20")
    expect(page.locator("#since")).to_contain_text("3D+1 → 3D+2")
