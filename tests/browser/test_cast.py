from playwright.sync_api import expect

from campaigns.models import Campaign
from characters.models import Character, Currency
from play import fights
from tests.browser.steps import follow, press, told
from tests.cast import rating


def search(page, campaign, words):
    page.goto(f"/campaigns/{campaign.pk}/cast/")
    page.get_by_role("searchbox").fill(words)
    page.wait_for_url(f"**/cast/?q={words}")


def test_from_an_empty_campaign_to_a_fight_and_a_first_lesson_with_nothing_typed_but_names(table, visitor):
    campaign = Campaign.objects.get()
    player, gm = visitor(table.player, phone=True), visitor(table.gm)
    player.goto(f"/campaigns/{campaign.pk}/characters/new/")
    press(player, "Young Jedi")
    player.get_by_label("Name").fill("Dara")
    press(player, "Send to the GM")
    expect(player.get_by_role("heading", name="Waiting for the GM")).to_be_visible()
    gm.goto(player.url)
    press(gm, "Accept")
    told(gm, "Dara is in the campaign.")
    dara = Character.objects.get()

    search(gm, campaign, "stormtroopers")
    gm.get_by_label("How many").select_option("3")
    press(gm, "Fight : Stormtrooper")
    expect(gm.locator("#fight")).to_contain_text("3 unhurt")
    press(gm, "Roll initiative")
    expect(gm.locator("#fight")).to_contain_text("to act")
    player.goto(dara.get_absolute_url())
    press(player, "Roll Lightsaber")
    expect(player.locator("#tray")).to_contain_text("Lightsaber")

    search(gm, campaign, "hermit")
    press(gm, "Teach : Teska Orrow")
    told(gm, "Teska Orrow is ready to teach Dara.")
    expect(gm.locator("#cast")).to_contain_text("Teska Orrow")

    player.goto(f"/characters/{dara.pk}/train/?what=force:control")
    player.get_by_role("radio", name="Concentration").check()
    press(player, "Ask the GM")
    told(player, "with Teska Orrow")
    gm.goto(f"/campaigns/{campaign.pk}/inbox/")
    press(gm, "Approve")
    told(gm, "Approved")
    fights.end(campaign, by=table.gm)
    table.downtime(7)
    assert rating(dara, "control") == "1D+1"
    assert dara.sheet().knows("Concentration")


def test_a_pasted_table_is_in_the_library_and_its_gear_is_bought(table, visitor):
    ana, _ = table.character("Zia", credits=50), table.character("Bo")
    gm = visitor(table.gm, phone=True)
    gm.goto(f"/campaigns/{table.campaign.pk}/cast/")
    follow(gm, "Add your own")
    gm.get_by_label("Paste it here").fill("Name,Credits\nKazoo,20")
    gm.get_by_label("Tags").fill("music")
    press(gm, "Add to the library")
    expect(gm.locator("#report")).to_contain_text("Added 1")
    expect(gm.get_by_label("Paste it here")).to_be_empty()
    follow(gm, "To the library")
    gm.get_by_label("Gear for").select_option(label="Zia")
    press(gm, "Buy : Kazoo")
    told(gm, "Zia paid 20 credits for Kazoo.")
    expect(gm.get_by_label("Gear for")).to_have_value(str(ana.pk))
    assert ana.balances()[Currency.CREDITS] == 30
