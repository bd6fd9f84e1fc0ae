"""Every release's backup restores and upgrades whole. scripts/backup-fixture adds the current release's.

released/every-table holds a site that its release filled more widely than the demo does: both games, a fight, imports.
So it is the one whose every page is opened.
"""

import hashlib
import json
from pathlib import Path

import pytest
from django.conf import global_settings
from django.db import connection

from campaigns.models import Member
from characters.audit import audit
from characters.models import Character
from jedi import __version__
from jedi.commands.restore import opened
from jedi.hosting import schema
from jedi.hosting.backup import tables
from tests.access.walking import ARGUMENT, ROUTES, address
from tests.jedi.hosting.backup.restoring import restore

RELEASED = Path(__file__).with_name("released")

# What later migrations do to released data on purpose.
CHANGED = {  # by "table.column": a function from the released row to the value that it must have now
    "django_content_type.model": lambda row: "signinattempt" if row["model"] == "guess" else row["model"],
    "play_state.condition": lambda row: row["condition"] | ({"round": 1} if is_ahead(row) else {}),
    "play_state.last_move_id": lambda row: None if is_ahead(row) else row["last_move_id"],
}
GONE = {  # by "table.column" or "table": where its data went, and which test follows it there
    "campaigns_campaign.stamp": "It is `cache_revision` now, and only keys the cache.",
    **dict.fromkeys(
        {"play_fight_endings", "play_combatant.acted", "play_combatant.injuries"}
        | {"play_ship.wear", "play_shipweapon.working"},
        "It is in each fighter's condition, and tests/exchange/test_released_fights.py follows it there.",
    ),
    **dict.fromkeys(
        [f"play_{table}.{column}" for table in ("combatant", "ship") for column in ("last_hit", "hit_roll_id")],
        "It only let the last hit be taken back.",
    ),
}


def is_ahead(state):
    """Of the fight, having ended its first round on the sheet."""
    return state["condition"]["round"] == 2


def rows_of(table):
    """By primary key."""
    with connection.cursor() as cursor:
        key = connection.introspection.get_primary_key_column(cursor, table)
        cursor.execute(f"SELECT to_json(t)::text FROM {table} t")
        return {row[key]: row for row in (json.loads(text) for [text] in cursor.fetchall())}


def holds(new, old):
    """A stored JSON object may gain keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return new == old


def losses(before):
    present = tables.names()
    for table in before.keys() - GONE.keys():
        after = rows_of(table) if table in present else {}
        for key, row in before[table].items():
            for column, value in row.items():
                name = f"{table}.{column}"
                expected = CHANGED[name](row) if name in CHANGED else value
                if name not in GONE and not holds(after.get(key, {}), {column: expected}):
                    yield f"{name} of row {key}"


def pages_of(member):
    """Every page that is addressed by a campaign or by a character alone."""
    characters = Character.objects.visible_to(member.user).filter(campaign=member.campaign)
    for argument, ids in {
        "campaign_id": [member.campaign_id],
        "character_id": [each.pk for each in characters[:2]],
    }.items():
        for route in ROUTES.values():
            if ARGUMENT.findall(route) == [argument] and not route.startswith("/api/"):
                yield from ((route, address(route, {argument: each})) for each in ids)


def assert_as_recorded(expected, client):
    """What the release itself said of its data."""
    assert audit().entries == expected["entries"]
    assert client.post("/sign-in/", expected["gm"]).status_code == 302
    for page, balances in expected["balances"].items():
        character = next(each for each in Character.objects.all() if each.get_absolute_url() == page)
        assert balances.items() <= character.balances().items()
        assert client.get(page, follow=True).status_code == 200
    portrait = client.get(expected["portrait"]["address"]).content
    assert hashlib.sha256(portrait).hexdigest() == expected["portrait"]["sha256"]


def test_this_release_has_left_a_backup():
    assert (RELEASED / f"{__version__}.zip").exists()


@pytest.mark.usefixtures("db", "same_tables_are_only_emptied", "pdfs_as_data")
@pytest.mark.parametrize("path", sorted(RELEASED.rglob("*.zip")), ids=lambda path: str(path.relative_to(RELEASED)))
def test_a_released_backup_restores_and_upgrades_whole(path, client, signed_in, settings, monkeypatch, tmp_path):
    before, migrate = {}, schema.migrate

    def read_and_migrate():
        with opened(str(path)) as backup:
            assert tables.migrations() == backup.manifest.migrations
        before.update({table: rows_of(table) for table in tables.copied()})
        migrate()

    monkeypatch.setattr(schema, "migrate", read_and_migrate)
    restore(path, tmp_path, overwrite=False)

    assert not schema.is_behind()
    assert before["characters_entry"]
    assert list(losses(before)) == []
    assert audit().mismatches == []
    if path.parent == RELEASED:
        settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
        assert_as_recorded(json.loads(path.with_suffix(".json").read_text()), client)
    takes_only_forms = set()
    for member in Member.objects.order_by("campaign", "role", "id").distinct("campaign", "role"):
        client = signed_in(member.user)
        assert client.get(member.campaign.get_absolute_url(), follow=True).status_code == 200
        for route, page in pages_of(member) if path.parent.name == "every-table" else ():
            status = 405 if route in takes_only_forms else client.get(page).status_code
            assert status < 500, page
            if status == 405:
                takes_only_forms.add(route)


def test_a_lost_row_column_or_value_would_be_noticed(table):
    member = table.campaign.member(table.other)
    before = {"campaigns_member": rows_of("campaigns_member")}
    Member.objects.filter(pk=member.pk).update(role="gm")
    assert list(losses(before)) == [f"campaigns_member.role of row {member.pk}"]
    before["campaigns_member"][member.pk] |= {"role": "gm", "dropped": None}
    assert list(losses(before)) == [f"campaigns_member.dropped of row {member.pk}"]
    before["campaigns_member"] = {0: {"id": 0}}
    assert list(losses(before)) == ["campaigns_member.id of row 0"]
