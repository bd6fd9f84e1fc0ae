import json
from contextlib import suppress
from random import Random

import pytest
from django.core.exceptions import PermissionDenied

from campaigns.discord.models import Webhook
from campaigns.models import Campaign, Invitation, Role, User
from campaigns.refusal import Refusal
from characters.calendar.calendar import Calendar
from characters.house_rules.powers import CampaignPowers
from characters.models import Currency, Entry, Item, Opening
from characters.undo import undoing
from d6.aims import Command
from exchange.archive.document import Damaged
from exchange.archive.tables import D6, SHARED
from play.models import Combatant, Move, Roll, State
from play.moves import attacks, rounds
from play.pending import waiting_for
from tests.cast import cp, fresh, numbers, rating
from tests.characters.test_any_run import Season
from tests.exchange.archive.scenes import ODD_TEXT, content, exported, moved, tap_at_random
from tests.fuzz import FUZZ
from tests.play import fighting
from tests.play.playing import JEDI
from tests.play.test_powers_on_others import cast
from tests.round_trip import assert_characters_survive_a_move


def test_the_scene_has_a_row_in_every_table(table, jedi):
    assert json.loads(exported(table.campaign, table.gm)).keys() >= {each.name for each in (*SHARED, *D6)}


@pytest.mark.parametrize("seed", range(FUZZ))
def test_any_campaign_comes_out_the_same_after_a_move_and_goes_on_the_same(table, jedi, seed):
    table.calendar.end_adventure(by=table.gm)
    season, dice = Season(table, seed), Random(seed)
    for _ in range(40):
        with suppress(Refusal):
            season.play()
        tap_at_random(table, jedi, dice)
    assert_characters_survive_a_move()
    before = exported(table.campaign, table.gm)

    copy = moved(before, table.gm)
    assert content(exported(copy, table.gm)) == content(before)

    for _ in range(3):
        index = dice.randrange(standing(table.campaign).count())
        assert outcome_of_undo(copy, index, table.gm) == outcome_of_undo(table.campaign, index, table.gm)


def standing(campaign):
    return Entry.objects.standing().filter(character__campaign=campaign)


def outcome_of_undo(campaign, index, gm):
    try:
        undoing.undo(standing(campaign)[index], by=gm)
    except Refusal as refusal:
        return str(refusal)
    file = content(exported(campaign, gm))
    # What is written from here on has its own time, and the account itself in place of its stand-in.
    rows = (row for name in ("entries", "lines", "training", "states", "moves", "rolls") for row in file[name])
    return file["campaign"], sorted(json.dumps(row | {"created_at": None, "actor": None}) for row in rows)


def test_a_file_depends_on_neither_the_ids_nor_the_moment(table, jedi):
    first = moved(exported(table.campaign, table.gm), table.gm)
    second = moved(exported(first, table.gm), table.gm)
    assert exported(first, table.gm) == exported(first, table.gm) == exported(second, table.gm)


def test_history_keeps_its_times_its_names_and_its_words(table, jedi):
    copy = moved(exported(table.campaign, table.gm), table.outsider).characters.get(name=jedi.name)

    def history(character):
        return [(entry.created_at, str(entry.actor), entry.summary, entry.day) for entry in character.entries.all()]

    assert history(copy) == history(jedi)
    assert (copy.sheet(), copy.balances()) == (jedi.sheet(), jedi.balances())
    assert copy.profile.background == ODD_TEXT
    assert bytes(copy.portrait.image) == bytes(fresh(jedi).portrait.image)
    assert [str(item) for item in Item.objects.filter(character=copy)] == ["Glow rod ×3"]


def test_the_queue_goes_on_after_a_move(table, jedi):
    campaign = moved(exported(table.campaign, table.gm), table.outsider)
    Calendar(campaign).end_adventure(by=table.outsider, downtime=30)
    assert (rating(campaign.characters.get(name=jedi.name), "control"), rating(jedi, "control")) == ("4D+1", "4D")


def test_a_die_bought_before_the_move_can_be_taken_back_after_it(table, jedi):
    campaign = moved(exported(table.campaign, table.gm), table.outsider)
    copy, roll = campaign.characters.get(name=jedi.name), Roll.objects.filter(campaign=campaign).first()
    assert len(roll.bought) == 1
    rounds.take_back(copy, State.of(copy).last_move_id, by=table.outsider)
    assert (fresh(roll).bought, cp(copy)) == ([], cp(jedi) + 1)


def test_an_attack_that_waited_for_a_reaction_is_answered_after_a_move(table, jedi):
    fighting.end_round(table)
    trooper = fighting.members(table, Combatant.objects.get(name="Troopers"))[0]
    shot = fighting.attack(table, trooper, "Blaster", jedi, totals={"attack": 30, "damage": 14})
    table.campaign = moved(exported(table.campaign, table.gm), table.gm)
    (pending,) = waiting_for(table.campaign.member(table.gm), fighting.roster(table))
    copy = table.campaign.characters.get(name=jedi.name)
    attacks.react(pending.move, str(copy.pk), fighting.reaction("dodge", 5, resist=9), by=table.gm)
    assert fighting.result(pending.move) == (str(copy.pk), 5, True, "wounded")
    assert fresh(shot).waiting


def _lose_the_roll(script):
    script["purpose"] = "no such roll"


def _aim_the_leader_elsewhere(script):
    script["attack"]["shots"][0]["targets"] = [["extra-1", 0]]


def _overload_the_weapon(script):
    for shot in script["attack"]["shots"]:
        shot["arm"]["damage"]["bands"] = [10_000]


