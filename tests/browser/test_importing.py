from playwright.sync_api import expect

from characters.models import Character
from characters.rules.rulebook import rulebook
from tests.cast import cp
from tests.exchange.importing.test_pages import ORREN

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_a_player_pastes_and_corrects_a_sheet_and_the_gm_accepts_it(table, visitor):
    player = visitor(table.player, phone=True)
    player.goto(f"/campaigns/{table.campaign.pk}/bring-in/")
    player.get_by_label("Paste it here").fill(ORREN)
    player.reload()
    expect(player.get_by_label("Paste it here")).to_have_value(ORREN)
    player.get_by_role("button", name="Read it").click()

    player.get_by_role("button", name="Blastr").click()
    expect(player.get_by_text("as written, and not as blaster")).to_be_visible()
    with player.expect_response("**/keep/"):
        player.get_by_label("Character Points").fill("9")
    player.reload()
    expect(player.get_by_label("Character Points")).to_have_value("9")
    player.get_by_label("Character Points").press("Enter")
    expect(player.get_by_role("heading", name="Waiting for the GM")).to_be_visible()

    gm = visitor(table.gm)
    gm.goto(player.url)
    expect(gm.get_by_text("“Stone Skin” becomes one of this campaign's own powers.")).to_be_visible()
    gm.get_by_role("button", name="Accept").click()
    expect(gm.get_by_text("Orren Vash is in the campaign.")).to_be_visible()
    orren = Character.objects.get()
    assert (cp(orren), orren.sheet().powers) == (9, ["Concentration", "Stone Skin"])
    assert "blastr" in orren.sheet().all("skill")

    player.goto(f"/campaigns/{table.campaign.pk}/bring-in/")
    expect(player.get_by_label("Paste it here")).to_be_empty()


def test_a_gm_drops_a_spreadsheet_corrects_a_row_and_leaves_one_out(table, visitor):
    gm = visitor(table.gm)
    gm.goto(f"/campaigns/{table.campaign.pk}/powers/")
    gm.get_by_role("link", name="Load a spreadsheet").click()
    gm.wait_for_url("**/bring-in/")
    gm.evaluate(DROP, ["ours.csv", "Power;Alter\nQuench;Esay\nKindle;10\nSmoulder;5"])

    gm.get_by_role("checkbox", name="Smoulder").uncheck()
    gm.get_by_role("button", name="Correct Quench").click()
    gm.get_by_label("Alter").fill("Easy")
    gm.get_by_role("button", name="Correct the row").click()
    gm.get_by_role("button", name="Save those ticked").click()
    expect(gm.get_by_text("Added 2 powers")).to_be_visible()
    assert {"Quench", "Kindle", "Smoulder"} & set(rulebook(table.campaign).powers) == {"Quench", "Kindle"}
