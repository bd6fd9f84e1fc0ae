"""A fight in a file: what is refused, and that whatever isn't can be fought."""

from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest
from django.urls import reverse

from campaigns.models import User
from campaigns.refusal import Refusal
from d6.effects import Does
from exchange.archive.reading import read_document
from exchange.formats.parsed import Unreadable
from play import fights
from play.models import Fight, Move
from play.moves import attacks, rounds
from play.roster import Roster
from tests.exchange.archive.files import todays
from tests.exchange.archive.scenes import fight_at_random
from tests.exchange.archive.test_mutants import gets_in, mutant
from tests.fuzz import FUZZ

AT_THE_TABLE = ("moves", "parts", "states", "fights", "combatants", "extras", "ships", "ship_weapons")


def imposed(does, **details):
    return {"condition": {"imposed": [{"power": "Hex", "source": "Vor", "does": does.value, **details}]}}


def hit(target, **inputs):
    return {"scene": {"script": {"kind": "hit", "target": target}, "inputs": inputs}}


@pytest.mark.parametrize(
    ("table", "row", "change", "words"),
    [
        ("parts", 0, {"ship": None}, "parts, id 1: it should name one character, one extra or one ship"),
        ("parts", 0, {"character": 1}, "parts, id 1: it should name one character, one extra or one ship"),
        ("parts", 0, {"before": {}}, "parts, id 1, before.round: it is missing"),
        ("combatants", 0, {"character": None}, "it should have a character, a ship or a name, and only one"),
        ("combatants", 0, {"name": "Twins"}, "it should have a character, a ship or a name, and only one"),
        ("combatants", 1, {"character": 1}, "combatants, id 2: it repeats an earlier row"),
        ("combatants", 2, {"size": 0}, "size: extras with only a name are at least one"),
        ("combatants", 2, {"size": 3}, "size: it should have 3 rows in “extras”"),
        ("combatants", 4, {"size": 21}, "size: it should be less than or equal to 20"),
        ("combatants", 3, {"ship": 1}, "only a GM's ship has a place in the order"),
        ("fights", 0, {"name": "Later"}, "size: it should have 0 rows in “extras”"),
        ("states", 0, {"aboard": 2}, "nobody takes a station on a GM's ship"),
        ("states", 0, imposed(Does.ADDS_TO_SKILL), "condition.imposed.0: an effect that adds to a skill names a skill"),
        ("extras", 0, imposed(Does.ADDS_TO_NAMED_ATTRIBUTE, subject="luck"), "“luck” is not an attribute"),
        ("ships", 0, imposed(Does.IS_NOTED), "takes a note"),
        ("states", 0, {"condition": {"raising": {"power": "Hex", "totals": [9]}}}, "each of its totals needs a"),
        ("moves", 0, {"entry": 1}, "entry: it is on another character's ledger"),
        ("moves", 0, {"waiting": True}, "waiting: only a standing scene waits"),
        ("moves", 0, hit("extra-99"), "scene: “extras” has no id 99"),
        ("moves", 0, hit("1", bought={"0.0 resist": [2]}), "scene: it has a die that was bought for another move"),
    ],
    ids=range(20),
)
def test_a_fault_is_refused_by_its_place(table, row, change, words):
    file = todays("d6-campaign")
    file[table][row] |= change
    with pytest.raises(Unreadable) as refusal:
        read_document(file)
    assert words in str(refusal.value)


def much_changed(dice):
    file = todays("d6-campaign")
    for _ in range(20):
        changed = file | mutant({table: file[table] for table in AT_THE_TABLE}, dice)
        with suppress(Unreadable):
            read_document(deepcopy(changed))
            file = changed
    return file


@pytest.mark.parametrize("seed", range(3 * FUZZ))
def test_whatever_reading_lets_through_can_be_fought(db, signed_in, seed):
    gm, dice = User.objects.create_user("gm"), Random(seed)
    client = signed_in(gm)

    def fight(campaign):
        moves = list(Move.objects.filter(campaign=campaign).reverse())
        pages = [f"{reverse('screen', args=[campaign.pk])}?chosen={place.key}" for place in Roster(campaign).places]
        pages += [reverse("scene", args=[move.pk]) for move in moves if move.account]
        assert [page for page in pages if client.get(page).status_code >= 500] == []
        for write in (
            *(lambda move=move: attacks.overrule(move, "", None, by=gm) for move in moves if move.scene),
            *(lambda move=move: rounds.take_back_move(move, by=gm) for move in moves[: dice.randrange(len(moves))]),
            *(lambda each=each: fights.launch(each, by=gm) for each in Fight.objects.prepared(campaign)),
            lambda: fights.end_round(campaign, by=gm),
            *[lambda: fight_at_random(campaign, dice, gm)] * 6,
            lambda: fights.end(campaign, by=gm),
        ):
            with suppress(Refusal):
                write()

    assert any(gets_in(much_changed(dice), "d6-campaign", gm, fight) for _ in range(5))
