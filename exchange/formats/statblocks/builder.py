"""A character while it is being read."""

from collections import defaultdict

from d6.dice import code
from d6.words import sentence
from exchange.formats.parsed import WrittenCharacter
from exchange.formats.statblocks.phrases import PUNCTUATION, prose, tidy
from exchange.formats.words import quoted


class Builder:
    def __init__(self) -> None:
        self.character = WrittenCharacter()
        self.assumed = self.character.assumed
        self.stated: dict[str, object] = {}
        self.in_abilities = False  # the Force often stands among the special abilities, and more of them follow it
        self._story: defaultdict[str, list[str]] = defaultdict(list)

    def assume(self, decision: str) -> None:
        self.assumed.append(decision)

    def skip(self, words: str) -> None:
        if words.strip(f"{PUNCTUATION}*()"):
            self.character.unread.append(prose(words).lstrip(PUNCTUATION).rstrip(" \n,;|•"))

    def skip_after(self, read: str, words: str) -> None:
        """The words would make no sense alone, so they are reported with what was read before them."""
        self.skip(whole := tidy(read + words if words[:1] in " /-–," else f"{read} {words}"))
        self.assume(f"Of {quoted(whole)}, only {quoted(tidy(read))} was read.")

    def add_story(self, passage: str, words: str, *, gap: str = "\n") -> None:
        if words.strip(PUNCTUATION):
            self._story[passage] += [gap, prose(words)]

    def skip_or_add_ability(self, words: str) -> None:
        """Keep words that stand among the Force's lines and are neither a skill nor a power."""
        if self.in_abilities:
            self.add_story("abilities", words.lstrip(PUNCTUATION))
        else:
            self.skip(words)

    def state(self, field: str, value: object) -> None:
        """Set one of the character's fields. The first value stands, and a different one is reported."""
        first = self.stated.setdefault(field, value)
        setattr(self.character, field, first)
        if first != value:
            what = "the type" if field == "template" else field.removeprefix("is_").replace("_", " ")
            self.assume(f"There are two values for {what}: {_shown(first)} was kept, and {_shown(value)} was not.")

    def rate(self, ratings: dict[str, int], name: str, pips: int) -> None:
        low, ratings[name] = sorted((ratings.get(name, pips), pips))
        if low != ratings[name]:
            self.assume(
                f"The file has {sentence(name)} at both {code(low)} and {code(ratings[name])}. Kept the higher."
            )

    def finish(self) -> WrittenCharacter:
        character = self.character
        character.story = {passage: "".join(parts[1:]) for passage, parts in self._story.items()}
        character.assumed = list(dict.fromkeys(self.assumed))
        character.unread = list(dict.fromkeys(character.unread))
        return character


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return quoted(value) if isinstance(value, str) else str(value)
