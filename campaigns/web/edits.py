"""A form that was left open while someone else changed the same thing undoes none of their work.

The page carries a checksum of each line or choice that it showed. When it comes back, that tells what was edited on it
from what has changed since.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar
from zlib import crc32

from django.forms import BaseForm, BoundField, MultipleChoiceField, Select, Textarea

from campaigns.web.form_data import untouched

F = TypeVar("F", bound=BaseForm)
SHOWN = "shown"


def editing(form: F, fields: Iterable[BoundField] | None = None, *, rows: Iterable[BoundField] = ()) -> F:
    """Call it before the form is validated. `fields` are those to look after, if they aren't just the form's own.

    `rows` are fields that are named by their place in a list. Two people's edits to those are never combined, since
    a row that one of them removed has moved the rest.
    """
    numbered = {bound.html_name: bound for bound in rows}
    watched = {bound.html_name: bound for bound in (form if fields is None else fields)} | numbered
    stored = {name: _as_sent(watched[name], values) for name, values in untouched(watched.values()).items()}
    form.initial[SHOWN] = json.dumps(
        {name: _checksum(values) for name, values in stored.items()}, separators=(",", ":")
    )
    if (shown := _shown(form)) is None:
        return form

    data, clashes = form.data.copy(), []  # type: ignore[attr-defined]
    edited = {name for name in watched if _checksum(data.getlist(name)) != shown.get(name, "")}
    if edited & numbered.keys():
        edited |= numbered.keys()
    for name, bound in watched.items():
        typed, now, before = data.getlist(name), stored[name], str(shown.get(name, ""))
        if name not in edited or _checksum(typed) == _checksum(now):
            data.setlist(name, now)  # with its own line endings, so that the form sees no change
        elif _checksum(now) == before:
            continue
        elif isinstance(bound.field, MultipleChoiceField) or isinstance(bound.field.widget, Textarea):
            both = _merged(before.split(), _parts(typed), _parts(now))
            data.setlist(name, both if isinstance(bound.field, MultipleChoiceField) else ["\n".join(both)])
            clashes.append(f"“{bound.label}” was changed while this form was open. It now has both sets of changes.")
        else:
            clashes.append(f"“{bound.label}” was changed to “{_words(bound, now)}” while this form was open.")
        bound.form.data = data
    for clash in clashes and [*dict.fromkeys(clashes), "Nothing is saved yet. Check the form, and save it again."]:
        form.add_error(None, clash)
    return form


def _as_sent(bound: BoundField, values: list[str]) -> list[str]:
    """A list with nothing chosen sends its first option."""
    options = dict(bound.field.widget.choices) if isinstance(bound.field.widget, Select) and values == [""] else {}
    return [str(next(iter(options)))] if options and "" not in options else values


def _shown(form: BaseForm) -> dict[str, object] | None:
    with suppress(ValueError, TypeError):
        return dict(json.loads(form.data.get(SHOWN, "")))
    return None


def _parts(values: list[str]) -> list[str]:
    return [line for value in values for line in value.strip().splitlines()]


def _sum(part: str) -> str:
    return f"{crc32(part.encode()):x}"


def _checksum(values: list[str]) -> str:
    """A browser sends choices in the page's order, and lines with its own endings."""
    return " ".join(map(_sum, _parts(sorted(values))))


def _merged(before: list[str], typed: list[str], now: list[str]) -> list[str]:
    kept = [part for part in typed if part in now or _sum(part) not in before]
    return kept + [part for part in now if part not in typed and _sum(part) not in before]


def _words(bound: BoundField, values: list[str]) -> str:
    labels = {str(value): label for value, label in getattr(bound.field, "choices", ()) if isinstance(label, str)}
    return labels.get(value := "".join(values), value)
