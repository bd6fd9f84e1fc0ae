"""A fight that was running in release 0.1.0 goes on, whether its database is upgraded or its export imported.

Both fixtures hold the same one, in which Kira has ended the round on her sheet. Each gets the same further marks.
"""

import json
from random import Random
from types import SimpleNamespace

import pytest
from django.db import connection

from campaigns.models import Campaign, User
from d6.condition import Condition
from d6.ships import Fault, HullDamage, Wear
from d6.wounds import Wound
from exchange.archive.models import Arrival
from exchange.archive.reading import read
from exchange.formats.parsed import Unreadable
from jedi.commands import restore
from jedi.hosting import schema
from jedi.hosting.backup import loading
from play import fights, initiative
from play.models import Combatant, Move
from play.moves import rounds
from tests.exchange.archive.files import FIXTURES, broken_pages, encoded
from tests.exchange.archive.scenes import content, exported, moved
from tests.jedi.hosting.backup.test_upgrade import RELEASED
from tests.play import fighting

INJURIES = [{"stuns": [1]}, {"wound": 3}, {"wound": 1}]
GUNS = [("Light Ion Cannon", "", False), ("Disabler", "Damage: 4D (ionization)", True), ("Lion's Claw", "", True)]


def upgraded(kira):
    with restore.opened(str(RELEASED / "every-table" / "0.1.0.zip")) as backup:
        loading.load(backup)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE play_combatant SET injuries = %s, acted = true WHERE id = 3", [json.dumps(INJURIES)])
        cursor.execute("UPDATE play_combatant SET acted = true WHERE id = 2")
        cursor.execute("UPDATE play_state SET condition = condition || %s WHERE character_id = 1", [json.dumps(kira)])
        cursor.executemany(
            "INSERT INTO play_shipweapon (name, notes, working, ship_id, skill, scale, fire_control, damage)"
            " VALUES (%s, %s, %s, 1, 'starship gunnery', '', 0, 12)",
            GUNS,
        )
    connection.check_constraints()
    schema.migrate()
    return Campaign.objects.get(characters=1)


def version_1():
    return json.loads((FIXTURES / "version-1" / "d6-campaign.json").read_bytes())


def imported(kira):
    file = version_1()
    file["combatants"][2] |= {"injuries": INJURIES, "acted": True}
    file["combatants"][1]["acted"] = True
    file["states"][0]["condition"] |= kira
    for number, (name, notes, working) in enumerate(GUNS, start=2):
        file["ship_weapons"].append(
            file["ship_weapons"][0] | {"id": number, "name": name, "notes": notes, "working": working}
        )
    gm = User.objects.create_user("gm")
    return Arrival.objects.receive(read(encoded(file)), by=gm).start_campaign(by=gm)


def opened(carry, **kira):
    campaign = carry(kira)
    table = SimpleNamespace(campaign=campaign, gm=campaign.members.filter(role="gm")[0].user)
    table.kira, table.pell, table.troopers = sorted(fighting.roster(table).places, key=lambda place: place.pk)
    return table


both_ways = pytest.mark.parametrize("carry", [upgraded, imported])


@both_ways
def test_it_stands_as_it_did_and_can_be_fought_on(db, signed_in, carry):
    table = opened(carry, actions=2)
    first, second, third = (extra.condition for extra in table.troopers.members)
    assert first == Condition(stuns=(1,), done=1, turns=1)
    assert second.wound is Wound.INCAPACITATED
    assert third.wound is Wound.WOUNDED
    assert table.kira.initiative == 8
    assert table.kira.condition.actions_left == 0
    assert table.pell.condition.actions_left == 0
    ship = table.campaign.ships.get()
    assert ship.wear == Wear(HullDamage(1), faults=(Fault.HYPERDRIVE_SLOW,), guns_out=("Light Ion Cannon",))
    assert [gun.name for gun in ship.weapons.filter(ion=True)] == ["Light Ion Cannon", "Disabler"]
    assert broken_pages(table.campaign, signed_in(table.gm), [table.kira.character]) == []

    initiative.roll_for_the_rest(table.campaign, by=table.gm)
    fighting.end_round(table)
    kira, target = table.kira.character, table.troopers.members[2]
    assert fighting.state(table, kira).round == 2  # which her sheet had reached by itself
    assert fighting.state(table, kira).actions_left == 1
    assert fighting.state(table, kira).active("Control Pain")
    was = fighting.state(table, target)
    shot = fighting.attack(table, kira, "Blaster Pistol", target, dice=Random(1), totals={"attack": 40, "damage": 60})
    assert fighting.state(table, target).wound is Wound.KILLED
    rounds.take_back_move(shot, by=table.gm)
    assert fighting.state(table, target) == was
    data = exported(table.campaign, table.gm)
    assert content(exported(moved(data, table.gm), table.gm))["extras"] == content(data)["extras"]
    fights.end(table.campaign, by=table.gm)


@both_ways
def test_a_force_point_spent_a_round_ahead_still_doubles_an_action_and_extras_given_no_dice_have_2d(db, carry):
    """One test, since an upgrade takes seconds."""
    table = opened(carry, force_points=[2])
    assert table.kira.condition.on_force_point
    assert table.kira.condition.actions_left == 1

    Combatant.objects.update(perception=0)
    sheet = fighting.roster(table)[table.troopers.members[0].key].actor.sheet
    assert (sheet.attribute("perception"), sheet.attribute("dexterity")) == (6, 6)


def test_a_version_1_move_that_left_its_character_unhurt_in_round_1_still_says_so(db):
    file = version_1()
    file["moves"][0] |= {"before": {"wound": 1}, "after": {}}
    moved(encoded(file), User.objects.create_user("gm"))
    assert Move.objects.first().after == {"round": 1}


def test_what_only_version_1_has_is_checked_there_and_refused_in_a_later_file(db):
    file, gm = version_1(), User.objects.create_user("gm")
    with pytest.raises(Unreadable, match="has no such part"):
        moved(encoded(file | {"version": 2}), gm)
    file["combatants"][2]["injuries"] = [{"wound": 9}]
    with pytest.raises(Unreadable, match=r"combatants, row 3, injuries\.0\.wound"):
        moved(encoded(file), gm)
