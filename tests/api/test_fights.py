import pytest

from d6.wounds import Wound
from play.moves import rolling
from tests.api.bots import Bot, answer, faulty_fields, reasons, refusal_code
from tests.play.fighting import armed, enter, line_up, members, ship, state, trooper, villain
from tests.play.playing import points

WOUNDS = {"attack": 30, "damage": 15, "resist": 10}


@pytest.fixture
def ana(table):
    powers = ["Concentration", "Life Detection", "Life Sense", "Injure/Kill"]
    return armed(table.character(control="9D", sense="9D", alter="9D", powers=powers, fp=1), "Pistol", "Vibroblade")


@pytest.fixture
def thug(table):
    return villain(table, "Xyzzy", "Rifle", "Grenade")


@pytest.fixture
def gm(table):
    return Bot(table.gm)


@pytest.fixture
def player(table):
    return Bot(table.player)


@pytest.fixture
def here(table):
    return f"/campaigns/{table.campaign.pk}"


def shoot(bot, who, target, weapon="pistol", **body):
    return bot.post(f"/characters/{who.pk}/attacks", weapon=weapon, target=getattr(target, "pk", target), **body)


@pytest.mark.parametrize(
    ("weapon", "terms", "needed"),
    [
        ("pistol", {"reaction": None, "range": "medium"}, 13),
        ("pistol", {"reaction": None, "difficulty": 14}, 14),
        ("pistol", {"reaction": "dodge", "range": "medium"}, 8),
        ("pistol", {"reaction": "full dodge", "range": "medium"}, 21),
        ("pistol", {"range": "long"}, 8),
        ("vibroblade", {"reaction": None}, 13),
        ("brawling", {"reaction": "parry"}, 8),
        ("brawling", {"reaction": "full parry"}, 11),
    ],
)
def test_a_gms_attack_is_settled_at_once_with_no_fight(table, gm, ana, thug, weapon, terms, needed):
    made = answer(shoot(gm, ana, thug, weapon, totals=WOUNDS | {"reaction": 8}, **terms))
    assert made["needed"] == needed
    assert made["hit"] is True
    assert made["harm"] == "wounded"
    assert "wounded (damage 15 against 10)" in made["text"]
    assert state(table, thug).wound is Wound.WOUNDED


def test_a_reaction_stands_until_the_round_ends(table, gm, ana, thug, here):
    missed = answer(shoot(gm, thug, ana, "rifle", reaction="dodge", totals={"attack": 11, "reaction": 27}))
    assert missed["hit"] is False
    assert missed["harm"] == "unharmed"
    assert gm.read(f"/characters/{ana.pk}")["condition"]["reactions"] == [
        {"skill": "dodge", "total": 27, "full": False}
    ]
    assert answer(shoot(gm, thug, ana, "rifle", totals={"attack": 11}))["needed"] == 27
    assert answer(gm.client.post(f"/api/v1{here}/rounds"))["round"] is None
    assert answer(shoot(gm, thug, ana, "rifle", reaction=None, totals={"attack": 1}))["needed"] == 8


def test_an_attack_waits_for_the_player_who_learns_nothing_of_a_hidden_attacker(table, gm, player, ana, thug, here):
    made = answer(shoot(gm, thug, ana, "rifle", totals={"attack": 777, "damage": 15, "resist": 10}))
    assert [made[name] for name in ("needed", "hit", "harm")] == [None] * 3
    assert refusal_code(gm.post(f"{here}/rounds")) == "unsettled"
    assert Bot(table.other).read(f"{here}/table")["waiting"] == []
    seen = player.read(f"{here}/table")
    [asked] = seen["waiting"]
    assert asked["reactions"] == ["dodge", "extra dodge", "full dodge"]
    reply = f"/moves/{asked['move']}/react"
    assert "Open to them" in reasons(player.post(reply, target=ana.pk, reaction="parry"))
    assert player.post(reply, target=ana.pk, reaction="dodge", totals={"reaction": 999}).status_code == 403
    settled = player.do(reply, target=asked["target"], reaction="dodge")
    assert settled["harm"] == "wounded"
    assert settled["needed"] is None
    for told in (seen, settled, player.read(f"{here}/log")):
        assert not any(secret in str(told) for secret in ("Xyzzy", "Rifle", "'total': 777", "777 against", "damage 15"))
    assert gm.read(f"{here}/log")["rolls"][0]["text"].startswith("Xyzzy: Rifle at Ana. Ana: hit (777 against")


