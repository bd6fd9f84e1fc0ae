"""A secret power reaches no player's browser until it is found."""

import pytest
from django.urls import reverse

from campaigns.refusal import Refusal
from characters.creation import corrections
from characters.house_rules.powers import CampaignPowers
from characters.models import Apprenticeship, Currency, Entry, Training
from characters.plans.planning import Replan, plan_again
from characters.rules.rulebook import rulebook
from characters.sheet.secrets import Secrets
from characters.training.models import Queue
from characters.undo import undoing
from d6.power_use import Use
from play.moves.powers import use_power
from tests.access.walking import ROUTES, address, arguments_for, attempt, read_the_query
from tests.api.bots import Bot
from tests.cast import cp, days, fresh, numbers, pip, power
from tests.characters.own_powers import add_power
from tests.exchange.archive.scenes import brought_in, exported_character

SECRET, BUILT_ON_IT = "Xyzzy Key", "Xyzzy Door"
EVERY_ROUTE = [name for name in ROUTES if name != "sign_out"]


@pytest.fixture
def ana(table):
    add_power(table, SECRET, secret=True, summary="Xyzzy words.")
    add_power(table, BUILT_ON_IT, SECRET)
    add_power(table, "Old Vault", SECRET)
    return table.character(control="3D+1", cp=40, powers=["Old Vault"])


@pytest.fixture
def sage(table, ana):
    return table.teacher(ana, name="A Sage", powers=[SECRET, BUILT_ON_IT, "Old Vault", "Concentration"])


def is_common(table, name=SECRET):
    return name in rulebook(fresh(table.campaign)).powers


def answers(client, arguments, method, query=None, names=EVERY_ROUTE):
    return {name: attempt(client, method, address(ROUTES[name], arguments), query) for name in names}


def that_tell(answers):
    return {name for name, answer in answers.items() if b"xyzzy" in answer.getvalue().lower()}


def test_no_route_shows_a_player_the_secret_though_many_show_the_gm(table, ana, sage, signed_in, pdfs_as_data):
    arguments = arguments_for(table, ana)
    arguments |= {"slug": "old-vault", "training_id": table.ask(ana, pip("control"), sage).pk}
    use_power(sage, Use(rulebook(table.campaign, with_secrets=True).powers[SECRET]), by=table.gm)
    asking = {"what": "power:", "teacher": sage.pk, "power": "Old Vault", "powers": "Old Vault", "tick": "all"}

    player = signed_in(table.player)
    asked = answers(player, arguments, "get", asking)
    unasked = answers(player, arguments, "get", names=[name for name in asked if read_the_query(asked[name])])
    assert that_tell(asked) == that_tell(unasked) == that_tell(answers(player, arguments, "post", asking)) == set()
    telling = {"campaign_powers", "campaign_power", "campaign_tree", "teachers", "train", "training", "correct"}
    assert that_tell(answers(signed_in(table.gm), arguments, "get", names=telling)) == telling


def test_a_right_guess_gets_the_same_answer_as_a_wrong_one(table, ana, sage, signed_in):
    for name in (SECRET, "Xyzzy Lock"):
        with pytest.raises(Refusal, match=f"There is no power called “{name}”"):
            table.ask(ana, power(name), sage, exception="Please")
        with pytest.raises(Refusal, match=f"There is no power called “{name}”"):
            table.ask(ana, pip("control"), sage).choose_power(name, by=table.player)
        assert signed_in(table.player).get(reverse("campaign_power", args=[table.campaign.pk, name])).status_code == 404
    assert not is_common(table)


@pytest.mark.parametrize("how", ["revealed", "picked", "queued by the GM", "written on a sheet", "handed over"])
def test_a_secret_is_found_with_what_builds_on_it(table, ana, sage, how):
    assert not is_common(table)
    match how:
        case "revealed":
            CampaignPowers(table.campaign).keep_secret(SECRET, False, by=table.gm)
        case "picked":
            table.ask(ana, pip("control"), sage).approve(by=table.gm, power=SECRET)
        case "queued by the GM":
            assert Training.objects.request(ana, power(SECRET), by=table.gm, teacher=sage).is_approved
        case "written on a sheet":
            corrections.correct(ana, numbers(powers=[SECRET]), {}, by=table.gm, reason="A vision")
        case "handed over":
            sage.hand_to(table.campaign.member(table.other), by=table.gm)
    assert is_common(table)
    assert is_common(table, BUILT_ON_IT)


def test_a_gms_character_learns_a_secret_by_its_rules_and_it_stays_one(table, sage):
    table.house_rules(pick_per_skill=True, training_time=False)
    add_power(table, "Twofold", secret=True, rolls={"control": {"base": "Easy"}, "sense": {"base": "Easy"}})
    master = table.teacher(name="Master", powers=["Twofold"])
    acolyte = table.teacher(name="Acolyte", powers=[], cp=10)
    Apprenticeship.objects.arrange(teacher=master, student=acolyte, by=table.gm)
    known = []
    for _ in range(2):
        table.ask(acolyte, power("Twofold"), master)
        known.append(acolyte.sheet().knows("Twofold"))
    assert known == [False, True]
    assert not is_common(table, "Twofold")


