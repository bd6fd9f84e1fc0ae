"""JSON merge patches (RFC 7386). A campaign stores one, so whatever it left alone follows the catalogue."""

from typing import Any

Values = dict[str, Any]


def difference(old: Values, new: Values) -> Values:
    """The least patch that turns `old` into `new`. None removes a key."""
    patch: Values = dict.fromkeys(key for key in old if key not in new)
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            if inner := difference(old[key], value):
                patch[key] = inner
        elif value != old.get(key):
            patch[key] = value
    return patch


def patched(values: Values, patch: Values) -> Values:
    result = dict(values)
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = patched(values.get(key, {}), value) if isinstance(value, dict) else value
    return result
