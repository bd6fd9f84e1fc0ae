# ruff: noqa: F811
import time
from datetime import timedelta

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from campaigns.accounts import hosts
from campaigns.models import Campaign, Role, User
from campaigns.notifications import push
from campaigns.notifications.models import MOST_BROWSERS, Subscription
from campaigns.outbox.models import Message
from characters.models import Apprenticeship, Currency, Entry, TeacherSearch
from jedi.account_deletion.deletion import delete_account
from tests.campaigns.accounts.mock_mail import MockMailServer
from tests.cast import PASSWORD, fresh, pip, skill
from tests.characters.own_powers import add_power
from tests.mettle.cast import MELEE, MettleTable
from tests.mock_services import ENDPOINT, Browser, pause_of, send_all, send_due, services  # noqa: F401

SITE = "https://jedi.example"


@pytest.fixture(autouse=True)
def https(settings):
    settings.SENDS_PUSH, settings.PUBLIC_URL, settings.PUBLIC_NAME = True, SITE, "jedi.example"


@pytest.fixture
def listen(services):
    """Subscribe a browser of this user's. What it returns sends everything, and gives what is new there."""

    def listen(user):
        browser, heard = Browser(f"{ENDPOINT}-{user}"), []
        user.subscriptions.create(endpoint=browser.endpoint, keys=browser.keys)

        def new():
            send_all()
            heard.extend(latest := browser.received(services)[len(heard) :])
            return latest

        return new

    return listen


@pytest.fixture
def mailbox(settings, table, signed_in):
    """The player's, who has asked for mail."""
    with MockMailServer() as server:
        settings.EMAIL_BACKEND, settings.SENDS_MAIL = "django.core.mail.backends.smtp.EmailBackend", True
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        table.player.change_email("player@rim.example")
        signed_in(table.player).post(reverse("start_mail"))
        yield server


@pytest.fixture
def ana(table):
    return table.character(cp=40, control="1D", sense="1D")


def bodies(pushes):
    return [each["body"] for each in pushes]


def turn_on(client, browser, **changed):
    return client.post(reverse("start_push"), {"endpoint": browser.endpoint, **browser.keys, **changed}, follow=True)


# What is said, and to whom


def test_a_request_reaches_the_gm_alone_and_leads_to_the_inbox(table, ana, listen):
    gm, player, other = map(listen, (table.gm, table.player, table.other))
    table.ask(ana, skill("dodge"))
    [heard] = gm()
    assert heard["title"] == "Outer Rim"
    assert heard["body"].startswith("Ana asks for dodge")
    assert heard["url"] == reverse("inbox", args=[table.campaign.pk])
    assert player() + other() == []


def test_so_does_every_other_kind_of_request(table, ana, listen):
    kept = table.character("Kept")
    kept.hand_to(None, by=table.gm)
    gm = listen(table.gm)
    table.submitted("Cy")
    kept.claim(by=table.other)
    TeacherSearch.objects.begin(ana, "A healer", by=table.player)
    lines = ["Cy's sheet waits for you.", "A player asks to play Kept.", "Ana looks for a teacher: A healer"]
    assert bodies(gm()) == ["\n".join(lines)]


def test_and_a_fall_that_the_gm_must_confirm(table, ana, listen):
    Entry.objects.adjust(ana, {Currency.DSP: 2}, by=table.gm, reason="Anger")
    gm, question = listen(table.gm), ana.questions.get()
    question.roll_to_fall(by=table.player, face=1)
    assert bodies(gm()) == [question.news]


def test_and_one_in_mettle(db, listen):
    table = MettleTable()
    bill, gm = table.character(xp=9), listen(table.gm)
    table.ask(bill, MELEE)
    assert bodies(gm())[0].startswith("Bill asks for Melee")


def test_a_teachers_player_is_asked_for_consent(table, ana, listen):
    ben = table.character("Ben", by=table.other)
    player, other = listen(table.player), listen(table.other)
    Apprenticeship.objects.arrange(teacher=ben, student=ana, by=table.gm)
    assert bodies(other()) == ["Will Ben teach Ana?"]
    assert player() == []


@pytest.mark.parametrize("to_a_player", [True, False])
def test_so_is_whoever_is_handed_the_teacher(table, ana, listen, to_a_player):
    ben = table.character("Ben", by=table.other)
    Apprenticeship.objects.arrange(teacher=ben, student=ana, by=table.gm)
    heir = listen(table.player if to_a_player else table.gm)
    ben.hand_to(ana.owner if to_a_player else None, by=table.other)
    assert "Will Ben teach Ana?" in "".join(bodies(heir()))