def test_a_secret_that_is_hidden_and_brought_back_is_still_one(table, ana):
    for hidden in (True, False):
        CampaignPowers(table.campaign).hide(SECRET, hidden, by=table.gm)
        assert not is_common(table)
    assert not any(SECRET in event.text for event in table.campaign.events.all())


def test_the_chronicle_stops_naming_a_power_that_is_made_secret(table, signed_in):
    add_power(table, SECRET)
    add_power(table, "Open Hand")
    CampaignPowers(table.campaign).keep_secret(SECRET, True, by=table.gm)
    chronicle = reverse("chronicle", args=[table.campaign.pk])
    players = signed_in(table.player).get(chronicle).text
    assert SECRET not in players
    assert "Open Hand" in players
    assert SECRET in signed_in(table.gm).get(chronicle).text


def test_a_secret_is_marked_wherever_the_gm_could_pick_it(table, ana, sage, signed_in):
    step, client = table.ask(ana, pip("control"), sage), signed_in(table.gm)
    for page in (reverse("inbox", args=[table.campaign.pk]), step.get_absolute_url()):
        assert f'<option value="{SECRET}">{SECRET} (secret)</option>' in client.get(page).text
    assert "secret: picking it reveals it" in client.get(reverse("train", args=[ana.pk])).text


@pytest.mark.parametrize("asked", [pip("control"), power("Concentration")])
@pytest.mark.parametrize("way_back", ["decline", "cancel", "pick another"])
def test_a_secret_that_was_picked_by_a_slip_is_secret_again(table, ana, sage, signed_in, asked, way_back):
    step = table.ask(ana, asked, sage)
    step.choose_power(SECRET, by=table.gm)
    assert is_common(table)
    match way_back:
        case "decline":
            step.decline(by=table.gm, reason="My slip")
        case "cancel":
            step.cancel(by=table.gm)
        case _:
            step.choose_power("Concentration", by=table.gm)
    assert not is_common(table)
    arguments = {"campaign_id": table.campaign.pk, "character_id": ana.pk, "training_id": step.pk}
    pages = ["inbox", "sheet", "ledger", "training", "chronicle", "campaign_powers"]
    assert that_tell(answers(signed_in(table.player), arguments, "get", names=pages)) == set()


def test_the_news_that_a_new_pick_strands_a_step_does_not_name_the_secret_that_it_replaced(table, ana, sage):
    first, second = (table.ask(ana, pip("control"), sage) for _ in range(2))
    first.choose_power(SECRET, by=table.gm)
    second.choose_power(BUILT_ON_IT, by=table.gm)
    first.choose_power("Concentration", by=table.gm)
    assert not is_common(table)
    assert any("strands" in news for news in table.news(table.player))
    assert not any(SECRET in news for news in table.news(table.player))


@pytest.mark.parametrize(("spent", "is_kept"), [(0, True), (36, False)])
def test_planning_again_keeps_a_secret_pick_or_hides_it_again(table, spent, is_kept):
    add_power(table, SECRET, "Concentration", secret=True)
    ana = table.character(control="3D+1", cp=40)
    sage = table.teacher(ana, powers=[SECRET, "Concentration"])
    first, second = (table.ask(ana, pip("control"), sage) for _ in range(2))
    first.choose_power("Concentration", by=table.gm)
    second.choose_power(SECRET, by=table.gm)
    first.choose_power("", by=table.gm)
    Entry.objects.adjust(ana, {Currency.CP: -spent, Currency.CREDITS: 1}, by=table.gm, reason="A fine")
    plan_again(ana, by=table.player, seen=Replan(Queue(fresh(ana))).outlook.fingerprint)
    assert is_common(table) == any(SECRET in news for news in table.news(table.player)) == is_kept


def undone_lesson(table, ana, sage, asked=None):
    table.downtime(30)
    step = table.ask(ana, asked or pip("control"), sage)
    step.approve(by=table.gm, power=SECRET)
    undoing.undo(step.entries.first(), by=table.gm)
    return step


def undone_power(table, ana, sage):
    return undone_lesson(table, ana, sage, power("Concentration"))


def cancelled_lesson(table, ana, sage):
    step = table.ask(ana, pip("control"), sage)
    step.approve(by=table.gm, power=SECRET)
    step.cancel(by=table.gm)
    return step


def changed_pick(table, ana, sage):
    step = table.ask(ana, pip("control"), sage)
    step.approve(by=table.gm, power=SECRET)
    step.choose_power("Concentration", by=table.gm)
    return step


EVERY_SLIP = [undone_lesson, undone_power, cancelled_lesson, changed_pick]
SLIPS = pytest.mark.parametrize("slip", EVERY_SLIP)


