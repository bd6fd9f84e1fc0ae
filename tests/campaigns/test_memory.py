import re

import pytest
from django.db import transaction

from campaigns import memory
from campaigns.memory import remembered
from campaigns.models import Campaign
from d6.checks import INITIATIVE
from play.moves import rolling
from tests.cast import fresh


def in_a_request(work):
    return memory.remembering(lambda request: work())(None)


def name_of(campaign):
    return remembered(campaign, "name", lambda: Campaign.objects.get(pk=campaign.pk).name, size=len)


def behind_its_back(campaign, name):
    Campaign.objects.filter(pk=campaign.pk).update(name=name)


@pytest.fixture
def recall(table):
    return lambda: in_a_request(lambda: name_of(Campaign.objects.get(pk=table.campaign.pk)))


def test_a_thing_is_remembered_until_the_campaign_is_written_to(table, recall):
    assert recall() == "Outer Rim"
    behind_its_back(table.campaign, "Core")
    assert recall() == "Outer Rim"
    table.character()
    assert recall() == "Core"


def test_a_roll_keeps_the_stamp_and_a_quiet_write_does_not(table):
    ana = table.character()
    before = fresh(table.campaign).stamp
    rolling.roll(ana, INITIATIVE, by=table.player)
    assert fresh(table.campaign).stamp == before
    revision = table.campaign.revision
    table.campaign.member(table.player).read_notices(at_least=5)
    assert fresh(table.campaign).stamp != before
    assert table.campaign.revision == revision


def test_nothing_is_remembered_outside_a_request(table):
    name_of(table.campaign)
    behind_its_back(table.campaign, "Core")
    assert name_of(table.campaign) == "Core"


def test_what_a_request_read_after_a_write_that_was_rolled_back_is_not_kept(table, recall):
    def refused():
        with transaction.atomic():
            table.campaign.edit(by=table.gm, name="Never")
            assert name_of(table.campaign) == "Never"
            transaction.set_rollback(True)

    in_a_request(refused)
    assert recall() == "Outer Rim"


def test_a_request_that_waited_for_the_lock_reads_afresh_even_through_an_older_copy(table, recall):
    recall()
    older, locker = (Campaign.objects.get(pk=table.campaign.pk) for _ in range(2))
    table.campaign.edit(by=table.gm, name="Core")

    def waits():
        with locker.locked():
            return name_of(older)

    assert in_a_request(waits) == "Core"


def test_a_full_memory_drops_what_has_gone_unused_longest():
    kept = memory.Memory()
    for subject in "abc":
        kept.put(subject, memory.Kept(1, subject, memory.MOST_BYTES // 3))
    kept.get("a")
    kept.put("d", memory.Kept(1, "d", 1_000))
    assert [subject for subject in "abcd" if kept.get(subject)] == ["a", "c", "d"]


def test_a_remembered_sheet_carries_the_keys_of_the_request_that_reads_it(table, signed_in):
    ana = table.character(cp=20)
    pages = [signed_in(table.player).get(ana.get_absolute_url()).text for _ in range(2)]
    first, second = (set(re.findall(r'name="(?:once|csrfmiddlewaretoken)" value="([^"]+)"', page)) for page in pages)
    assert len(first) == len(second) == 2
    assert not first & second
