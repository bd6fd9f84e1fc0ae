"""What a release has shipped for its users' data never changes. A release adds its own lines to released.sha256."""

import hashlib
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
PINNED = dict(line.split()[::-1] for line in (CHECKOUT / "tests/released.sha256").read_text().splitlines())


def test_released_migrations_and_fixtures_are_as_they_were():
    digests = {name: hashlib.sha256((CHECKOUT / name).read_bytes()).hexdigest() for name in PINNED}
    assert digests == PINNED


def test_every_released_backup_is_pinned():
    backups = {str(path.relative_to(CHECKOUT)) for path in CHECKOUT.glob("tests/jedi/hosting/backup/released/**/*.*")}
    assert backups - PINNED.keys() == set()
