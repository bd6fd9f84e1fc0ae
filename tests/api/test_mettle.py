import pytest

from tests.api.bots import Bot, faulty_fields, reasons, refusal_code
from tests.mettle.cast import TRAPS, MettleTable, xp


@pytest.fixture
def table(db, round_trips):
    table = MettleTable()
    yield table
    table.assert_left_in_order(round_trips)


def test_xp_is_awarded_asked_for_and_spent(table):
    bill, gm, player = table.character(), Bot(table.gm), Bot(table.player)
    url = f"/mettle/characters/{bill.pk}"
    [awarded] = gm.do(f"/campaigns/{table.campaign.pk}/awards", everyone=100)["characters"]
    assert awarded["balances"] == {"experience_points": 100}
    asked = player.do(f"{url}/purchases", kind="spell", name="Glow")
    assert gm.read(f"/mettle/campaigns/{table.campaign.pk}/waiting")["requests"] == player.read(url)["requests"]
    assert player.read(url)["requests"] == [asked]
    assert gm.do(f"/mettle/purchases/{asked['id']}/approve")["state"] == "done"
    assert refusal_code(gm.post(f"/mettle/purchases/{asked['id']}/approve")) == "already_done"
    assert {"name": "Glow", "rank": 1} in player.read(url)["spells"]
    [line] = player.read(f"/characters/{bill.pk}/ledger")["entries"][0]["lines"]
    assert line == {"currency": "experience_points", "amount": -asked["price"], "balance": xp(bill)}
    assert player.do(f"{url}/purchases", kind="spell", name="glow")["rank"] == 2


def test_a_new_skill_comes_from_a_teacher_who_knows_it(table):
    bill, player = table.character(xp=100), Bot(table.player)
    url, marta = f"/mettle/characters/{bill.pk}/purchases", table.teacher(ranks={TRAPS: 2})
    assert "needs a teacher" in reasons(player.post(url, kind="skill", name="traps", teacher=marta.pk))
    table.teacher(bill, name="Young Marta")
    asked = player.do(url, kind="skill", name="traps")
    assert (asked["name"], asked["teacher"]["name"]) == ("Traps", "Young Marta")
    assert player.do(f"/mettle/purchases/{asked['id']}/cancel")["state"] == "cancelled"
    assert not bill.purchases.exists()


def test_a_test_is_thrown_and_logged_but_a_gms_characters_is_secret(table):
    bill, gm, player = table.character(), Bot(table.gm), Bot(table.player)
    url = f"/mettle/characters/{bill.pk}"
    sheet = player.read(url)
    talent = sheet["talents"][0]
    made = player.do(f"{url}/tests", trait="dexterity", ability=talent["name"].upper())
    [side] = made["sides"]
    assert (side["score"], made["total"]) == (sheet["traits"]["dexterity"] + talent["rank"], side["dice"][0] * 4)
    assert gm.do(f"/mettle/characters/{table.teacher().pk}/tests", trait="mettle", ability="traps")["secret"]
    assert player.read(f"/campaigns/{table.campaign.pk}/log")["rolls"] == [made]
    assert refusal_code(player.post(f"{url}/tests", trait="mettle", ability="juggling")) == "unknown_name"
    assert faulty_fields(player.post(f"{url}/tests", trait="mettle", ability="x", unskilled=True)) == ["unskilled"]
