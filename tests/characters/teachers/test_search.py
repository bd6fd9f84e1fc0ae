"""A player seeks a teacher, and the GM answers."""

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Code
from characters.models import TeacherSearch
from characters.party.inbox import Inbox
from characters.training.models import Queue
from tests.cast import fresh
from tests.exchange.archive.scenes import exported, moved
from tests.refusals import refused

WISH = "Someone who knows the old forms"


@pytest.fixture
def search(table, ana):
    return TeacherSearch.objects.begin(ana, WISH, by=table.player)


@pytest.fixture
def answer(table, ana, search, signed_in):
    url = reverse("answer_search", args=[ana.pk])
    return lambda **data: signed_in(table.gm).post(url, {"seen": search.pk} | data)


def badge(table, user):
    return Inbox(table.campaign.member(user)).count()


def test_it_reaches_the_gms_inbox_and_badge_and_no_other_player(table, ana, signed_in):
    before = badge(table, table.gm)
    signed_in(table.player).post(reverse("seek_teacher", args=[ana.pk]), {"wish": WISH})
    inbox = reverse("inbox", args=[table.campaign.pk])
    assert badge(table, table.gm) == before + 1
    assert WISH in signed_in(table.gm).get(inbox).text
    assert badge(table, table.other) == 0
    for url in (inbox, ana.get_absolute_url()):
        assert WISH not in signed_in(table.other).get(url).text


@pytest.mark.parametrize(("wish", "error"), [(" ", "Say what you are looking for."), ("x" * 501, "at most 500")])
def test_a_wish_is_neither_empty_nor_endless(table, ana, signed_in, wish, error):
    assert error in signed_in(table.player).post(reverse("seek_teacher", args=[ana.pk]), {"wish": wish}).text
    assert not TeacherSearch.objects.exists()


@pytest.mark.parametrize("teaches_already", [False, True])
def test_the_gm_answers_with_a_teacher_of_the_campaign(table, ana, answer, teaches_already):
    master = table.teacher(*[ana] * teaches_already)
    answer(teacher=master.pk, note="He is at the well.")
    news = table.campaign.member(table.player).notices.first()
    assert Queue(fresh(ana)).teachers == [master]
    assert news.text == "Ana's search for a teacher has led to Master Oren. He is at the well."
    assert news.url == reverse("teacher", args=[ana.pk, master.pk])
    assert not news.seen
    assert not TeacherSearch.objects.exists()


def test_another_players_character_must_still_agree(table, ana, answer):
    answer(teacher=table.character("Bo", by=table.other).pk)
    assert Queue(fresh(ana)).teachers == []
    assert "Bo, whose player is asked to agree" in table.news(table.player)[0]


@pytest.mark.parametrize("ticked", [True, False])
def test_a_new_teacher_answers_it_if_they_take_the_student(table, ana, search, signed_in, ticked):
    url = reverse("new_teacher", args=[table.campaign.pk], query={"student": ana.pk, "search": search.pk})
    client = signed_in(table.gm)
    assert WISH in client.get(url).text
    client.post(url, {"name": "Ilse", "kind": "gm", "force_control": "6D", "students": [ana.pk] * ticked})
    assert table.campaign.characters.filter(name="Ilse").exists()
    assert TeacherSearch.objects.exists() != ticked
    assert any("has led to Ilse" in news for news in table.news(table.player)) == ticked


def test_declining_takes_a_word_and_names_no_teacher(table, answer):
    ticked = table.teacher(name="Darth Secret").pk
    assert "Tell the player why" in answer(decline="", teacher=ticked).text
    assert TeacherSearch.objects.exists()
    answer(decline="", teacher=ticked, note="Try Ossus.")
    assert table.news(table.player)[0] == "Ana's search for a teacher has found nobody. Try Ossus."
    assert not TeacherSearch.objects.exists()


@pytest.mark.parametrize("how", ["changed", "withdrawn"])
def test_an_answer_to_a_search_that_has_moved_on_is_refused_and_keeps_its_words(table, ana, search, answer, how):
    master = table.teacher()
    if how == "changed":
        TeacherSearch.objects.begin(ana, "A pilot", by=table.player)
    else:
        TeacherSearch.objects.withdraw(ana, by=table.player)
    response = answer(teacher=master.pk, note="He is at the well.")
    assert response.status_code == 422
    assert "He is at the well." in response.text
    with refused(Code.STALE):
        search.answer(master, by=table.gm)
    assert not ana.apprenticeships.exists()


def test_a_player_can_not_answer_their_own(table, ana, master, search):
    with pytest.raises(PermissionDenied):
        search.answer(master, by=table.player)


def test_a_retired_characters_search_leaves_the_badge(table, ana, search):
    before = badge(table, table.gm)
    ana.retire(by=table.gm)
    assert badge(table, table.gm) == before - 1


def test_it_still_waits_after_a_move(table, search):
    campaign = moved(exported(table.campaign, table.gm), table.outsider)
    assert TeacherSearch.objects.waiting_for(campaign.member(table.outsider)).get().wish == WISH