def test_no_route_shows_a_player_a_secret_that_has_slipped_in_every_way(table, ana, sage, signed_in, pdfs_as_data):
    for slip in EVERY_SLIP:
        if left := days(ana):  # or the next step would be done before it could be taken back
            Entry.objects.adjust(ana, {Currency.DAYS: -left}, by=table.gm, reason="Spent")
        slip(table, ana, sage)
    assert that_tell(answers(signed_in(table.player), arguments_for(table, ana), "get")) == set()


@SLIPS
def test_a_secret_that_reached_the_ledger_by_a_slip_is_secret_again(table, ana, sage, signed_in, pdfs_as_data, slip):
    step = slip(table, ana, sage)
    assert not is_common(table)
    assert not any(SECRET in news for news in table.news(table.player))
    arguments = arguments_for(table, ana) | {"training_id": step.pk}
    telling = {"ledger", "ledger_csv", "training", "export_character"}
    of_the_step = [name for name in EVERY_ROUTE if "training_id" in ROUTES[name]]
    player = answers(signed_in(table.player), arguments, "get", names={*of_the_step, *telling})
    assert that_tell(player) == set()
    bot, its_page = Bot(table.player), f"/training/{step.pk}"
    assert that_tell({"read": bot.get(its_page), "cancel": bot.post(f"{its_page}/cancel")}) == set()
    by_api = str(Bot(table.player).read(f"/characters/{ana.pk}/ledger"))
    for ledger in (player["ledger"].text, by_api):
        assert "a secret power" in ledger
        assert SECRET not in ledger
    assert that_tell(answers(signed_in(table.gm), arguments, "get", names=telling)) == telling


@SLIPS
def test_a_players_export_without_the_secret_still_opens(table, ana, sage, slip):
    slip(table, ana, sage)
    copy = brought_in(exported_character(ana, table.player), table.campaign, by=table.player, gm=table.gm)
    assert (copy.sheet(), cp(copy)) == (fresh(ana).sheet(), cp(ana))


PAST = ["chronicle", "inbox", "journal", "ledger", "ledger_csv", "past_sheet", "export_character"]


def past_that_tells(client, character):
    """The pages and the search that still name it."""
    arguments = {"campaign_id": character.campaign_id, "character_id": character.pk}
    pages = answers(client, arguments, "get", names=PAST)
    assert {page.status_code for page in pages.values()} == {200}
    finds = "a secret power" in client.get(reverse("ledger", args=[character.pk]), {"q": "xyz"}).text
    return that_tell(pages) | ({"search"} if finds else set())


@pytest.mark.parametrize("is_taken_out", [False, True])
def test_a_gms_character_is_handed_over_without_the_secret_that_it_once_used(table, signed_in, is_taken_out):
    add_power(table, SECRET, force_points=1)  # so that the chronicle names it
    CampaignPowers(table.campaign).keep_secret(SECRET, True, by=table.gm)
    defector = table.teacher(powers=[SECRET], fp=2)
    use = Use(rulebook(table.campaign, with_secrets=True).powers[SECRET])
    use_power(defector, use, by=table.gm, totals={"control": 30})
    undoing.undo(defector.entries.last(), by=table.gm)
    corrections.correct(defector, numbers(), {}, by=table.gm, reason="Before it is played")
    CampaignPowers(table.campaign).hide(SECRET, is_taken_out, by=table.gm)
    defector.hand_to(table.campaign.member(table.player), by=table.gm)
    assert past_that_tells(signed_in(table.player), defector) == set()
    assert past_that_tells(signed_in(table.gm), defector) == set(PAST) - {"inbox", "journal"}
    copy = brought_in(exported_character(defector, table.player), table.campaign, by=table.player, gm=table.gm)
    assert copy.sheet() == fresh(defector).sheet()


def test_news_and_refunds_stop_naming_a_power_that_is_made_secret(table, signed_in):
    add_power(table, SECRET)
    add_power(table, BUILT_ON_IT, SECRET)
    ana = table.character(control="3D+1", cp=40)
    sage = table.teacher(ana, powers=[SECRET, BUILT_ON_IT])
    first, second = (table.approved(ana, pip("control", name), sage) for name in (SECRET, BUILT_ON_IT))
    first.cancel(by=table.gm)
    second.cancel(by=table.gm)
    CampaignPowers(table.campaign).keep_secret(SECRET, True, by=table.gm)
    assert past_that_tells(signed_in(table.player), ana) == set()


def test_searching_the_ledger_confirms_no_guess_at_a_secret(table, ana, sage, signed_in):
    undone_lesson(table, ana, sage)
    table.ask(ana, power("Concentration"), sage).approve(by=table.gm)

    def finds(user, words):
        return "Paid for" in signed_in(user).get(reverse("ledger", args=[ana.pk]), {"q": words}).text

    assert [finds(table.player, words) for words in ("xyz", "control", "Concentration")] == [False, True, True]
    assert finds(table.gm, "xyz")


def test_a_known_power_keeps_its_name_though_a_secrets_is_part_of_it():
    secrets = Secrets({"Leap"}, known=["Leap Far"])
    assert secrets.hidden_in("Leap, Leap Far and Leaping") == "a secret power, Leap Far and Leaping"
