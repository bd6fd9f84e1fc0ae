import pytest

from characters.models import Armor, Item, Weapon
from d6.gear import parse_damage
from exchange.importing.converting import convert
from tests.api.bots import Bot, answer, faulty_fields, reasons, refusal_code
from tests.cast import cp, pip, rating
from tests.characters.own_powers import add_power

STAT_BLOCK = b"""Ana
DEXTERITY 3D
Blaster 4D+2, blaster: blaster rifle 5D+2
KNOWLEDGE 3D
MECHANICAL 3D
PERCEPTION 3D
STRENGTH 3D
TECHNICAL 3D
Force Skills: Control 3D+1
Force Powers: Concentration
This character is Force-sensitive.
Force Points: 1
Character Points: 20
Move: 10
"""


@pytest.fixture
def ana(table):
    skills = {"blaster": "4D+2", "blaster: blaster rifle": "5D+2"}
    return table.character(control="3D+1", powers=["Concentration"], skills=skills, cp=20, fp=1)


@pytest.fixture
def pistol(table, ana):
    weapon = Weapon(character=ana, name="Old Faithful", skill="blaster")
    weapon.damage = parse_damage("4D")
    weapon.add(by=table.player)
    return weapon


@pytest.fixture
def player(table):
    return Bot(table.player)


@pytest.fixture
def gm(table):
    return Bot(table.gm)


def test_a_sheet_reads_as_convert_prints_it(ana, player):
    [printed], sheet = convert(STAT_BLOCK)["characters"], player.read(f"/characters/{ana.pk}")
    shared = printed.keys() - {
        "species",
        "type",
        "own_skills",
        "own_powers",
        "story",
        "warnings",
        "questions",
        "creature",
    }
    assert {key: sheet[key] for key in shared} == {key: printed[key] for key in shared}


def test_every_key_on_a_sheet_rolls_the_code_beside_it(table, ana, pistol, player):
    Armor(character=ana, name="Vest", physical=3, penalties={"dexterity": 3}).add(by=table.player)
    Item(character=ana, name="Medpac", quantity=2).add(by=table.player)
    sheet = player.read(f"/characters/{ana.pk}")
    weapon, armor, item = sheet["gear"]
    assert (weapon["damage"], armor["physical"], item["quantity"]) == ("4D", "+1D", 2)
    assert sheet["condition"]["wound"] == "unhurt"
    codes = {each["key"]: each["code"] for each in sheet["rolls"]}
    assert (codes[f"attack:{pistol.pk}"], codes["resist:physical"]) == ("3D+2", "4D")
    assert {key: player.do(f"/characters/{ana.pk}/rolls", what=key)["code"] for key in codes} == codes
    assert Bot(table.other).read(f"/characters/{ana.pk}")["rolls"] == []


def test_a_roll_goes_by_name_in_any_case(ana, pistol, player):
    codes = {"Blaster": "4D+2", "blaster:  Blaster Rifle": "5D+2", "DEXTERITY": "3D", "control": "3D+1", "con": "3D"}
    codes |= {"old faithful": "4D+2", "Old Faithful damage": "4D", "Initiative": "3D"}
    assert {name: player.do(f"/characters/{ana.pk}/rolls", what=name)["code"] for name in codes} == codes
    for name in ("sense", "medicine", "blaster: hold-out", "juggling", "", "attack:0"):
        assert refusal_code(player.post(f"/characters/{ana.pk}/rolls", what=name)) == "unknown_name"


def test_a_roll_takes_its_circumstances_and_reaches_the_log(table, ana, player):
    made = player.do(f"/characters/{ana.pk}/rolls", what="blaster", difficulty="Moderate", modifier="-3", actions=2)
    assert (made["code"], made["difficulty"]) == ("3D-1", 13)
    assert made["total"] == sum(made["dice"] + made["wild_die"]) - sum(made["removed"]) - 1
    assert made["succeeded"] == (made["total"] >= 13)
    [logged] = Bot(table.other).read(f"/campaigns/{table.campaign.pk}/log")["rolls"]
    assert logged | {"outcome": []} == made


def test_the_dark_side_must_be_answered(table, player):
    url = f"/characters/{table.character(control='3D', dsp=2).pk}/rolls"
    assert "offers +2D" in reasons(player.post(url, what="control"))
    assert player.do(url, what="control", lure="accepted")["code"] == "5D"
    assert player.do(url, what="control", lure="refused", difficulty=13)["difficulty"] == 18


