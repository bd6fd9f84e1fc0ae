"""Reading with the server stopped, and what is kept for that."""

import socket
import time

import pytest
from playwright.sync_api import expect

from campaigns.models import Role
from characters.house_rules.powers import CampaignPowers
from jedi import offline
from tests.browser.conftest import PATIENCE
from tests.browser.steps import fill, follow, press, turn_to
from tests.cast import PASSWORD, Table

SECRET = "Darth Secret"
NO_LULL = "const wait = setTimeout; setTimeout = (act, ms, ...rest) => wait(act, ms === 10_000 ? 0 : ms, ...rest)"
# Playwright's own clock would also empty `performance`, which static/back.js reads.
DAYS_LATER = "const now = Date.now; Date.now = () => now() + 3.5 * 24 * 3600_000"
EVERY_COPY = """async () => {
  const copies = {};
  for (const name of await caches.keys()) {
    for (const request of await (await caches.open(name)).keys()) {
      const copy = await caches.match(request, { cacheName: name });
      copies[new URL(request.url).pathname] = await copy?.text();
    }
  }
  return copies;
}"""


@pytest.fixture
def site(real_server):
    return real_server


@pytest.fixture
def table(site):
    return Table()


@pytest.fixture
def ana(table):
    return table.character(control="3D+1", skills={"dodge": "5D+2"}, powers=["Concentration"], cp=7)


def copies(page, once=lambda kept: "/offline/list/" in kept):
    """Each address with its text. The list is stored last."""
    deadline = time.monotonic() + PATIENCE / 1000
    while not once(kept := page.evaluate(EVERY_COPY)):
        assert time.monotonic() < deadline, list(kept)
        page.wait_for_timeout(50)
    return kept


def opened(visitor, user, address="/"):
    page = visitor(user, phone=True, service_workers="allow")
    page.goto(address)
    copies(page)
    return page


def of_campaigns(kept):
    return [address for address in kept if address.startswith(("/characters/", "/campaigns/"))]


def test_a_player_reads_the_sheet_a_power_and_the_manual_with_the_server_stopped(visitor, site, table, ana):
    page = opened(visitor, table.player)
    site.stop()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("The site can't be reached")
    follow(page, "Ana")
    expect(page.locator(".offline-copy")).to_contain_text("Offline copy from a moment ago")
    expect(page.locator("#cp")).to_have_text("7")
    dodge = page.get_by_role("button", name="Roll dodge").first
    expect(dodge).to_contain_text("5D+2")
    expect(dodge).to_be_disabled()
    expect(dodge).to_have_css("opacity", "1")
    expect(page.locator("form button:enabled, [form]:enabled")).to_have_count(0)

    turn_to(page, "Force")
    follow(page, "Concentration")
    expect(page.get_by_role("heading", name="Difficulty")).to_be_visible()
    follow(page, "Help with this page")
    expect(page.locator(":target")).to_have_text("Powers")
    page.goto("/manual/players/")
    assert page.locator("article img").first.evaluate("image => image.naturalWidth") > 0

    page.add_init_script(DAYS_LATER)
    page.goto(f"/characters/{ana.pk}/?move=1")
    expect(page.locator(".offline-copy")).to_contain_text("from 3 days ago")
    page.goto(f"/characters/{ana.pk}/story/")
    expect(page.get_by_role("heading", level=1)).to_have_text("The site can't be reached")

    site.start()
    press(page, "Try again")
    expect(page.get_by_role("heading", name="Background")).to_be_visible()


def test_a_server_that_never_answers_is_not_waited_for(visitor, site, table, ana):
    page = opened(visitor, table.player)
    site.stop()
    with socket.create_server(("127.0.0.1", site.port)):
        page.goto(ana.get_absolute_url())
        expect(page.locator("#copy-age")).to_contain_text("a moment ago")


def test_the_copy_follows_an_award_and_can_be_removed_offline(visitor, site, table, ana):
    page = visitor(table.player, service_workers="allow")
    page.add_init_script(NO_LULL)
    page.goto(sheet := ana.get_absolute_url())
    copies(page)
    table.award({ana: 5})
    expect(page.locator("#cp")).to_have_text("12")
    copies(page, lambda kept: 'id="cp">12<' in kept[sheet])

    site.stop()
    page.goto("/")
    with page.expect_event("requestfailed", lambda request: request.is_navigation_request()):
        press(page, "Remove these from this device")
    site.start()
    page = page.context.new_page()
    page.goto("/healthz")
    assert page.evaluate(EVERY_COPY) == {}


def test_a_gm_keeps_only_the_manual_and_so_does_a_player_who_becomes_one(visitor, table, ana):
    CampaignPowers(table.campaign).keep_secret("Projected Fighting", True, by=table.gm)
    villain, own = table.teacher(name=SECRET), table.character("Own", by=table.gm)
    gm = opened(visitor, table.gm, villain.get_absolute_url())
    gm.goto(own.get_absolute_url())
    kept = copies(gm)
    assert "/manual/gms/" in kept
    assert of_campaigns(kept) == []
    assert SECRET not in str(kept)

    page = opened(visitor, table.player)
    assert ana.get_absolute_url() in copies(page)
    table.campaign.members.filter(user=table.player).update(role=Role.GM)
    page.reload()
    copies(page, lambda kept: not of_campaigns(kept))


def test_a_page_that_was_fetched_just_as_its_reader_became_a_gm_is_not_kept(visitor, table, ana, monkeypatch):
    def promoted_once_listed(character):
        table.campaign.members.filter(user=table.player).update(role=Role.GM)
        return pages_of(character)

    pages_of = offline._pages_of
    monkeypatch.setattr(offline, "_pages_of", promoted_once_listed)
    assert of_campaigns(copies(opened(visitor, table.player))) == []


def test_signing_out_removes_every_copy(visitor, table, ana):
    page = opened(visitor, table.player, "/account/")
    press(page, "Sign out")
    page.wait_for_url("/sign-in/**")
    copies(page, lambda kept: not kept)

    fill(page, Name="other", Password=PASSWORD)
    press(page, "Sign in")
    page.wait_for_url("/")
    assert of_campaigns(copies(page)) == []


def test_so_does_a_sign_out_that_gets_no_answer(visitor, site, table, ana):
    page = opened(visitor, table.player, "/account/")
    other_tab = page.context.new_page()
    other_tab.goto("/healthz")
    site.stop()
    press(page, "Sign out")
    copies(other_tab, lambda kept: not kept)


def test_another_account_removes_them_though_nobody_signed_out(visitor, table, ana):
    bo = table.character("Bo", by=table.other)
    page = opened(visitor, table.player)
    page.context.add_cookies(visitor(table.other).context.cookies())
    page.reload()
    kept = copies(page, lambda kept: bo.get_absolute_url() in kept)
    assert ana.get_absolute_url() not in kept
