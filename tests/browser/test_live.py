"""Pages that follow the campaign without a reload."""

import re

import pytest
from playwright.sync_api import expect

from characters.models import Entry
from d6.wounds import Harm
from play.moves import wounds
from tests.browser.live import opened
from tests.browser.steps import press, told
from tests.cast import fresh, pip
from tests.ships import freighter


@pytest.fixture
def site(real_server):
    return real_server


def set_hidden(page, hidden):
    page.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def test_requests_and_answers_reach_the_inboxes_and_keep_what_the_gm_chose(visitor, table):
    ana, bo = table.character(control="3D", cp=40), table.character("Abe", by=table.other, control="3D", cp=40)
    master = table.teacher(ana, bo)
    gm, player = (
        opened(visitor(table.gm), "inbox", table.campaign),
        opened(visitor(table.player), "inbox", table.campaign),
    )
    lesson = table.ask(ana, pip("control", "Concentration"), master)
    pick = gm.locator(f"#power-{lesson.pk}")
    pick.focus()
    pick.select_option("Control Pain")

    table.ask(bo, pip("control"), master)
    expect(gm.locator(".badge")).to_contain_text("2")
    expect(gm.get_by_role("article")).to_have_count(1)
    pick.blur()
    expect(gm.get_by_role("article")).to_have_count(2)
    expect(pick).to_have_value("Control Pain")
    press(gm, "Approve all")
    told(gm, "Approved 2 steps")
    assert fresh(lesson).power == "Control Pain"

    expect(player.locator("#news")).to_contain_text("Approved")
    Entry.objects.adjust(ana, {"cp": 1}, by=table.gm, reason="For luck")
    news = player.get_by_role("listitem").filter(has_text="For luck")
    expect(news).to_contain_text("new")
    Entry.objects.adjust(ana, {"cp": 1}, by=table.gm, reason="For valour")
    expect(player.locator("#news")).to_contain_text("For valour")
    expect(news.locator(".tag")).to_have_text("new")
    expect(player.locator(".badge")).to_have_count(0)


def test_an_award_reaches_the_ledger_around_a_field_being_typed_in(visitor, table):
    ana = table.character(cp=2)
    page = opened(visitor(table.player, phone=True), "ledger", ana)
    search = page.locator("form[method=get] input").first
    with page.expect_response(re.compile("=blockade")):
        search.press_sequentially("blockade")
    table.calendar.award({ana: 5}, by=table.gm, reason="For the blockade run")
    expect(page.locator("#balances")).to_contain_text("7 CP")
    expect(page.locator("#entries li").first).to_contain_text("For the blockade run")
    page.keyboard.type(" run")
    expect(search).to_have_value("blockade run")


def test_a_laptops_sheet_has_training_at_its_side_and_keeps_it_up_to_date(visitor, table):
    ana = table.character(control="3D+1", cp=0)
    table.teacher(ana)
    page = opened(visitor(table.player), "sheet", ana)
    column = page.locator("#training-column")
    expect(column).to_contain_text("Nothing more is within reach")
    table.award({ana: 3})
    press(column, "Ask : control")
    told(page, "Asked the GM")
    expect(page).to_have_url(ana.get_absolute_url())
    expect(column.locator("#training")).to_contain_text("Control 3D+1 → 3D+2")
    ana.trainings.get().approve(by=table.gm)
    expect(column.get_by_role("progressbar")).to_be_visible()


def test_skills_found_on_a_sheet_follow_a_wound_from_someone_else(visitor, table):
    ana = table.character(skills={"sneak": "4D"})
    pages = [opened(visitor(user), "sheet", ana) for user in (table.player, table.gm)]
    for page in pages:
        page.get_by_label("Find a skill").fill("sneak")
        expect(page.locator("#found").get_by_role("button", name="Roll sneak")).to_contain_text("4D")
    wounds.mark_harm(ana, Harm.WOUNDED, by=table.gm)
    for page in pages:
        expect(page.locator("#found").get_by_role("button", name="Roll sneak")).to_contain_text("3D")


def test_the_odds_on_a_new_powers_card_follow_a_later_pip(visitor, table):
    ana = table.character(control="3D", cp=6)
    teacher = table.teacher(ana)
    table.approved(ana, pip("control", "Concentration"), teacher)
    table.approved(ana, pip("control"), teacher)
    table.downtime(3)
    odds = opened(visitor(table.player), "training_home", ana).locator("#gains .odds")
    expect(odds).to_contain_text("58%")  # 3D+1, less 1D for the action that it helps, against 8
    table.downtime(3)
    expect(odds).to_contain_text("72%")


def test_an_open_fold_the_focus_and_the_scroll_stay_when_a_row_arrives_above_them(visitor, table):
    ana = table.character()
    for name in ("Master Oren", "Master Pell", "Master Quill", "Master Rue"):
        table.teacher(ana, name=name)
    page = opened(visitor(table.gm, phone=True), "teachers", table.campaign)
    fold = page.locator("section", has_text="Master Rue").locator("summary")
    fold.click()
    top = fold.bounding_box()["y"]
    table.teacher(ana, name="A Newcomer")
    expect(page.get_by_role("heading", name="A Newcomer")).to_be_attached()
    expect(fold).to_be_focused()
    expect(page.locator("section:has(details[open]) h2")).to_have_text("Master Rue")
    assert fold.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_hidden_page_gives_up_its_stream_and_catches_up_in_one_fetch_on_waking(visitor, table):
    ana = table.character()
    page = opened(visitor(table.player), "chronicle", table.campaign)
    fetched = []
    page.on("request", lambda request: "x-live" in request.headers and fetched.append(request))
    with page.expect_event("requestfailed", lambda request: "/live/" in request.url):
        set_hidden(page, True)
    for _ in range(5):
        table.award({ana: 1})
    set_hidden(page, False)
    expect(page.locator(".timeline li")).to_have_count(5)
    assert len(fetched) == 1


def test_a_page_outlives_a_restart_and_says_when_its_member_is_removed(visitor, table, site):
    ana = table.character()
    page = opened(visitor(table.player), "chronicle", table.campaign)
    site.stop()
    table.award({ana: 1})
    site.start()
    expect(page.locator(".timeline li")).to_have_count(1)
    table.campaign.member(table.player).remove(by=table.gm)
    told(page, "no longer live")


def test_a_number_that_is_kept_through_a_redraw_undoes_no_change_made_meanwhile(visitor, table):
    ship = freighter(table)
    gm = opened(visitor(table.gm), "ship", ship)
    gm.get_by_text("Repair, or set its state").click()
    (moves := gm.get_by_label("Moves lost")).fill("1")
    moves.blur()
    ship.mark_wear({"moves_lost": 2, "shields_blown": 1}, by=table.player)
    expect(gm.get_by_label("Shield dice lost")).to_have_value("1")
    moves.press("Enter")
    expect(gm.get_by_role("alert").filter(has_text="“Moves lost” was changed to “2”")).to_be_visible()
    moves.press("Enter")
    told(gm, "Long Shot")
    assert (fresh(ship).wear.moves_lost, ship.wear.shields_blown) == (1, 1)