def test_a_player_can_neither_rule_nor_reach_the_hidden(table, player, ana, thug, here):
    assert shoot(player, ana, thug).json() == shoot(player, ana, 10**9).json()
    assert shoot(player, ana, thug).status_code == 404
    hidden = enter(table, trooper(table), 2, hidden=True)
    for key in (hidden.key, *members(table, hidden), "nonsense"):
        assert shoot(player, ana, key).status_code == 404
        assert player.post(f"{here}/attacks", attacker=key, weapon="rifle", targets=[ana.pk]).status_code == 404
        assert player.post(f"{here}/hits", target=key, damage=9).status_code == 404
        assert player.post(f"/characters/{ana.pk}/powers/use", power="Injure/Kill", targets=[key]).status_code == 404
    assert [each["name"] for each in player.read(f"{here}/table")["fighters"]] == ["Ana"]
    enter(table, thug)
    for ruling in ({"reaction": None}, {"reaction": "dodge"}, {"totals": {"attack": 99}}):
        assert shoot(player, ana, thug, **ruling).status_code == 403
    assert answer(shoot(player, ana, thug, range="long"))["needed"] == 18


def test_the_table_lists_a_squad_which_fires_in_one_act(table, gm, player, ana, here):
    squad = enter(table, trooper(table), 3)
    line_up(table, 5, 9)
    seen = player.read(f"{here}/table")
    assert seen["turn"] == squad.key
    assert seen["order"][0] == {"key": squad.key, "name": "Trooper", "initiative": 9, "fighters": members(table, squad)}
    assert [each["condition"] for each in seen["fighters"] if not each["friendly"]] == [None] * 3
    assert [each["weapons"] for each in seen["fighters"]] == [[], [], [], ["Pistol", "Vibroblade", "Brawling"]]
    volley = gm.do(
        f"{here}/attacks", attacker=squad.key, weapon="Rifle", targets=[ana.pk], reaction=None, difficulty=999
    )
    assert volley["results"] == [{"target": str(ana.pk), "needed": 999, "hit": False, "harm": "unharmed"}] * 3
    assert gm.do(f"{here}/rounds")["round"] == 2


def test_a_ship_attacks_a_ship(table, gm, ana, here):
    gull, tie = ship(table), ship(table, "TIE", gms=True)
    made = gm.do(f"{here}/attacks", attacker=tie.key, weapon="Cannon", targets=[gull.key], totals=WOUNDS)
    assert made["harm"] == "lightly damaged"
    assert gm.read(f"{here}/table")["fighters"][-1]["damage"].startswith("lightly damaged")


def test_a_blast_reaches_each_target_in_its_band(table, gm, ana, thug, here):
    ben = table.character("Ben")
    blast = {"targets": [ana.pk, ben.pk], "bands": {str(ben.pk): 3}, "reaction": None, "totals": {"attack": 30}}
    steps = gm.do(f"{here}/attacks", attacker=thug.pk, weapon="Grenade", **blast)["rolls"][0]["steps"]
    damage = [step["text"].partition(":")[0] for step in steps if step["text"].startswith("Grenade damage")]
    assert damage == ["Grenade damage 5D", "Grenade damage 2D"]