def test_a_step_that_waits_for_approval_again_reaches_the_gm(table, ana, listen):
    step = table.approved(ana, pip("control"), table.teacher(ana))
    gm = listen(table.gm)
    step.change_teacher(None, by=table.player)
    [body] = bodies(gm())
    assert body == f"Ana asks for {step} ({step.price})."


def test_a_request_that_no_longer_waits_is_not_sent(table, ana, listen):
    gm = listen(table.gm)
    table.approved(ana, skill("dodge"))
    table.ask(ana, skill("blaster")).cancel(by=table.player)
    table.house_rules(automatic_approval=True)
    table.ask(ana, skill("search"))
    assert gm() == []


def test_a_player_hears_of_an_answer_an_award_downtime_and_a_gain(table, ana, listen):
    player, other = listen(table.player), listen(table.other)
    step = table.approved(ana, skill("dodge"))
    [answer] = player()
    assert answer["body"].startswith("Approved: dodge")
    assert answer["url"] == step.get_absolute_url()
    table.award({ana: 5})
    table.downtime(30)
    assert bodies(player()) == [f"Ana: Awarded 5 CP.\nAna gets 30 days of downtime.\nAna finished {step}."]
    assert other() == []


def test_events_wait_for_those_that_follow_and_each_campaign_has_its_own_message(table, ana, listen, services):
    player = listen(table.player)
    elsewhere = Campaign.objects.start(by=table.other, name="Core Worlds")
    seat = elsewhere.members.create(user=table.player, role=Role.PLAYER)
    table.award({ana: 1})
    with elsewhere.changing(table.other):
        seat.tell("Hello", url="/")
    table.award({ana: 2})
    send_due()
    assert services.posts == []
    heard = {each["title"]: each["body"] for each in player()}
    assert heard == {"Outer Rim": "Ana: Awarded 1 CP.\nAna: Awarded 2 CP.", "Core Worlds": "Hello"}


def test_an_act_that_is_rolled_back_says_nothing(table, ana, listen):
    player = listen(table.player)
    with transaction.atomic():
        table.award({ana: 1})
        transaction.set_rollback(True)
    assert player() == []


def test_a_power_that_is_secret_again_by_then_is_not_named(table, ana, listen):
    add_power(table, "Hidden Art", secret=True, skills=["control"])
    step = table.ask(ana, pip("control"), table.teacher(ana, powers=["Hidden Art"]))
    player = listen(table.player)
    step.approve(by=table.gm, power="Hidden Art")
    assert "Hidden Art" in Message.objects.get().notice.text
    step.cancel(by=table.player)
    [body] = bodies(player())
    assert "Hidden Art" not in body


@pytest.mark.parametrize("how", ["made a player", "removed", "suspended", "deleted"])
def test_whoever_has_lost_the_right_by_then_gets_nothing(table, ana, listen, how):
    seat = table.campaign.member(table.other)
    seat.change_role(Role.GM, by=table.gm)
    second_gm = listen(table.other)
    table.ask(ana, skill("dodge"))
    with table.campaign.changing(table.gm):
        table.campaign.tell_gms("Darth Secret has fallen.", url="/")
    {
        "made a player": lambda: seat.change_role(Role.PLAYER, by=table.gm),
        "removed": lambda: seat.remove(by=table.gm),
        "suspended": lambda: hosts.set_suspended(table.other, True, by=User.objects.create_superuser("host")),
        "deleted": lambda: delete_account(table.other),
    }[how]()
    assert second_gm() == []


@pytest.mark.parametrize("letter", ["\x01", "🙂", '"'])
def test_no_text_takes_a_push_past_its_size(table, listen, services, letter):
    player, seat = listen(table.player), table.campaign.member(table.player)
    table.campaign.edit(by=table.gm, name=letter * 100)
    with table.campaign.changing(table.gm):
        for _ in range(9):
            seat.tell(letter * 5000, url="/" * 200)
    assert bodies(player())[0].endswith("…\nAnd 5 more.")
    assert len(services.posts[0].body) <= 4096


# Push


