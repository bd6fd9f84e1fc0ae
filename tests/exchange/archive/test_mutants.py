"""Whatever is changed in a file, it is refused, or it becomes a campaign that works."""

from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest
from django.db import transaction

from campaigns.models import User
from campaigns.refusal import Refusal
from characters.audit import audit
from exchange.archive.reading import read_document
from exchange.formats.parsed import Unreadable
from exchange.importing.converting import characters_in
from tests.exchange.archive.files import broken_pages, imported, play_on, todays
from tests.fuzz import FUZZ

NAMES = ["d6-campaign", "d6-character", "mettle-campaign", "mettle-character"]
WILD = [None, "", "x", 0, -1, 10**9, 10**30, 1.5, True, False, [], {}, [[]], "\0", "9D", "force", "a/b: <c>"]
# A change to one of these is nearly always caught by the ledger's audit, or by the database.
SUMS = {"lines", "stats", "balances", "changes", "state", "character_points", "training", "character", "entry"}


def places(value, spare):
    for key in value if isinstance(value, dict) else range(len(value)):
        if key not in spare:
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key], spare)


def mutant(file, dice, spare=()):
    """Mostly with a value that looks right, since the rest is refused at a glance."""
    name = dice.choice(
        [key for key, part in file.items() if isinstance(part, dict | list) and key not in {*spare} - {"training"}]
    )
    part = deepcopy(file[name])
    if not (spots := list(places(part, spare))):
        return file
    holder, key = dice.choice(spots)
    old, roll = holder[key], dice.random()
    if roll < 0.2:
        del holder[key]
    elif roll < 0.6 and type(old) is int:
        holder[key] = dice.choice([old + 1, old - 1, 0, 1, 2, 300, 10_000, 2_000_000, 10**9])
    else:
        alike = [other[each] for other, each in spots if each == key or type(other[each]) is type(old)]
        holder[key] = deepcopy(dice.choice(alike if roll < 0.8 else WILD))
    return file | {name: part}


def gets_in(file, name, gm, check):
    game, kind = name.split("-")
    with transaction.atomic():
        try:
            campaign = imported(file, gm, kind=kind, game=game)
        except (Unreadable, Refusal):
            return False
        check(campaign)
        play_on(campaign, gm)
        assert audit().mismatches == []
        transaction.set_rollback(True)
    return True


def much_changed(name, dice, tries):
    file = todays(name)
    for _ in range(tries):
        with suppress(Unreadable):
            changed = mutant(file, dice, SUMS)
            archive = read_document(deepcopy(changed))
            if name.startswith("d6"):
                characters_in(archive)
            file = changed
    return file


@pytest.fixture
def gm(db):
    return User.objects.create_user("gm")


@pytest.mark.parametrize("name", NAMES)
def test_one_change_anywhere_is_refused_or_imported_clean(gm, name):
    mutants = (mutant(todays(name), Random(seed)) for seed in range(8 * FUZZ))
    assert {gets_in(file, name, gm, repr) for file in mutants} == {True, False}


@pytest.mark.parametrize("name", ["d6-campaign", "mettle-campaign"])  # whose rows include all of a character's
def test_every_page_opens_after_all_the_changes_that_reading_lets_through(gm, signed_in, name):
    def check(campaign):
        assert broken_pages(campaign, signed_in(gm)) == []

    assert any(gets_in(much_changed(name, Random(seed), 150), name, gm, check) for seed in range(10))
