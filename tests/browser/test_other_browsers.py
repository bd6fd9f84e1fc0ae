"""The heart of an evening, in the engines that the other tests don't use."""

from contextlib import ExitStack

import pytest

from tests.browser.webdriver import Firefox, WebKit, retry
from tests.cast import PASSWORD


def named(tag, name):
    return f"(//{tag}[starts-with(@aria-label, '{name}') or starts-with(normalize-space(), '{name}')])[1]"


@pytest.fixture(params=[Firefox, WebKit])
def engine(request, tmp_path):
    with ExitStack() as stack:
        yield request.param(stack, tmp_path)


def test_a_player_signs_in_rolls_trains_sees_it_approved_live_and_reads_it_offline(real_server, table, engine):
    """One test, since a browser takes seconds to start."""
    ana = table.character(skills={"blaster": "5D"}, cp=20)
    engine.go(sheet := real_server.url + ana.get_absolute_url())
    engine.type("username", "player")
    engine.type("password", PASSWORD)
    engine.click(named("button", "Sign in"))
    engine.await_text("title", "Ana")

    engine.click(named("button", "Roll blaster"))
    engine.await_text("#tray", "Blaster 5D")

    is_open = "document.querySelector('#more').matches(':popover-open')"
    engine.click(named("button", "More"))
    retry(lambda: engine.evaluate(is_open))
    engine.click(named("button", "Close"))
    retry(lambda: not engine.evaluate(is_open))

    engine.click(named("a", "Train"))
    engine.await_text("title", "Train")
    engine.click(named("a", "Raise blaster"))
    engine.await_text("main", "Ask the GM")
    engine.click(named("button", "Ask the GM"))
    engine.await_text("#toasts", "Asked the GM for blaster 5D → 5D+1")

    engine.evaluate("document.body.dataset.same = 'page'")
    ana.trainings.get().approve(by=table.gm)
    engine.await_text(".purse", "15")
    assert engine.evaluate("document.body.dataset.same") == "page"

    retry(lambda: engine.evaluate("(caches.match('/offline/list/').then((list) => (self.kept = !!list)), self.kept)"))
    real_server.stop()
    engine.go(sheet)
    engine.await_text("#copy-age", "from a moment ago")
    engine.await_text("#ratings", "5D")
