"""A sheet is cached, and an open one is sent again only if it has changed. It must always read as if drawn afresh."""

import re
from random import Random

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Apprenticeship, Armor, Currency, Entry, Item, Weapon
from characters.sheet.story import PASSAGES, Story
from characters.undo.undoing import undo
from d6.checks import INITIATIVE
from d6.wounds import Harm
from play import fights, initiative
from play.models import Combatant, Move, Roll
from play.moves import attacks, rolling, rounds, turns, wounds
from tests.cast import fresh, pip, skill_stat
from tests.play.fighting import NONE, attack

HTMX = {"HX-Request": "true"}


def without_keys(page):
    return re.sub(r'name="(once|csrfmiddlewaretoken)" value="[^"]+"', "", page.text)


@pytest.fixture
def ana(table):
    return table.character(control="3D", cp=40, fp=3, powers=["Concentration"])


def test_no_change_leaves_anyone_a_stale_sheet(table, ana, signed_in):
    master, player, gm = table.teacher(ana), table.player, table.gm

    def raise_blaster():
        with ana.changing(gm):
            Entry.objects.record(ana, Entry.Kind.CORRECTION, "A slip", by=gm, values={skill_stat("blaster"): 14})

    changes = [
        lambda: rolling.roll(ana, INITIATIVE, by=player, dice=Random(1)),
        lambda: rounds.take_back(ana, ana.moves.last().pk, by=player),
        lambda: wounds.mark_harm(ana, Harm.WOUNDED, by=gm),
        lambda: turns.declare(table.campaign, str(ana.pk), 2, by=player),
        lambda: rolling.spend_force_point(ana, by=player),
        lambda: rounds.take_back(ana, ana.moves.last().pk, by=player),
        lambda: rolling.spend_character_point(ana, by=player),
        lambda: Entry.objects.move_credits(ana, 50, by=player),
        lambda: Item(character=ana, name="Lamp", price=5).add(by=player, pay=True),
        lambda: undo(ana.entries.last(), by=gm),
        raise_blaster,
        lambda: table.ask(ana, pip("control"), master),
        lambda: master.retire(by=gm),
        lambda: Item(character=ana, name="Rope").add(by=player),
        lambda: Weapon(character=ana, name="Pistol", skill="blaster").add(by=player),
        lambda: Weapon.objects.get(character=ana).change({"name": "Old pistol"}, by=player),
        lambda: Armor(character=ana, name="Vest", physical=3).add(by=player),
        lambda: Armor.objects.get(character=ana).change({"penalties": {"dexterity": 3}}, by=player),
        lambda: Entry.objects.adjust(ana, {Currency.DSP: 1}, by=gm, reason="Anger"),
        lambda: Story(ana, table.campaign.member(player)).write(PASSAGES["quote"], "Not yet."),
        lambda: table.campaign.member(player).read_notices(at_least=5),
        lambda: table.campaign.member(table.other).change_role("gm", by=gm),
        lambda: table.campaign.member(player).remove(by=player),
    ]
    sheet, force, train, story = (reverse(name, args=[ana.pk]) for name in ("sheet", "force", "training_home", "story"))
    screen = reverse("screen", args=[table.campaign.pk])
    visits = {
        signed_in(player): (sheet, force, train, story),
        signed_in(table.other): (sheet, train),
        signed_in(gm): (sheet, train, screen),
    }

    def sheets():
        return [without_keys(client.get(url)) for client, urls in visits.items() for url in urls]

    before = sheets()
    for change in changes:
        change()
        cached = sheets()
        cache.clear()
        assert cached == sheets() != before
        before = cached


def tables_read(client, url):
    with CaptureQueriesContext(connection) as captured:
        client.get(url)
    return [table for query in captured for table in re.findall(r'FROM "(\w+)"', query["sql"])[:1]]


def test_spending_a_point_leaves_the_rest_of_the_sheet_in_the_cache(table, ana, signed_in):
    client = signed_in(table.player)
    assert "characters_statvalue" in tables_read(client, ana.get_absolute_url())
    rolling.spend_character_point(ana, by=table.player)
    assert "characters_statvalue" not in tables_read(client, ana.get_absolute_url())
    assert '<dd id="cp">39</dd>' in client.get(ana.get_absolute_url()).text


def test_reading_news_empties_nobody_elses_cache(table, ana, signed_in):
    table.award({ana: 3})
    ana_reads, gm_reads = signed_in(table.player), signed_in(table.gm)
    assert "badge" in ana_reads.get(ana.get_absolute_url()).text
    gm_reads.get(ana.get_absolute_url())
    for url in (ana.training_url, reverse("inbox", args=[table.campaign.pk])):
        ana_reads.get(url)
    assert "badge" not in ana_reads.get(ana.get_absolute_url()).text
    assert "characters_statvalue" not in tables_read(gm_reads, ana.get_absolute_url())


