"""A label and the text that follows it."""

from dataclasses import dataclass

from exchange.formats.statblocks.labels import Kind

RATED = (Kind.ATTRIBUTE, Kind.ALL_STATS, Kind.SKILLS)
FREE_TEXT = (Kind.STORY, Kind.ASIDE, Kind.GEAR)


@dataclass
class Field:
    kind: Kind
    key: str
    label: str = ""  # as written: the labels and texts of all the fields make up the whole
    text: str = ""
    starts_line: bool = True
    remark: str = ""  # in brackets, within the label

    @property
    def written(self) -> str:
        return self.label + self.text
