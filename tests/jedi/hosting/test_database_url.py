import pytest

from jedi.hosting import database_url
from jedi.hosting.setup_error import SetupError


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://ana:hunter2@db/jedi",
        "sqlite:///hunter2.db",
        "postgres://ana:hunter2@db",
        "postgres://ana:hunter2@db:port/jedi",
        "postgres://ana:hunter2#@db/jedi",
    ],
)
def test_a_malformed_url_gets_an_example_and_is_not_repeated(url):
    with pytest.raises(SetupError, match="should look like postgres://") as refusal:
        database_url.parse(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(("ending", "reason"), [("-missing", "does not exist"), ("?colour=blue", "colour")])
def test_a_database_that_refuses_us_gives_its_reason_in_one_line(postgres, ending, reason):
    with pytest.raises(SetupError, match=reason) as refusal:
        database_url.probe(postgres.url + ending)
    assert "\n" not in str(refusal.value)
