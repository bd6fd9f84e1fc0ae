import pytest
from django.urls import reverse

from powers.catalogue import built_in

MASTER = {"control": "9D", "sense": "9D", "alter": "9D", "powers": list(built_in())}


def ask(client, **body):
    return client.post("/api/v1/plan", {"student": {}, "goal": {}} | body, content_type="application/json")


def test_a_plan_needs_no_account_and_no_database(client):
    found = ask(client, teachers=[{"sense": "2D"}, MASTER], goal={"powers": ["farseeing"]}).json()
    steps = [(step["skill"], step["power"], step["teacher"], step["result"]) for step in found.pop("steps")]
    assert steps == [
        ("sense", "Life Detection", 1, "1D"),
        ("sense", "Life Sense", 1, "1D+1"),
        ("control", "Farseeing", 1, "1D"),
    ]
    assert found == {
        "reachable": True,
        "proven": True,
        "character_points": 21,
        "days": 15,
        "most_rush": 12,
        "reasons": [],
    }


def test_becoming_sensitive_and_training_alone_are_steps_without_a_teacher(client):
    found = ask(client, student={"control": "1D", "force_sensitive": False}, goal={"control": "1D+1"}).json()
    steps = [(step["kind"], step["teacher"], step["character_points"]) for step in found["steps"]]
    assert steps == [("sensitivity", None, 20), ("force", None, 2)]


def test_where_there_is_no_way_the_reasons_say_what_is_lacking(client):
    found = ask(client, teachers=[MASTER | {"powers": ["Life Detection"]}], goal={"powers": ["Life Sense"]}).json()
    assert (found["reachable"], found["steps"]) == (False, [])
    assert found["reasons"] == ["Nobody the student studies with knows Life Sense."]


def test_the_largest_request_is_answered(client):
    goal = {"powers": MASTER["powers"], "control": "100D", "sense": "100D", "alter": "100D"}
    found = ask(client, teachers=[MASTER] * 50, goal=goal).json()
    assert (found["proven"], len(found["steps"])) == (True, 3 * 298 + 8)  # 8 powers find no taught pip


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"teachers": [{}] * 51}, "teachers"),
        ({"teachers": [{"sense": 9}]}, "sense"),
        ({"goal": {"alter": "101D"}}, "alter"),
        ({"goal": {"powers": ["Nap"]}}, "powers"),
        ({"goal": {"power": "Farseeing"}}, "power"),
        ({"goal": None}, "goal"),
    ],
)
def test_a_malformed_request_names_its_field(client, body, field):
    response = ask(client, **body)
    assert response.status_code == 422
    assert field in response.json()["detail"][0]["loc"]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"power": "Force Harmony"}, '<dd id="plan-cp">32<'),
        ({"power": "Force Harmony", "student-insensitive": "on"}, '<dd id="plan-cp">52<'),
        ({"power": "Life Sense", "student-force_sense": "2D", "student-power": "Life Detection"}, '"plan-cp">2<'),
        ({"power": "Life Sense", "rules": "reup"}, "1 adventure"),
        ({"power": "Life Sense", "teacher1-power": "Life Sense"}, "studies with knows Life Detection"),
        ({"power": "Life Sense", "teacher1-force_sense": "", "teacher3-force_sense": "3D"}, ">Teacher 3<"),
        ({"power": "Life Sense", "teacher2-force_alter": "x"}, "Teacher 2, alter: “x” is not a dice code"),
        ({"rules": "mine"}, "Select a valid choice"),
    ],
)
def test_the_calculator_page_plans_from_its_address(client, query, said):
    assert said in client.get(reverse("plan_calculator"), query).content.decode()
