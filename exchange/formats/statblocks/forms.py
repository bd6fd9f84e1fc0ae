"""Text copied from a form, on paper or on the web, whose labels lack their colons and whose blanks are ruled."""

import re

from exchange.formats.statblocks.labels import Kind, any_of

FEWEST_BLANKS = 5  # with fewer, the text is no form, and its underscores are its own

_FLAGS = re.I | re.M | re.A
_DASHED = re.compile(rf"^( *+(?:{any_of(Kind.NAMING, Kind.DETAIL, Kind.ANSWER)})) [-–—=] (?=\S)", _FLAGS)
_BLANK = re.compile(r"(?P<colon>: ?)?(?<!_)_{4,}+(?: _{4,}+)*+(?P<last>$)?", re.M)
_COLUMN_HEADINGS = re.compile(r"^(?:name|skill)[ \n|]{1,3}dice$", _FLAGS)
# Only the yes or no at the end shows that each figure belongs to the caption below it.
_FIGURES_ABOVE = re.compile(
    rf"^(?:[0-9,]{{1,20}}\n(?:{any_of(Kind.NUMBER)})\n){{2,5}}(?:yes|no|y|n)\n(?:{any_of(Kind.ANSWER)})$", _FLAGS
)


def relabelled(text: str) -> str:
    unruled, blanks = _BLANK.subn(_for_blank, text)
    text = _COLUMN_HEADINGS.sub("", unruled if blanks >= FEWEST_BLANKS else text)
    return _FIGURES_ABOVE.sub(_captions_first, _DASHED.sub(r"\1: ", text))


def _for_blank(blank: re.Match[str]) -> str:
    """A dash keeps a label from taking the next line for its value."""
    if not blank["colon"]:
        return ","
    return ": " if blank["last"] is None else ": —"


def _captions_first(run: re.Match[str]) -> str:
    lines = run[0].split("\n")
    return "\n".join(f"{caption}: {figure}" for figure, caption in zip(lines[::2], lines[1::2], strict=False))