def test_only_a_gm_rolls_in_secret(table, ana, player, gm):
    free = f"/campaigns/{table.campaign.pk}/rolls"
    for url, body in ((free, {"code": "2D"}), (f"/characters/{ana.pk}/rolls", {"what": "search"})):
        assert player.post(url, secret=True, **body).status_code == 403
        assert gm.do(url, secret=True, **body)["secret"]
    assert gm.do(f"/characters/{table.teacher().pk}/rolls", what="sense")["secret"]
    assert player.do(free, code="100d", difficulty=10, label="Luck")["succeeded"]
    assert [roll["label"] for roll in player.read(f"/campaigns/{table.campaign.pk}/log")["rolls"]] == ["Luck"]


def test_a_step_that_a_rule_forbids_is_refused_with_that_rule_as_its_code(table, ana, player):
    step = {"kind": "force", "subject": "control", "teacher": table.teacher(ana, control="3D+1").pk}
    refusal = answer(player.post(f"/characters/{ana.pk}/training", **step), 409)
    assert refusal == {"detail": refusal["reasons"][0], "reasons": [refusal["detail"]], "code": "teacher_rating"}


def test_a_step_is_quoted_asked_for_approved_and_cancelled(table, ana, player, gm):
    oren, url = table.teacher(ana), f"/characters/{ana.pk}/training"
    step = {"kind": "force", "subject": "Control", "power": "control pain", "teacher": oren.pk}
    quote = player.do(f"{url}/quote", **step)
    assert [quote[key] for key in ("allowed", "affordable", "result", "price")] == [True, True, "3D+2", "3 CP, 3 days"]
    assert "now comes to 3 CP" in reasons(player.post(url, price="2 CP, 3 days", **step))
    asked = player.do(url, price=quote["price"], **step)
    assert (asked["state"], asked["power"], cp(ana)) == ("pending", "Control Pain", 20)
    waiting = f"/campaigns/{table.campaign.pk}/waiting"
    assert (gm.read(waiting)["requests"], Bot(table.other).read(waiting)["requests"]) == ([asked], [])
    assert gm.do(f"/training/{asked['id']}/approve", revision=asked["revision"])["state"] == "approved"
    assert ([each["id"] for each in player.read(f"/characters/{ana.pk}")["queue"]], cp(ana)) == ([asked["id"]], 17)
    assert (player.do(f"/training/{asked['id']}/cancel")["state"], cp(ana)) == ("cancelled", 20)


def test_a_request_whose_price_has_moved_shows_both(table, ana, gm):
    asked = table.ask(ana, pip("control"))
    url = f"/training/{asked.pk}"
    assert gm.read(url)["repriced"] is None
    table.house_rules(force_pip_multiplier=2)
    waiting, queue = gm.read(f"/campaigns/{table.campaign.pk}/waiting"), gm.read(f"/characters/{ana.pk}")["queue"]
    for step in (gm.read(url), *waiting["requests"], *queue):
        assert (step["character_points"], step["days"]) == (6, 12)
        assert step["repriced"] == {"character_points": 12, "days": 24}


def test_a_request_that_changed_after_it_was_seen_is_not_approved(table, ana, gm):
    asked = table.ask(ana, pip("control"), table.teacher(ana))
    asked.choose_power("Control Pain", by=table.player)
    assert refusal_code(gm.post(f"/training/{asked.pk}/approve", revision=0)) == "stale"
    override = {"reason": "A vision", "character_points": 1, "days": 0}
    assert gm.do(f"/training/{asked.pk}/approve", revision=1, power="emptiness", override=override)["state"] == "done"
    assert (rating(ana, "control"), cp(ana), ana.sheet().knows("Emptiness")) == ("3D+2", 19, True)


def test_a_plea_and_its_answer_are_for_the_player_and_the_gm(table, ana, player, gm):
    asked = player.do(f"/characters/{ana.pk}/training", kind="force", subject="sense", exception="Please")
    url = f"/training/{asked['id']}"
    assert "Give a reason" in reasons(gm.post(f"{url}/decline", reason=" "))
    gm.do(f"{url}/decline", reason="Not yet")
    seen = [(step["exception"], step["note"]) for step in (player.read(url), Bot(table.other).read(url))]
    assert seen == [("Please", "Not yet"), (None, None)]


