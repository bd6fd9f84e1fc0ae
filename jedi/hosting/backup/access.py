"""A restore brings back data, and no way in that has been closed since the backup.

The site is read as plain rows, because before a restore its tables may be any release's.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from django.apps import apps
from django.db import connection
from django.db.models import QuerySet

from d6.words import counted, listed
from jedi.hosting.backup import tables

Row = dict[str, Any]
USERS, MEMBERS = "campaigns_user", "campaigns_member"
KEPT = {
    "password": "the newer password",
    "email": "the newer address",
    "is_active": "the suspension",
    "is_superuser": "no longer being a host",
}


@dataclass(frozen=True)
class Credential:
    noun: str
    model: str
    secret: str
    expires: bool = False
    closed_by: dict[str, bool] = field(default_factory=dict)  # with none, it is revoked by deleting its row

    @property
    def table(self) -> str:
        return str(apps.get_model(self.model)._meta.db_table)

    def live(self) -> QuerySet[Any]:
        rows = apps.get_model(self.model).objects
        found: QuerySet[Any] = rows.open() if self.expires else rows.all()
        return found

    def secrets(self) -> set[str]:
        return {row[self.secret] for row in _rows(self.table) if not any(map(row.get, self.closed_by))}

    def revoke_all_but(self, secrets: set[str]) -> int:
        revoked = self.live().exclude(**{f"{self.secret}__in": secrets})
        count = revoked.count()
        if self.closed_by:
            revoked.update(**self.closed_by)
        else:
            revoked.delete()
        return count


CREDENTIALS = (
    Credential("share link", "characters.ShareLink", "token"),
    Credential("API token", "campaigns.Token", "digest"),
    Credential("invitation", "campaigns.Invitation", "token", expires=True, closed_by={"closed": True}),
    Credential("reset link", "campaigns.ResetLink", "token", expires=True),
    Credential("Discord webhook", "campaigns.Webhook", "address"),
)


@dataclass(frozen=True)
class Access:
    """Who and what could get in at one moment."""

    accounts: dict[tuple[int, str], Row]  # by id and date of joining, which no other site's account shares
    roles: dict[tuple[int, int], str]  # by campaign and user
    secrets: dict[str, set[str]]  # by model
    last_ids: dict[str, int]  # by sequence

    @classmethod
    def read(cls) -> Self:
        return cls(
            accounts={(row["id"], row["date_joined"]): row for row in _rows(USERS)},
            roles={(row["campaign_id"], row["user_id"]): row["role"] for row in _rows(MEMBERS)},
            secrets={kind.model: kind.secrets() for kind in CREDENTIALS},
            last_ids={
                sequence: tables.last_id(sequence)
                for table in tables.copied()
                if not table.startswith(("auth_", "django_"))  # whose rows are made by migrating
                for sequence in tables.sequences(table).values()
            },
        )

    def follows(self, other: Self) -> bool:
        """Whether this is the same site, later on. If so, the other knows of no row or sign-in that this doesn't."""
        shared = self.accounts.keys() & other.accounts.keys()
        return (
            bool(shared)
            and all(
                (self.accounts[key]["last_login"] or "") >= (other.accounts[key]["last_login"] or "") for key in shared
            )
            and all(self.last_ids.get(sequence, last) >= last for sequence, last in other.last_ids.items())
        )


def keep_revoked(before: Access, restored: Access) -> list[str]:
    """Call it once the backup is loaded and migrated. Returns what to tell the host."""
    if not before.follows(restored):
        return [_live(), "Whatever was revoked after the backup was made works again: this database had no record."]
    _keep_progress(before)
    revoked = {kind.noun: kind.revoke_all_but(before.secrets[kind.model]) for kind in CREDENTIALS}
    notes = [f"Kept revoked: {_tally(revoked)}."] if any(revoked.values()) else []
    return [*notes, *_keep_accounts(before, restored), *_regained_roles(before), _live()]


def _keep_progress(before: Access) -> None:
    """So that the site still follows a later backup, if the host tries that next. And no id is given out twice."""
    with connection.cursor() as cursor:
        cursor.executemany(
            "SELECT setval(seqrelid, greatest(%s, nextval(seqrelid) - 1) + 1, false) FROM pg_sequence"
            " WHERE seqrelid = to_regclass(%s)",
            [(last, sequence) for sequence, last in before.last_ids.items()],
        )
        cursor.executemany(
            f"UPDATE {USERS} SET last_login = %s WHERE id = %s AND date_joined = %s",
            [(row["last_login"], *key) for key, row in before.accounts.items()],
        )


def _keep_accounts(before: Access, restored: Access) -> Iterator[str]:
    for key, old in restored.accounts.items():
        if not (new := before.accounts.get(key)):
            continue
        kept = {name: new[name] for name in ("password", "email")}
        kept |= {name: new[name] and old[name] for name in ("is_active", "is_superuser")}
        if changed := [name for name in kept if kept[name] != old[name]]:
            apps.get_model("campaigns.User").objects.filter(pk=old["id"]).update(**kept)
            yield f"Kept for {old['username']}: {listed(KEPT[name] for name in changed)}."


def _regained_roles(before: Access) -> Iterator[str]:
    """A seat is part of a campaign's data, with its characters and notes, so it comes back. The host should know."""
    campaigns = {campaign for campaign, _ in before.roles}
    for member in apps.get_model("campaigns.Member").objects.filter(campaign__in=campaigns).select_related():
        role = before.roles.get((member.campaign_id, member.user_id))
        if role is None or (member.is_gm and role != member.role):
            yield f"{member} is a {'GM of' if member.is_gm else 'player in'} {member.campaign} again."


def _live() -> str:
    return f"Live: {_tally({kind.noun: kind.live().count() for kind in CREDENTIALS}) or 'no links or tokens'}."


def _tally(counts: dict[str, int]) -> str:
    return listed(counted(count, noun) for noun, count in counts.items() if count)


def _rows(table: str) -> list[Row]:
    if table not in tables.names():
        return []
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT to_json(t)::text FROM {tables.quoted(table)} t ORDER BY id")
        return [json.loads(row) for [row] in cursor.fetchall()]
