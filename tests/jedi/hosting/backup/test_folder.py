import os
from datetime import UTC, datetime, timedelta

import pytest

from jedi.hosting.backup.folder import BackupFolder, Occasion, worth_keeping
from jedi.hosting.backup.writing import TEMPORARY_PREFIX

NOW = datetime(2031, 5, 20, 23, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@pytest.fixture
def backup_folder(tmp_path):
    return BackupFolder(tmp_path / "backups")


def put(backup_folder, when, occasion=Occasion.SCHEDULED):
    (path := backup_folder.place_for(occasion, when)).touch()
    return path


def test_of_two_years_of_hourly_backups_seven_hours_a_fortnight_and_a_year_are_kept():
    kept = set()
    for hours_ago in reversed(range(2 * 365 * 24)):
        kept = worth_keeping([*kept, NOW - hours_ago * HOUR])
    hours, days = {NOW - n * HOUR for n in range(7)}, {NOW - n * DAY for n in range(14)}
    firsts = [(2030, month) for month in range(7, 13)] + [(2031, month) for month in range(1, 6)]
    assert kept == hours | days | {datetime(*first, 1, tzinfo=UTC) - HOUR for first in firsts}


def test_a_site_that_was_off_for_years_loses_none_on_waking():
    times = [NOW, *(NOW - (1000 + n) * DAY for n in range(13))]
    assert worth_keeping(times) == set(times)


def test_pruning_touches_only_its_own_kind_and_abandoned_drafts(backup_folder):
    scheduled = [put(backup_folder, NOW - n * timedelta(minutes=1)) for n in range(9)]
    others = [put(backup_folder, NOW - 999 * DAY, Occasion.BEFORE_RESTORE)]
    others += [backup_folder.path / name for name in ("scheduled-keep-me.zip", "notes.txt", f"{TEMPORARY_PREFIX}new")]
    for path, when in [
        *((path, NOW) for path in others),
        (backup_folder.path / f"{TEMPORARY_PREFIX}old", NOW - 2 * DAY),
    ]:
        path.touch()
        os.utime(path, (when.timestamp(),) * 2)
    backup_folder.prune(Occasion.SCHEDULED, NOW)
    assert set(backup_folder.path.iterdir()) == {*scheduled[:7], *others}


def test_one_is_due_when_the_last_is_old_enough_whatever_a_wrong_clock_left(backup_folder):
    assert backup_folder.is_due(DAY, NOW)
    put(backup_folder, NOW + 900 * DAY)
    put(backup_folder, NOW - DAY)
    assert backup_folder.is_due(DAY, NOW)
    assert not backup_folder.is_due(DAY, NOW - HOUR)


def test_two_in_one_second_do_not_share_a_name(backup_folder):
    assert put(backup_folder, NOW) != put(backup_folder, NOW)
