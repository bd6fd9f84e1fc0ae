"""The check after every test leaves out a campaign's move only when that would show nothing new."""

import pytest

from characters.models import Currency, Entry
from tests import round_trip


@pytest.mark.parametrize(
    ("amounts", "reason", "is_moved"),
    [
        ({Currency.CP: 3}, "Another gift", False),
        ({Currency.CP: -2}, "A gift", True),
        ({Currency.CP: 500}, "A gift", True),
        ({Currency.DAYS: 2}, "A gift", True),
        ({Currency.CP: 2}, "A gift " * 20, True),
        ({Currency.CP: 2}, "A\tgift", True),
    ],
)
def test_a_new_sign_size_choice_or_character_is_moved(table, tmp_path, monkeypatch, amounts, reason, is_moved):
    ana, moves, round_trips = table.character(cp=5), [], round_trip.RoundTrips(tmp_path / "moved")
    with monkeypatch.context() as patch:
        patch.setattr(round_trip, "FUZZ", 1)
        patch.setattr(round_trip, "assert_campaigns_survive_a_move", lambda: moves.append(ana.entries.count()))
        for change, why in (({Currency.CP: 2}, "A gift"), (amounts, reason)):
            Entry.objects.adjust(ana, change, by=table.gm, reason=why)
            round_trips.assert_new_shapes_survive()
    assert moves == ([2, 3] if is_moved else [2])