@pytest.mark.parametrize("edit", [_lose_the_roll, _aim_the_leader_elsewhere, _overload_the_weapon])
def test_a_waiting_scene_that_cannot_be_worked_out_can_still_be_taken_back(table, edit):
    CampaignPowers(table.campaign).hide("Force Lightning", False, by=table.gm)
    ana, bo = (table.character(name, powers=["Force Lightning", "Absorb/Dissipate Energy"], **JEDI) for name in "AB")
    squad = fighting.enter(table, fighting.trooper(table), 2)
    if edit is _lose_the_roll:
        cast(table, ana, "Force Lightning", bo)
    else:
        fighting.attack(table, squad, "Rifle", bo, command=Command(fighting.members(table, squad)[0], 3))
    file = json.loads(exported(table.campaign, table.gm))
    edit(next(move for move in file["moves"] if move.get("waiting"))["scene"]["script"])
    table.campaign = moved(json.dumps(file).encode(), table.gm)
    assert waiting_for(table.campaign.member(table.gm), fighting.roster(table)) == []
    assert fresh(rounds.take_back_move(Move.objects.filter(waiting=True).last(), by=table.gm)).taken_back


def test_the_importers_news_links_into_the_new_campaign(table, jedi):
    with table.campaign.locked():
        table.campaign.member(table.gm).tell("Look at this step.", url=jedi.trainings.first().get_absolute_url())
    campaign = moved(exported(table.campaign, table.gm), table.outsider)
    step = campaign.characters.get(name=jedi.name).trainings.first()
    assert campaign.member(table.outsider).notices.first().url == step.get_absolute_url()


def test_nobody_is_impersonated_or_seated_by_name(table, jedi):
    campaign = moved(exported(table.campaign, table.gm), table.outsider)
    assert [(member.user, member.role) for member in campaign.members.all()] == [(table.outsider, Role.GM)]
    actors = {entry.actor for entry in Entry.objects.filter(character__campaign=campaign)}
    assert {str(actor) for actor in actors} == {"gm", "player"}
    assert not any(actor.is_active or actor.has_usable_password() for actor in actors)
    assert User.objects.get_by_natural_key("player") == table.player
    copy = campaign.characters.get(name=jedi.name)
    assert (copy.owner, copy.player_name) == (None, "player")


def test_an_award_stays_withheld_after_a_move_until_its_roll_is_settled(table, jedi):
    Entry.objects.adjust(jedi, {Currency.DSP: 2}, by=table.gm, reason="Anger.")
    table.award({jedi: 7})
    copy = moved(exported(table.campaign, table.gm), table.outsider).characters.get(name=jedi.name)
    Entry.objects.move_credits(copy, 5, by=table.outsider)
    assert cp(copy) == cp(jedi)
    copy.questions.get(kind="fall").roll_to_fall(by=table.outsider, face=6)
    assert cp(copy) == cp(jedi) + 7


def test_a_player_who_is_invited_again_claims_their_sheet_and_is_asked_anew_whether_it_teaches(table, jedi):
    campaign = moved(exported(table.campaign, table.gm), table.outsider)
    Invitation.objects.to_campaign(campaign, by=table.outsider, role=Role.PLAYER).accept(table.player)
    copy = campaign.characters.get(name=jedi.name)
    copy.claim(by=table.player)
    copy.hand_to(copy.claimant, by=table.outsider)
    assert Entry.objects.move_credits(copy, -5, by=table.player).actor == table.player
    assert copy.mentorships.get().state == "offered"


def test_a_lone_players_character_is_the_importers(table):
    campaign = Campaign.objects.start(by=table.player, name="Alone", solo=True)
    Opening.objects.enter(campaign, numbers(), {"name": "Rue"}, by=table.player)
    copy = moved(exported(campaign, table.player), table.other)
    rue = copy.characters.get()
    assert (copy.solo, copy.rules, rue.owner.user, rue.player_name) == (True, campaign.rules, table.other, "other")


def test_secrets_of_the_site_and_of_other_people_stay_behind(table, jedi):
    invitation = Invitation.objects.to_campaign(table.campaign, by=table.gm, role=Role.PLAYER)
    Webhook.objects.create(campaign=table.campaign, address="https://discord.com/api/webhooks/1/webhook-token")
    User.objects.update(email="someone@example.org")
    text = exported(table.campaign, table.gm).decode()
    behind = (invitation.token, "webhook-token", "example.org", table.gm.password, "own suspicion", "Unsent")
    assert [secret for secret in behind if secret in text] == []
    assert all(carried in text for carried in ("The GM's twist", "The GM's own reminder", "Night Step", "an ambush"))


def test_only_a_gm_exports_a_campaign(table):
    with pytest.raises(PermissionDenied):
        exported(table.campaign, table.player)


def test_a_ledger_that_does_not_add_up_leaves_nothing_behind(table, jedi):
    file = json.loads(exported(table.campaign, table.gm))
    file["balances"][0]["amount"] += 100
    counts = Campaign.objects.count(), User.objects.count(), Entry.objects.count()
    with pytest.raises(Damaged, match=r"at characters, id 1: Kira Sunward's ledger doesn't add up: .*the sheet has"):
        moved(json.dumps(file).encode(), table.outsider)
    assert (Campaign.objects.count(), User.objects.count(), Entry.objects.count()) == counts


def test_an_imported_campaign_can_be_deleted(table, jedi):
    moved(exported(table.campaign, table.gm), table.outsider).erase(by=table.outsider)
    assert list(Campaign.objects.all()) == [table.campaign]
