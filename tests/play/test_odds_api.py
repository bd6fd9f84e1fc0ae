import pytest


def odds(client, **query):
    return client.get("/api/v1/odds", {"code": "2D", "difficulty": 7} | query)


@pytest.mark.parametrize(
    ("query", "fraction"),
    [({}, "7/12"), ({"wild_one": "remove"}, "5/9"), ({"code": "2d6 + 4", "difficulty": 11}, "7/12")],
)
def test_anyone_gets_exact_odds(client, query, fraction):
    favourable, all_told = map(int, fraction.split("/"))
    assert odds(client, **query).json() == {"probability": favourable / all_told, "fraction": fraction}


def test_a_plus_that_was_not_escaped_is_still_a_plus(client):
    assert client.get("/api/v1/odds?code=2D+4&difficulty=11").json()["fraction"] == "7/12"


def test_the_limits_themselves_are_answered(client):
    assert 0 < odds(client, code="100D", difficulty=1000, wild_one="remove").json()["probability"] < 1e-30


@pytest.mark.parametrize(
    ("field", "value"),
    [("code", "101D"), ("code", "999999999D"), ("code", "+2"), ("difficulty", 1001), ("wild_one", "ignore")],
)
def test_a_bad_request_names_its_field(client, field, value):
    response = odds(client, **{field: value})
    assert (response.status_code, response.json()["detail"][0]["loc"][-1]) == (422, field)
