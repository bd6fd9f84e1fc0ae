"""A write uses the rows that its view loaded, but only if nothing was written before it won the lock."""

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns import batch
from campaigns.refusal import Code
from characters.models import Currency, Entry
from characters.sheet.loading import visible_character
from characters.training.loading import visible_step
from tests.cast import fresh, pip
from tests.refusals import refused


@pytest.fixture
def ana(table):
    return table.character(control="3D", cp=40)


@pytest.fixture
def request_of(rf):
    def made_by(user):
        request = rf.post("/")
        request.user = user
        return request

    return made_by


def test_they_are_not_read_again_if_nothing_has_changed(table, ana, request_of):
    loaded, _ = visible_character(request_of(table.player), ana.pk)
    with CaptureQueriesContext(connection) as captured, loaded.locked(table.player) as member:
        assert member.user == table.player
    assert [query["sql"].split(" FROM ")[1].split()[0] for query in captured if " FROM " in query["sql"]] == [
        '"campaigns_campaign"'
    ]


def test_a_gm_who_was_demoted_meanwhile_is_refused(table, ana, request_of):
    table.campaign.member(table.other).change_role("gm", by=table.gm)
    loaded, _ = visible_character(request_of(table.other), ana.pk)
    table.campaign.member(table.other).change_role("player", by=table.gm)
    with pytest.raises(PermissionDenied):
        Entry.objects.adjust(loaded, {Currency.CP: 5}, by=table.other, reason="A gift")


def test_a_gm_who_steps_down_is_a_player_for_the_rest_of_that_write(table, ana, request_of):
    table.campaign.member(table.other).change_role("gm", by=table.gm)
    loaded, member = visible_character(request_of(table.other), ana.pk)
    with member.campaign.locked():
        fresh(member).change_role("player", by=table.other)
        with pytest.raises(PermissionDenied):
            Entry.objects.adjust(loaded, {Currency.CP: 5}, by=table.other, reason="A gift")


def test_a_sheet_that_changed_hands_meanwhile_is_refused(table, ana, request_of):
    loaded, _ = visible_character(request_of(table.player), ana.pk)
    ana.hand_to(table.campaign.member(table.other), by=table.gm)
    with pytest.raises(PermissionDenied):
        Entry.objects.move_credits(loaded, 5, by=table.player)


def test_a_step_that_was_approved_meanwhile_is_not_paid_for_twice(table, ana, request_of):
    step = table.ask(ana, pip("control"))
    loaded, _ = visible_step(request_of(table.gm), step.pk)
    step.approve(by=table.gm)
    with refused(Code.ALREADY_DONE):
        loaded.approve(by=table.gm)


def test_a_second_write_reads_them_again(table, ana, request_of):
    loaded, _ = visible_character(request_of(table.player), ana.pk)
    with loaded.locked(table.player):
        loaded.name = "Left by a refusal"
    with loaded.locked(table.player):
        assert loaded.name == "Ana"


def test_a_write_in_the_course_of_a_page_is_saved_and_rests_on_no_earlier_read(table, ana):
    with batch.collect(dry_run=True):
        assert ana.balances()[Currency.CP] == 40
        for _ in range(2):
            Entry.objects.adjust(ana, {Currency.CP: 1}, by=table.gm, reason="A gift")
        assert ana.balances()[Currency.CP] == 42
    assert ana.balances()[Currency.CP] == 42