def test_a_browser_is_turned_on_greeted_and_turned_off(table, signed_in, services):
    client, browser = signed_in(table.player), Browser()
    turn_on(client, browser)
    assert "This browser" in turn_on(client, browser).text
    send_due()
    assert bodies(browser.received(services)) == ["Notifications are on in this browser."]
    token = {"subscription": Subscription.objects.get().token}
    signed_in(table.other).post(reverse("stop_notifications"), token)
    assert Subscription.objects.exists()
    client.post(reverse("stop_notifications"), token)
    assert not Subscription.objects.exists()


def test_a_push_is_signed_with_the_key_on_the_page_and_one_token_serves_an_hour(settings, services, monkeypatch):
    push._authorization.cache_clear()
    now, browser = time.time(), Browser("https://web.push.apple.com/not-a-real-token")
    monkeypatch.setattr("time.time", lambda: now)
    for _ in range(2):
        push.send(browser.endpoint, browser.keys, {})
    first, second = services.posts
    claims = first.claims(key := push.public_key())
    assert claims["sub"] == "mailto:jedi-tracker@jedi.example"
    assert 3600 < claims["exp"] - now < 24 * 3600
    assert first.headers["TTL"] == str(3 * 24 * 3600)
    assert first.headers["Content-Encoding"] == "aes128gcm"
    assert second.headers["Authorization"] == first.headers["Authorization"]
    settings.SECRET_KEY = "another site's"
    assert push.public_key() != key


def test_each_browsers_own_service_is_known():
    known = {
        "https://fcm.googleapis.com/wp/a:b": "Chrome",
        "https://updates.push.services.mozilla.com/wpush/v2/a": "Firefox",
        "https://web.push.apple.com/a": "Safari",
        "https://wns2-par02p.notify.windows.com/w/?token=a%2b": "Edge",
    }
    assert {endpoint: push.browser_of(endpoint) for endpoint in known} == known


def test_no_other_address_is():
    hosts = ["push.example", "fcm.googleapis.com.example", "fcm.googleapis.com@push.example", "fcm.googleapis.com:8443"]
    hosts += ["push.example/.push.apple.com", "push.example#.notify.windows.com", "fcmxgoogleapis.com"]
    others = [ENDPOINT.replace("https", "http"), f"{ENDPOINT}\r\nA: b", f"{ENDPOINT}\n", f"{ENDPOINT} a", ""]
    assert not any(map(push.browser_of, [*others, *(f"https://{host}/a" for host in hosts)]))


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        ({"endpoint": "https://push.example/a"}, "only to the push services"),
        ({"auth": ""}, "only to the push services"),
        ({"p256dh": "B" * 87}, "keys can"),
        ({"auth": "é"}, "keys can"),
    ],
)
def test_a_bad_subscription_is_refused(table, signed_in, changed, words):
    assert words in turn_on(signed_in(table.player), Browser(), **changed).text
    assert not Subscription.objects.exists()


def test_a_stored_address_is_checked_again(table, services):
    subscription = Subscription.objects.start(table.player, "https://push.example/a", Browser().keys)
    send_all()
    assert services.posts == []
    assert fresh(subscription).is_gone


def test_neither_plain_http_nor_a_demo_account_nor_too_many_browsers_get_push(table, signed_in, settings):
    for number in range(MOST_BROWSERS):
        table.player.subscriptions.create(endpoint=f"{ENDPOINT}{number}")
    assert f"at most {MOST_BROWSERS} browsers" in turn_on(signed_in(table.player), Browser()).text
    settings.PUBLIC_DEMO = True
    User.objects.filter(pk=table.other.pk).update(is_demo=True)
    assert "one of the demo" in turn_on(signed_in(table.other), Browser()).text
    settings.SENDS_PUSH = False
    assert "with HTTPS" in turn_on(signed_in(table.gm), Browser()).text
    assert Subscription.objects.count() == MOST_BROWSERS


@pytest.mark.parametrize("status", [404, 410])
def test_a_dead_subscription_gets_nothing_more(table, ana, listen, services, signed_in, status):
    player = listen(table.player)
    services.answer(status)
    table.award({ana: 1})
    player()
    table.award({ana: 2})
    assert player() == []
    assert "Turn them on again" in signed_in(table.player).get(reverse("notifications")).text


@pytest.mark.parametrize(("status", "body"), [(401, {}), (403, {}), (400, {"reason": "VapidPkHashMismatch"})])
def test_after_a_move_to_a_new_secret_key_the_page_says_what_to_do(table, services, signed_in, status, body):
    turn_on(client := signed_in(table.player), Browser())
    services.answer(status, body=body)
    send_due()
    page = client.get(reverse("notifications")).text
    assert "Turn notifications on again" in page
    assert "Turn on in this browser" in page


