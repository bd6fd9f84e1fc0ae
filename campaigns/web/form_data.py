"""What a browser would send for a form, so that one can be checked and saved without being shown."""

from collections.abc import Iterable, Mapping

from django.forms import BoundField, MultipleChoiceField
from django.http import QueryDict

Typed = dict[str, list[str]]


def untouched(*forms: Iterable[BoundField]) -> Typed:
    typed: Typed = {}
    for bound in (bound for form in forms for bound in form):
        value = bound.field.prepare_value(bound.initial)
        if isinstance(value, bool):
            typed[bound.html_name] = ["on"] if value else []
        elif isinstance(bound.field, MultipleChoiceField):
            typed[bound.html_name] = list(map(str, value or ()))
        else:
            typed[bound.html_name] = ["" if value is None else str(value)]
    return typed


def sent(typed: Mapping[str, Iterable[str]], into: QueryDict | None = None) -> QueryDict:
    data = QueryDict(mutable=True) if into is None else into
    for name, values in typed.items():
        if values := list(values):
            data.setlist(name, values)
    return data