def test_a_right_guess_at_a_secret_gets_the_same_answer_as_a_wrong_one(table, ana, player):
    add_power(table, "Xyzzy Key", secret=True)
    sage, stranger = table.teacher(ana, powers=["Xyzzy Key"]), table.teacher(name="Darth Secret")
    for url in (f"/characters/{ana.pk}/training", f"/characters/{ana.pk}/training/quote"):
        right, wrong = (player.post(url, kind="power", power=f"xyzzy {w}", teacher=sage.pk) for w in ("key", "keg"))
        assert right.text == wrong.text.replace("keg", "key")
        right, wrong = (player.post(url, kind="move", teacher=pk) for pk in (stranger.pk, 10**9))
        assert reasons(right) == reasons(wrong)


def test_an_award_is_everyones_unless_a_character_has_their_own(table, ana, gm):
    ben, cal, fallen = table.character("Ben"), table.character("Cal"), table.character("Dee", fallen=True)
    url = f"/campaigns/{table.campaign.pk}/awards"
    made = gm.do(url, everyone=5, characters=[{"id": ben.pk, "points": 7}, {"id": cal.pk, "points": 0}])
    assert [each["balances"]["character_points"] for each in made["characters"]] == [25, 7]
    assert refusal_code(gm.post(url, everyone=1, characters=[{"id": 10**9, "points": 1}])) == "unknown_name"
    assert list(map(cp, (ana, ben, cal, fallen))) == [25, 7, 0, 0]


def test_a_ledgers_pages_miss_and_repeat_nothing_while_it_grows(table, ana, player):
    url, seen, query = f"/characters/{ana.pk}/ledger", [], {}
    for _ in range(3):
        table.award({ana: 1})
    for _ in range(2):
        page = player.read(url, limit=2, **query)
        seen, query = seen + page["entries"], {"cursor": page["next_cursor"]}
        table.award({ana: 1})
    assert ([entry["sequence"] for entry in seen], query["cursor"]) == ([4, 3, 2, 1], None)
    assert seen[0]["lines"] == [{"currency": "character_points", "amount": 1, "balance": 23}]
    assert {"kind": "force", "name": "control", "before": None, "after": "3D+1"} in seen[-1]["changes"]
    assert [entry["sequence"] for entry in player.read(url, after=4)["entries"]] == [6, 5]


def test_a_sheet_that_waits_is_listed_and_not_yet_read(table, gm):
    sent = table.submitted()
    assert [each["id"] for each in gm.read(f"/campaigns/{table.campaign.pk}/waiting")["sheets"]] == [sent.pk]
    assert refusal_code(gm.get(f"/characters/{sent.pk}")) == "not_accepted"


def test_a_malformed_request_names_its_field(table, ana, gm):
    sheet, campaign = f"/characters/{ana.pk}", f"/campaigns/{table.campaign.pk}"
    for url, body, field in [
        (f"{sheet}/rolls", {"what": "con", "difficulty": "15"}, "difficulty"),
        (f"{sheet}/rolls", {"what": "con", "difficulty": 1001}, "difficulty"),
        (f"{sheet}/rolls", {"what": "con", "difficulty": True}, "difficulty"),
        (f"{sheet}/rolls", {"what": "con", "modifier": "lots"}, "modifier"),
        (f"{sheet}/rolls", {"what": "con", "secrett": True}, "secrett"),
        (f"{campaign}/rolls", {"code": "101D"}, "code"),
        (f"{campaign}/rolls", {"code": "2D", "label": "a\0"}, "label"),
        (f"{campaign}/rolls", {"code": "2D", "label": "\ud800"}, "label"),
        (f"{campaign}/awards", {"everyone": -1}, "everyone"),
        (f"{campaign}/awards", {"characters": [{"id": ana.pk, "points": 1}] * 2}, "characters"),
        (f"{sheet}/training", {"kind": "skill"}, "subject"),
        (f"{sheet}/training", {"kind": "power"}, "power"),
        (f"{sheet}/training", {"kind": "move", "power": "Emptiness"}, "power"),
        ("/training/1/approve", {"power": ""}, "revision"),
    ]:
        assert faulty_fields(gm.post(url, **body)) == [field]
    assert faulty_fields(gm.get(f"{sheet}/ledger", cursor="x", limit=201)) == ["limit", "cursor"]
    assert "plays Star Wars D6" in answer(gm.get(f"/mettle{sheet}"), 404)["detail"]
