"""Every version ever released stays readable. Keep a fixture of each in tests/exchange/archive/.

Any change to what is written takes a new `VERSION`, so that an older release refuses the file whole. A new table, or
a new field with a default, needs nothing more. Any other change needs a step in `upgrade`.
"""

from collections import defaultdict

from exchange.archive import VERSION
from exchange.archive.document import Archive
from exchange.formats.parsed import Unreadable
from exchange.formats.secrets import without_quoted_secrets, without_ship_secrets


def require_known(version: object) -> int:
    if type(version) is not int or version < 1:
        raise Unreadable("This file's “version” should be a whole number, from 1. Export it again.")
    if version > VERSION:
        raise Unreadable(
            f"A newer Jedi Tracker wrote this file: its format is version {str(version)[:10]}, and this site reads up "
            f"to version {VERSION}. Ask this site's host to upgrade, then import the same file again."
        )
    return version


def upgrade(archive: Archive, version: int) -> None:
    if version < 2:
        _hide_secrets(archive)


def _hide_secrets(archive: Archive) -> None:
    weapons = defaultdict(list)
    for weapon in archive["ship_weapons"]:
        weapons[weapon["ship"]].append(weapon)
    for ship in archive["ships"]:
        rows, secrets = [ship, *weapons[ship["id"]]], [ship["gm_notes"]]
        for row, notes in zip(rows, without_ship_secrets([row["notes"] for row in rows], secrets), strict=True):
            row["notes"] = notes
        ship["gm_notes"] = "\n\n".join(filter(None, secrets))
    for opening in archive["openings"]:  # whoever imported the sheet has these in their own notes
        opening["remarks"] = without_quoted_secrets(opening["remarks"], [])
