"""Words between ‹ and › are taken as they stand. That is how a name or a story can say anything at all.

While a block is read, each such passage is one private-use character, which no pattern takes for a label or a code.
"""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

from exchange.formats.limits import require_at_most

_FIRST, _LAST = 0xF0000, 0xFFFFD
MOST_PASSAGES = _LAST - _FIRST
_STAND_IN = re.compile(f"[{chr(_FIRST)}-{chr(_LAST)}]")
# A passage that nothing closes is matched too, so that it is not tried again from each mark within it.
_PASSAGE = re.compile(f"‹(?P<words>(?:[^‹›]++|‹‹|››)*+)(?P<closed>›)?|{_STAND_IN.pattern}")


def marked(text: str) -> str:
    return f"‹{text.replace('‹', '‹‹').replace('›', '››')}›"


def is_verbatim(text: str) -> bool:
    return _STAND_IN.search(text) is not None


class Verbatim:
    def __init__(self) -> None:
        self._stand_ins: dict[str, int] = {}
        self._passages: dict[int, str] = {}

    def lift(self, text: str) -> str:
        return _PASSAGE.sub(self._stand_in, text)

    def _stand_in(self, match: re.Match[str]) -> str:
        if not match["closed"]:
            return _STAND_IN.sub(lambda own: self._keep(own[0]), match[0])
        return self._keep(match["words"].replace("‹‹", "‹").replace("››", "›"))

    def _keep(self, passage: str) -> str:
        point = self._stand_ins.setdefault(passage, _FIRST + len(self._stand_ins))
        require_at_most(MOST_PASSAGES, len(self._stand_ins), "passages between ‹ and ›", "This text")
        self._passages[point] = passage
        return chr(point)

    def with_marks(self, text: str) -> str:
        """The text with its passages back in place, and between their marks."""
        return _STAND_IN.sub(lambda stand_in: marked(self.restore(stand_in[0])), text)

    def restore(self, value: Any) -> Any:
        """A copy of what was read, with the passages back in place."""
        if not self._passages:
            return value
        match value:
            case str():
                return value.translate(self._passages)
            case list() | tuple():
                return type(value)(map(self.restore, value))
            case dict():
                return {self.restore(key): self.restore(item) for key, item in value.items()}
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{field.name: self.restore(getattr(value, field.name)) for field in fields(value)})
        return value
