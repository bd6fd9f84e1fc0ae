from pathlib import Path

from jedi.hosting import startup


def run(folder: Path) -> int:
    with startup.existing_site(folder):
        return report()


def report() -> int:
    from characters.audit import audit

    found = audit()
    print(f"campaigns: {found.campaigns}")
    print(f"characters: {found.characters}")
    print(f"entries: {found.entries}")
    print(f"mismatches: {len(found.mismatches)}", *found.mismatches, sep="\n  ")
    return 1 if found.mismatches else 0
