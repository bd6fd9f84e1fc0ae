"""Words between ‹ and › are taken as they stand. That is how a name or a story can say anything at all.

While a block is read, each such passage is one private-use character, which no pattern takes for a label or a code.
"""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

_FIRST, _LAST = 0xF0000, 0x10FFFD
STAND_INS = f"{chr(_FIRST)}-{chr(_LAST)}"

_STAND_IN = re.compile(f"[{STAND_INS}]")
_PASSAGE = re.compile(f"‹((?:[^‹›]++|‹‹|››)*+)›|[{STAND_INS}]")


def quoted(text: str) -> str:
    return f"‹{text.replace('‹', '‹‹').replace('›', '››')}›"


def is_verbatim(text: str) -> bool:
    return _STAND_IN.search(text) is not None


class Verbatim:
    def __init__(self) -> None:
        self._stand_ins: dict[str, int] = {}
        self._passages: dict[int, str] = {}

    def lift(self, text: str) -> str:
        # A run of opening marks that nothing closes is passed over whole, and so is not tried again from each one.
        return re.sub(f"{_PASSAGE.pattern}|(?P<unclosed>‹(?:[^‹›]++|‹‹|››)*+)", self._stand_in, text)

    def _stand_in(self, match: re.Match[str]) -> str:
        passage = match[0] if match[1] is None else match[1].replace("‹‹", "‹").replace("››", "›")
        point = self._stand_ins.setdefault(passage, _FIRST + len(self._stand_ins)) if not match["unclosed"] else None
        if point is None or point > _LAST:
            return _STAND_IN.sub("\N{REPLACEMENT CHARACTER}", match[0])
        self._passages[point] = passage
        return chr(point)

    def restore(self, value: Any) -> Any:
        """A copy of what was read, with the passages back in place."""
        match value:
            case str():
                return value.translate(self._passages)
            case list():
                return [self.restore(item) for item in value]
            case dict():
                return {key: self.restore(item) for key, item in value.items()}
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{field.name: self.restore(getattr(value, field.name)) for field in fields(value)})
        return value
