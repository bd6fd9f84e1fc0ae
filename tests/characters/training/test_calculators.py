import pytest

JEDI = {"control": "3D+1", "sense": None, "powers": ["concentration"]}
MASTER = {"control": "5d", "powers": ["Control Pain", "Telekinesis"]}


def ask(client, route, body):
    return client.post(f"/api/v1/quote/{route}", body, content_type="application/json")


def answer(response):
    assert response.status_code == 200, response.content
    return tuple(response.json()[key] for key in ("allowed", "character_points", "days", "result"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"student": {}, "teacher": MASTER, "skill": "control", "power": "Control Pain"}, (True, 10, 7, "1D")),
        ({"student": JEDI, "teacher": MASTER, "skill": "control", "power": None, "rush": 2}, (True, 5, 1, "3D+2")),
        ({"student": JEDI, "teacher": None, "skill": "control"}, (True, 6, 12, "3D+2")),
        ({"student": JEDI, "teacher": MASTER, "skill": None, "power": "control pain"}, (True, 5, 1, None)),
        ({"student": JEDI | {"force_sensitive": False}, "skill": "control"}, (False, 6, 12, "3D+2")),
    ],
)
def test_a_force_quote_needs_no_account_and_no_database(client, body, expected):
    assert answer(ask(client, "force", body)) == expected


def test_a_refusal_gives_its_reasons(client):
    response = ask(client, "force", {"student": {"control": "1D"}, "teacher": {"control": "2D+2"}, "skill": "control"})
    assert response.json()["reasons"] == [
        "The teacher has control 2D+2; a teacher needs at least 3D. Train alone (2 CP, 4 days) or find another teacher."
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"kind": "skill", "current": "4D", "used": True}, (True, 4, 0, "4D+1")),
        ({"kind": "skill", "current": "5D", "taught": True, "rush": 2}, (True, 7, 3, "5D+1")),
        ({"kind": "skill", "current": "5D", "taught": True, "rush": 5}, (False, 5, 5, "5D+1")),
        ({"kind": "specialization", "current": "5D+2"}, (True, 3, 6, "6D")),
        ({"kind": "advanced", "current": "2D+2", "used": True}, (True, 4, 56, "3D")),
        ({"kind": "advanced", "current": None, "taught": True}, (True, 2, 14, "1D")),
        ({"kind": "advanced", "current": "0D"}, (True, 2, 28, "1D")),
        ({"kind": "attribute", "current": "2D+2", "taught": True}, (True, 20, 140, "3D")),
        ({"kind": "move", "current": "11", "taught": True}, (True, 11, 77, "12")),
    ],
)
def test_an_ability_quote(client, body, expected):
    assert answer(ask(client, "ability", body)) == expected


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("force", {"student": {"control": "3D+x"}, "skill": "control"}, "control"),
        ("force", {"student": {"control": "101D"}, "skill": "control"}, "control"),
        ("force", {"student": {"control": 10}, "skill": "control"}, "control"),
        ("force", {"student": {"contrl": "1D"}, "skill": "control"}, "contrl"),
        ("force", {"student": {"force_sensitive": "no"}, "skill": "control"}, "force_sensitive"),
        ("force", {"student": {"powers": ["Force Whistle"]}, "skill": "control"}, "powers"),
        ("force", {"student": JEDI, "skill": "juggling"}, "skill"),
        ("force", {"student": JEDI}, "power"),
        ("force", {"student": JEDI, "skill": "control", "rush": -1}, "rush"),
        ("force", {"student": JEDI, "skill": "control", "rush": "1"}, "rush"),
        ("force", {"student": JEDI, "skill": "control", "rush": True}, "rush"),
        ("force", {"skill": "control"}, "student"),
        ("force", "{not json", "body"),
        ("force", "[" * 100_000, "body"),
        ("force", [], "body"),
        ("ability", {"kind": "luck", "current": "4D"}, "kind"),
        ("ability", {"kind": "skill"}, "current"),
        ("ability", {"kind": "skill", "current": "10"}, "current"),
        ("ability", {"kind": "move", "current": "4D"}, "current"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_malformed_request_is_a_422_that_names_the_field(client, route, body, field):
    response = ask(client, route, body)
    assert response.status_code == 422
    assert field in response.json()["detail"][0]["loc"]


def test_a_fault_is_its_place_in_the_body_and_plain_words(client):
    [fault] = ask(client, "force", {"student": {"control": "lots"}, "skill": "control"}).json()["detail"]
    assert (fault.keys(), fault["loc"]) == ({"type", "loc", "msg"}, ["body", "student", "control"])
    assert "Value error" not in fault["msg"]
