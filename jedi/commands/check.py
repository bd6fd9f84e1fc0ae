from pathlib import Path

import django

from jedi import schema, startup


def run(folder: Path) -> int:
    with startup.environment(folder, create=False):
        django.setup()
        schema.require_current()
        return report()


def report() -> int:
    from characters.ledger.audit import audit

    found = audit()
    print(f"campaigns: {found.campaigns}")
    print(f"characters: {found.characters}")
    print(f"entries: {found.entries}")
    print(f"mismatches: {len(found.mismatches)}", *found.mismatches, sep="\n  ")
    return 1 if found.mismatches else 0