def test_a_page_reads_a_sheet_once(table, ana, signed_in):
    table.approved(ana, pip("control"), table.teacher(ana))
    read = tables_read(signed_in(table.player), ana.training_url)
    assert (read.count("characters_statvalue"), read.count("characters_balance")) == (1, 1)


class OpenSheet:
    """A player's page, which fetches itself as static/live.js does."""

    def __init__(self, client, character, member):
        self.client, self.url, self.member = client, character.get_absolute_url(), member
        self.drawn, self.shown = self.revision(), self.main(client.get(self.url))

    def revision(self):
        return fresh(self.member.campaign).revision_for(self.member)

    def main(self, page):
        return without_keys(page).partition("<main")[2]

    def hear(self):
        """Says whether the sheet was sent again."""
        if self.revision() == self.drawn:
            return False
        if sent := self.main(self.client.get(self.url, headers={"X-Live": "1", "X-Drawn": self.drawn})):
            self.drawn, self.shown = self.revision(), sent
        return bool(sent)

    def afresh(self):
        cache.clear()
        return self.main(self.client.get(self.url))


def test_an_open_sheet_hears_of_all_that_changes_it(table, ana, signed_in):
    player, gm, campaign = table.player, table.gm, table.campaign
    bo, master = table.character("Bo", by=table.other, control="5D"), table.teacher(ana)
    villain = table.teacher(name="Villain")
    page = OpenSheet(signed_in(player), ana, campaign.member(player))

    def place(character):
        return Combatant.objects.get(character=character)

    changes = [
        lambda: rolling.roll(ana, INITIATIVE, by=player, dice=Random(1)),
        lambda: table.ask(ana, pip("control"), master),
        lambda: ana.trainings.get().approve(by=gm),
        lambda: wounds.mark_harm(master, Harm.KILLED, by=gm),
        lambda: rounds.take_back(master, master.moves.last().pk, by=gm),
        lambda: Story(master, campaign.member(gm)).write(PASSAGES["name"], "Master Ood"),
        lambda: Apprenticeship.objects.get().end(by=gm),
        lambda: Apprenticeship.objects.arrange(teacher=master, student=ana, by=gm),
        lambda: table.downtime(2),
        lambda: table.award({ana: 3}),
        lambda: fights.start(campaign, by=gm),
        lambda: fights.join(campaign, by=gm, character=villain),
        lambda: initiative.take(place(ana), by=player, total=5),
        lambda: initiative.take(place(bo), by=table.other, total=9),
        lambda: turns.pass_turn(campaign, str(bo.pk), by=table.other),
        lambda: rounds.take_back(bo, bo.moves.last().pk, by=table.other),
        lambda: wounds.mark_harm(bo, Harm.INCAPACITATED, by=gm),
        lambda: attack(table, villain, "Brawling", ana),
        lambda: attacks.react(Move.objects.last(), str(ana.pk), NONE, by=gm),
        lambda: rounds.take_back_move(Move.objects.last(), by=gm),
        lambda: fights.end_round(campaign, 1, by=gm),
        lambda: fights.end(campaign, by=gm),
    ]
    for number, change in enumerate(changes):
        change()
        page.hear()
        assert page.shown == page.afresh(), f"change {number}"


def test_what_another_player_does_alone_sends_only_the_frame(table, ana, signed_in):
    bo = table.character("Bo", by=table.other, cp=10)
    page = OpenSheet(signed_in(table.player), ana, table.campaign.member(table.player))
    rolling.roll(bo, INITIATIVE, by=table.other)
    Entry.objects.move_credits(bo, 5, by=table.other)
    assert page.revision() != page.drawn
    assert not page.hear()


def test_a_hidden_roll_and_a_players_wound_can_be_one_write(table, ana, signed_in):
    villain = table.teacher(name="Villain")
    page = OpenSheet(signed_in(table.player), ana, table.campaign.member(table.player))
    with table.campaign.locked():
        rolling.roll(villain, INITIATIVE, by=table.gm, secret=True)
        wounds.mark_harm(ana, Harm.WOUNDED, by=table.gm)
    assert page.hear()
    assert "wounded" in page.shown.lower()


def test_a_write_takes_the_same_queries_however_many_others_train(table, ana):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            Entry.objects.adjust(ana, {Currency.CREDITS: 1}, by=table.gm, reason="Found")
        return len(captured)

    queries()
    alone = queries()
    for name in "BCD":
        table.approved(table.character(name, by=table.other, control="3D", cp=40), pip("control"))
    assert queries() == alone


def test_a_plain_roll_is_answered_with_its_result_alone_and_counts_once(table, ana, signed_in):
    client, tap = signed_in(table.player), {"what": "attribute:dexterity", "once": "a key"}
    first, again = (client.post(reverse("roll_at_once", args=[ana.pk]), tap, headers=HTMX) for _ in range(2))
    roll = Roll.objects.get()
    assert f">{roll.total}</strong>" in first.text
    assert "+1 CP" in first.text
    assert 'id="ratings"' not in first.text
    assert again.url == f"{ana.get_absolute_url()}?move={roll.move_id}"
