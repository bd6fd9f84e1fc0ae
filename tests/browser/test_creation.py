from playwright.sync_api import expect

from characters.models import Character, Draft
from tests.cast import rating


def tap(page, *labels):
    for label in labels:
        page.get_by_role("button", name=label, exact=True).click()


def start(page, table, origin):
    page.goto(f"/campaigns/{table.campaign.pk}/characters/new/")
    page.locator(f'button[value="{origin}"]').last.click()


def test_a_jedi_from_a_species_survives_a_closed_tab_and_shows_the_gm_its_broken_limit(table, visitor):
    page = visitor(table.player, phone=True)
    start(page, table, "Zabrak")
    page.get_by_label("Name").fill("Maris")
    # All in one instant, so that each tap is made before the one before it is answered.
    page.get_by_role("button", name="+1D dexterity").evaluate("button => [1, 2, 3].forEach(() => button.click())")
    tap(page, "Make Force-sensitive", "Buy for 1D: sense", "+1 sense")
    expect(page.locator("#force-skills")).to_contain_text("1D+1")
    expect(page.get_by_role("button", name="+1 sense", exact=True)).to_be_focused()
    page.locator('button[value="power:1:Life Detection"]').click()
    page.get_by_label("Find any skill").fill("swoop")
    tap(page, "+1 swoop operation")
    expect(page.locator("#budgets")).to_be_in_viewport()
    page.get_by_label("Skill", exact=True).select_option("blaster")
    tap(page, "Add the specialization")
    expect(page.get_by_text("Name the specialization.")).to_be_visible()
    page.get_by_label("Specialization", exact=True).fill("Hold-out")
    tap(page, "Add the specialization")
    expect(page.locator("#specializations")).to_contain_text("5D+1")
    expect(page.get_by_label("Specialization", exact=True)).to_be_empty()

    page.goto(table.campaign.get_absolute_url())
    page.get_by_role("link", name="Go on with Maris").click()
    limit = "Dexterity is 4D+1; the Zabrak range is 1D+1 to 4D."
    expect(page.get_by_text(limit)).to_be_visible()
    tap(page, "Send to the GM")
    expect(page.get_by_role("heading", name="Waiting for the GM")).to_be_visible()

    gm = visitor(table.gm)
    gm.goto(page.url)
    expect(gm.get_by_text(limit)).to_be_visible()
    tap(gm, "Accept")
    expect(gm.get_by_text("Maris is in the campaign.")).to_be_visible()
    maris = Character.objects.get()
    assert (rating(maris, "swoop operation"), maris.sheet().powers) == ("1D+2", ["Life Detection"])
    assert not Draft.objects.exists()


def test_a_gm_adds_a_species_and_makes_a_creature_of_it_with_no_limits(table, visitor):
    page = visitor(table.gm)
    page.goto(f"/campaigns/{table.campaign.pk}/tables/")
    page.get_by_role("link", name="Add a species").click()
    page.get_by_label("Name").fill("Wampa")
    page.get_by_label("Strength, lowest").fill("6d")
    tap(page, "Save")
    expect(page.get_by_text("This can't be below the lowest.")).to_be_visible()
    page.get_by_label("Strength, highest").fill("7d")
    tap(page, "Save")
    expect(page.get_by_role("link", name="Wampa")).to_be_visible()

    start(page, table, "Wampa")
    page.get_by_label("A creature").check()
    page.get_by_label("Name").fill("Old One-Arm")
    tap(page, "+1D strength", "+1D strength")
    expect(page.get_by_text("No limits apply")).to_be_visible()
    tap(page, "Add to the campaign")
    expect(page.get_by_text("Old One-Arm is in the campaign.")).to_be_visible()
    assert rating(Character.objects.get(kind="creature"), "strength") == "8D"