def test_wounds_are_dealt_set_and_taken_back(table, player, ana, here):
    dealt = player.do(f"{here}/hits", target=ana.pk, damage=19, resist=9)
    assert state(table, ana).wound is Wound.INCAPACITATED
    assert player.do(f"/moves/{dealt['id']}/take-back")["taken_back"] is True
    assert state(table, ana).wound is Wound.UNHURT
    player.do(f"/characters/{ana.pk}/wound", wound="wounded twice")
    player.do(f"{here}/hits", target=ana.pk, harm="wounded")
    assert state(table, ana).wound is Wound.INCAPACITATED
    assert "damage taken 1D" in str(player.do(f"{here}/hits", target=ana.pk, damage="1D")["rolls"])


def test_bad_fields_are_named(gm, ana, thug, here):
    assert faulty_fields(shoot(gm, ana, True, range="far", reaction="duck", totals={"atack": 3})) == [
        *("range", "reaction", "atack", "target")
    ]
    assert "Choose Pistol, Vibroblade or Brawling" in reasons(shoot(gm, ana, thug, "bow"))
    assert "either damage or harm" in gm.post(f"{here}/hits", target=ana.pk).text


def test_a_power_is_used_and_dropped(player, gm, ana):
    use, sheet = f"/characters/{ana.pk}/powers/use", f"/characters/{ana.pk}"
    assert player.post(use, power="Life Detection", totals={"sense": 30}).status_code == 403
    assert "It asks" in reasons(player.post(use, power="Life Sense", answers={"Weather": "Fine"}))
    assert "“In sight”" in reasons(player.post(use, power="Life Sense", answers={"Proximity": "Near"}))
    assert refusal_code(player.post(use, power="Fireball")) == "unknown_name"
    assert "Life Detection is up" in gm.do(use, power="life detection", totals={"sense": 30})["text"]
    assert player.read(sheet)["condition"]["powers_up"] == ["Life Detection"]
    player.do(f"{sheet}/powers/drop", power="Life Detection")
    assert player.read(sheet)["condition"]["powers_up"] == []


def test_a_power_on_another_shows_on_their_sheet_until_it_is_dropped(table, gm, ana):
    healer = table.character("Ben", control="9D", alter="9D", powers=["Control Pain", "Control Another's Pain"])
    power, sheet = {"power": "Control Another's Pain"}, f"/characters/{ana.pk}"
    gm.do(f"{sheet}/wound", wound="wounded")
    gm.do(f"/characters/{healer.pk}/powers/use", targets=[ana.pk], totals={"control": 50, "alter": 50}, **power)
    [imposed] = gm.read(sheet)["condition"]["imposed"]
    assert imposed["source"] == "Ben"
    gm.do(f"/characters/{healer.pk}/powers/drop", **power)
    assert gm.read(sheet)["condition"]["imposed"] == []


def test_a_power_that_is_for_the_living_reaches_no_corpse_and_no_ship_of_the_party(table, gm, ana):
    healer = table.character("Ben", control="9D", alter="9D", powers=["Control Pain", "Control Another's Pain"])
    gm.do(f"/characters/{ana.pk}/wound", wound="killed")
    for target in (ana.pk, ship(table).key):
        response = gm.post(f"/characters/{healer.pk}/powers/use", power="Control Another's Pain", targets=[target])
        assert refusal_code(response) == "invalid"


def test_the_calendar_runs_an_adventure_and_its_downtime(table, gm, player, ana, here):
    day = player.read(f"{here}/calendar")["day"]
    assert gm.do(f"{here}/adventures", title="The Convoy")["adventure"] == {"number": 1, "title": "The Convoy"}
    assert refusal_code(gm.post(f"{here}/downtime", days=3)) == "adventure_running"
    rolling.spend_force_point(ana, by=table.player)
    [spent] = gm.read(f"{here}/calendar")["force_points"]
    assert "waits to be judged" in reasons(
        gm.post(f"{here}/adventures/end", force_points=[{"id": 10**9, "deed": "evil"}])
    )
    ended = gm.do(f"{here}/adventures/end", took=2, downtime=5, force_points=[{"id": spent["id"], "deed": "dramatic"}])
    assert ended == {"day": day + 7, "adventure": None, "force_points": []}
    assert points(ana) == (0, 2, 0)
    assert gm.do(f"{here}/downtime", days=3)["day"] == day + 10
