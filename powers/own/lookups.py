"""A lookup names a question and its answers, and a GM can reword either. Its results follow them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from d6.circumstances import OneOf
from d6.power_results import Lookup
from d6.power_rolls import Roll
from d6.powers import Power


def lookups_for(rolls: Sequence[Roll], original: Power) -> Iterator[Lookup]:
    """Those of the original, in the words of the new rolls. A row goes with its answer."""
    before, after = _tables(original.all_rolls), _tables((*rolls, *original.further_rolls))
    added = [table for ask, table in after.items() if ask not in before]
    for lookup in original.lookups:
        old = before[lookup.ask]
        candidates = [after[old.ask]] if old.ask in after else added
        for new in candidates:
            labels = _reworded(old, new)
            if rows := tuple((labels[label], cells) for label, cells in lookup.rows if label in labels):
                yield replace(lookup, ask=new.ask, rows=rows)
                break


def _tables(rolls: Sequence[Roll]) -> dict[str, OneOf]:
    return {each.ask: each for roll in rolls for each in roll.circumstances if isinstance(each, OneOf)}


def _reworded(old: OneOf, new: OneOf) -> dict[str, str]:
    """What each answer is called now. One that is gone became the new one in its place, or else at its difficulty."""
    labels = {label: label for label in old.choices if label in new.choices}
    added = {label: amount for label, amount in new.rows if label not in labels}
    for place, (label, amount) in enumerate(old.rows):
        if label in labels:
            continue
        in_its_place = [new.choices[place]] if len(new.rows) == len(old.rows) else []
        as_hard = [each for each in added if added[each] == amount]
        if heir := next((each for each in (*in_its_place, *as_hard) if each in added), None):
            labels[label] = heir
            del added[heir]
    return labels
