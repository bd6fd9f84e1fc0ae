"""Every route again, in a campaign that plays Mettle."""

import re
from collections import defaultdict
from functools import cache

import pytest
from django.urls import resolve

from campaigns.games import offers
from characters.models import Apprenticeship, Portrait, TeacherSearch
from mettle.models import Roll
from mettle.models.roll import Attempt
from mettle.sheet import spell
from tests.access.reading import faults, words
from tests.access.roles import GM, MANAGERS, MEMBERS, ROLES, Split, expected, outcome
from tests.access.test_every_url import visit  # noqa: F401
from tests.access.walking import ALLOWED, ARGUMENT, IN_A_CAMPAIGN, ROUTES
from tests.mettle.cast import MELEE, SUBTERFUGE, TRAPS

OWN = {
    **dict.fromkeys(["new_creature", "add_octoid", "decline_purchase"], GM),
    **dict.fromkeys(["mettle_test", "withdraw_purchase"], MANAGERS),
    "contest": MEMBERS,
}
D6_WORDS = re.compile(
    r"\b(Force|[CF]P|DSP|Character Points?|\d+D(\+\d)?|[Pp]owers?|pips?|[Dd]ark [Ss]ide|[Dd]owntime|[Cc]redits|holocron"
    r"|[Ss]pecies|Midi-chlorian|Jedi(?! Tracker)|Star Wars|D6|wild die|dice code)\b"
)


def pages(arguments):
    for name, route in ROUTES.items():
        if IN_A_CAMPAIGN.search(route):
            yield name, route, ARGUMENT.sub(lambda match: str(arguments[match[1]]), route)


@pytest.fixture
def arguments(table):
    bill = table.character(ranks={SUBTERFUGE: 3, spell("Glow"): 1}, xp=5)
    ted = table.character("Ted", by=table.other)
    Portrait.objects.create(character=bill, image=b"", digest="none")
    table.submitted("Rufus")
    adventure = table.calendar.start_adventure(by=table.gm)
    bought = table.approved(bill, TRAPS, table.teacher(bill))
    table.ask(bill, MELEE)
    TeacherSearch.objects.begin(bill, "A tracker", by=table.player)
    Roll.objects.test(Attempt(bill, "Dexterity", TRAPS), by=table.player)
    Roll.objects.contest(Attempt(bill, "Strength"), Attempt(ted, "Strength"), by=table.player)
    return defaultdict(
        lambda: 1,
        campaign_id=table.campaign.pk,
        character_id=bill.pk,
        adventure_id=adventure.pk,
        teacher_id=bought.teacher_id,
        entry_id=bought.entry_id,
        apprenticeship_id=Apprenticeship.objects.arrange(teacher=bill, student=ted, by=table.gm).pk,
        passage_key="description",
    )


@cache
def route_of(link):
    return resolve(link).url_name


def is_mettles_own(name):
    """Who may reach a view that every game shares is settled by the walk in `tests.access`."""
    return offers("mettle", name) and not offers("any other game", name)


def read(name, response):
    if response.status_code >= 500:
        yield f"{name}: {response.status_code}"
    if response.status_code not in (302, 404, 405) and response.get("Content-Type", "").startswith("text/"):
        yield from (f"{name} says {match[0]}" for match in D6_WORDS.finditer(words(response)))
        yield from (f"{name}: {fault}" for fault in faults(response.text))
        for link in re.findall(r'(?:href|action|hx-get)="(/(?!static)[^"?#]*)', response.text):
            if not offers("mettle", route_of(link)):
                yield f"{name} leads to {link}"


def test_each_role_gets_as_far_as_it_may_and_meets_nothing_of_d6(visit, arguments):  # noqa: F811
    wrong = []
    for name, route, url in pages(arguments):
        for method in ("get", "post"):
            who = (ALLOWED | OWN)[name]
            who = getattr(who, method) if isinstance(who, Split) else who
            for role in ROLES if is_mettles_own(name) else ("player", "gm"):
                response = visit(role, method, url)
                if response.status_code == 405:  # the method is turned away before anyone's role is looked at
                    break
                due = expected(role, who, route) if offers("mettle", name) else "hidden"
                if outcome(response) != due:
                    wrong.append(f"{role} {method} {name}: {outcome(response)}")
                wrong += read(name, response)
    assert not wrong, "\n".join(sorted(set(wrong)))


def test_a_gms_character_and_an_unaccepted_sheet_are_as_plain_and_as_hidden(table, visit, arguments):  # noqa: F811
    hidden = [arguments | {"character_id": make(name="Secret Sam").pk} for make in (table.teacher, table.submitted)]
    wrong = []
    for name, route, url in {page for each in hidden for page in pages(each)}:
        if offers("mettle", name):
            assert b"Secret Sam" not in b"".join(visit("other", "get", url)), name
            for method in ("get", "post") if "character_id" in route else ():
                wrong += read(name, visit("gm", method, url))
    assert not wrong, "\n".join(sorted(set(wrong)))
