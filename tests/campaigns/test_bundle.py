from django.db import connection
from django.db.models import F

from campaigns.bundle import Bundle, attach, detach, refresh
from campaigns.models import Campaign, Member
from characters.models import Character, Item, Profile
from tests.cast import fresh


@Bundle
def rows(campaign):
    return {
        "campaign": Campaign.objects.filter(pk=campaign).annotate(tomorrow=F("day") + 1),
        "members": Member.objects.filter(campaign=campaign).order_by("-id"),
        "characters": Character.objects.filter(campaign=campaign, name__contains="%").only("name"),
    }


def values(instance):
    return {field.attname: getattr(instance, field.attname) for field in instance._meta.concrete_fields}


def test_a_bundle_gives_in_one_query_what_its_querysets_would(table, django_assert_num_queries):
    table.character("100% “Ana”\\")
    with django_assert_num_queries(1):
        found = rows(campaign=table.campaign.pk)
    assert [values(each) for each in found["campaign"]] == [values(fresh(table.campaign))]
    assert [values(each) for each in found["members"]] == [values(m) for m in table.campaign.members.order_by("-id")]
    assert found["campaign"][0].tomorrow == 2
    assert [(each.name, "species" in each.get_deferred_fields()) for each in found["characters"]] == [
        ("100% “Ana”\\", True)
    ]


def test_a_bundle_takes_new_ids_each_time(table):
    assert rows(campaign=table.campaign.pk)["members"]
    assert rows(campaign=table.campaign.pk + 1) == {"campaign": [], "members": [], "characters": []}


def test_a_bundle_is_planned_once_and_still_reads_afresh(table):
    for day in range(1, 9):
        Campaign.objects.update(day=day)
        assert rows(campaign=table.campaign.pk)["campaign"][0].day == day
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        assert sum("tomorrow" in statement for (statement,) in cursor) == 1


def test_attached_rows_cost_no_query_and_go_when_the_instance_is_reloaded(table, django_assert_num_queries):
    ana, rope = table.character(), Item(name="Rope")
    attach(ana, items=[rope], profile=[])
    with django_assert_num_queries(0):
        assert [item.name for item in ana.items.all()] == ["Rope"]
        assert rope.character is ana
        assert not hasattr(ana, "profile")
    Profile.objects.create(character_id=ana.pk)
    assert list(fresh(ana).items.all()) == []
    assert ana.profile


def test_a_refreshed_instance_has_the_new_row_and_nothing_that_hung_from_the_old(table):
    campaign = table.campaign
    attach(campaign, members=[])
    Campaign.objects.update(day=9)
    refresh(campaign, rows(campaign=campaign.pk)["campaign"][0])
    assert (campaign.day, campaign.members.count()) == (9, 3)


def test_a_detached_instance_keeps_what_it_points_to(table, django_assert_num_queries):
    ana = table.character()
    attach(ana, campaign=[table.campaign], items=[Item(name="Rope")], profile=[Profile()])
    detach(ana)
    with django_assert_num_queries(2):
        assert (ana.campaign, list(ana.items.all()), hasattr(ana, "profile")) == (table.campaign, [], False)