def test_a_busy_service_is_tried_again_when_it_says(table, services):
    subscription = Subscription.objects.start(table.player, ENDPOINT, (browser := Browser()).keys)
    later = timezone.now() + timedelta(minutes=30)
    services.answer(429, {"Retry-After": later.strftime("%a, %d %b %Y %H:%M:%S GMT")})
    send_due()
    assert 25 * 60 < pause_of(subscription) <= 30 * 60
    send_all()
    refused, taken = browser.received(services)
    assert taken == refused


def test_signing_out_ends_that_browsers_notifications_only(table, signed_in):
    phone, tablet = signed_in(table.gm), signed_in(table.gm)
    turn_on(phone, Browser())
    turn_on(tablet, Browser(f"{ENDPOINT}-tablet"))
    tablet.post(reverse("sign_out"))
    assert Subscription.objects.get().endpoint == ENDPOINT


@pytest.mark.parametrize(("name", "kept"), [("gm", True), ("player", False)])
def test_so_does_someone_else_signing_in_after_the_session_has_lapsed(table, signed_in, name, kept):
    turn_on(tablet := signed_in(table.gm), Browser())
    del tablet.cookies["sessionid"]
    tablet.post(reverse("sign_in"), {"username": name, "password": PASSWORD})
    assert Subscription.objects.exists() == kept


def test_a_new_password_ends_every_browsers_but_not_mail(table, mailbox, listen, signed_in):
    listen(table.player)
    assert "turns off notifications in every browser" in signed_in(table.player).get(reverse("account")).text
    table.player.change_password("another long password")
    assert Subscription.objects.get().endpoint == ""


# Mail


def test_an_address_alone_brings_no_mail(table, ana, mailbox):
    Subscription.objects.all().delete()
    table.award({ana: 1})
    assert not Message.objects.exists()


def test_one_mail_has_every_event_with_its_link(table, ana, mailbox):
    table.campaign.edit(by=table.gm, name="Rim\r\nBcc: all@rim.example")
    table.award({ana: 5})
    Entry.objects.adjust(ana, {"credits": 10}, by=table.gm, reason="Found")
    send_all()
    [mail] = mailbox.mails
    assert mail["To"] == "player@rim.example"
    assert mail["Subject"] == "Rim Bcc: all@rim.example: Ana: Awarded 5 CP. (and 1 more)"
    assert mail["Auto-Submitted"] == "auto-generated"
    assert list(filter(None, mail.get_content().splitlines())) == [
        *("Ana: Awarded 5 CP.", f"{SITE}{ana.training_url}"),
        *("Ana: +10 credits. Found", f"{SITE}{ana.get_absolute_url()}"),
        f"To stop these mails: {SITE}/account/notifications/",
    ]


@pytest.mark.parametrize(
    "refusal",
    [
        "451 4.7.1 Greylisted",
        "450 4.1.1 Address verification in progress",
        "550 5.7.1 Relaying denied",
        "550 relay not permitted",
        "550 Sender verify failed",
        "550 5.1.0 <jedi-tracker@jedi.example>: Sender address rejected: User unknown",
        "553 5.1.8 Domain of sender address does not exist",
    ],
)
def test_mail_that_the_server_may_yet_take_is_tried_again(table, ana, mailbox, refusal):
    mailbox.to_recipients = [refusal]
    table.award({ana: 5})
    send_all()
    assert len(mailbox.mails) == 1


def test_a_mailbox_that_does_not_exist_gets_nothing_more(table, ana, mailbox, signed_in):
    mailbox.to_recipients = ["550 5.1.1 No such user"]
    for points in (1, 2):
        table.award({ana: points})
        send_all()
    assert mailbox.mails == []
    assert "no such address" in signed_in(table.player).get(reverse("notifications")).text


def test_mail_needs_an_address(table, ana, mailbox, signed_in):
    table.award({ana: 5})
    table.player.change_email("")
    send_all()
    assert mailbox.mails == []
    assert "a confirmed address" in signed_in(table.gm).post(reverse("start_mail"), follow=True).text


def test_the_inbox_offers_notifications_only_to_one_who_has_none(table, signed_in, listen):
    listen(table.player)
    pages = [signed_in(user).get(reverse("inbox", args=[table.campaign.pk])).text for user in (table.gm, table.player)]
    assert ["Hear of these between games" in page for page in pages] == [True, False]
