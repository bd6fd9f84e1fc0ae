"""A ledger is never rewritten, so a power that is secret again is hidden from it as a player reads it."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Case, F, Func, Q, TextField, Value, When
from django.db.models.lookups import IContains

from characters.sheet.ledger import Entry
from d6.stats import Kind

A_SECRET = "a secret power"
# What people typed is left alone. Besides a step's summaries, these are the site's own words that can name a power.
_SUMMARIES = (Entry.Kind.PLAY, Entry.Kind.UNDO)
_REASONS = (Entry.Kind.REFUND, Entry.Kind.DARK_SIDE)


class Secrets:
    """The powers that one reader may not know of. A `known` power keeps its name, even if a secret's is part of it."""

    def __init__(self, powers: Collection[str] = (), known: Collection[str] = ()) -> None:
        self.powers, self.known = powers, known

    def hidden_in(self, text: str) -> str:
        if not any(power in text for power in self.powers):
            return text
        names = _any_of([*self.powers, *self.known])
        return re.sub(rf"(?<!\w)({names})(?!\w)", lambda name: A_SECRET if name[0] in self.powers else name[0], text)

    def words_of(self, kind: str, summary: str, reason: str, *, of_a_step: bool) -> tuple[str, str]:
        """An entry's summary and reason."""
        return (
            self.hidden_in(summary) if of_a_step or kind in _SUMMARIES else summary,
            self.hidden_in(reason) if kind in _REASONS else reason,
        )

    def saying(self, text: str) -> Q:
        """The entries that a search finds. It must confirm no guess."""
        hidden = {"summary": Q(training__isnull=False) | Q(kind__in=_SUMMARIES), "reason": Q(kind__in=_REASONS)}
        found = Q()
        for column, is_hidden in hidden.items():
            has_it = Q(**{f"{column}__icontains": text})  # which is far quicker than the rest
            found |= has_it & (~is_hidden | Q(IContains(self._cut_from(column), text))) if self.powers else has_it
        return found

    def _cut_from(self, column: str) -> Case:
        names = rf"(?<!\w)(?:({_any_of(self.known)})|{_any_of(self.powers)})(?!\w)"
        cut = Func(column, Value(names), Value(r"\1"), Value("g"), function="regexp_replace")
        # The replacement is slow, and few rows need it.
        names_one = When(**{f"{column}__regex": _any_of(self.powers)}, then=cut)
        return Case(names_one, default=F(column), output_field=TextField())

    def left_out_of(self, changes: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        """The sheet holds none of these powers, so what is left still adds up to it."""
        return [
            change for change in changes if change[0] not in (Kind.POWER, Kind.PICKS) or change[1] not in self.powers
        ]

    def redact(self, entry: Entry) -> Entry:
        """Changes only the instance. The database refuses to save it."""
        words = self.words_of(entry.kind, entry.summary, entry.reason, of_a_step=bool(entry.training_id))
        entry.summary, entry.reason = words
        entry.raw_changes = self.left_out_of(entry.raw_changes)
        return entry


def _any_of(names: Collection[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
