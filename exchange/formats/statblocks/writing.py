"""A character as a plain stat block, to paste in a forum."""

from collections import deque
from dataclasses import replace

from exchange.formats.parsed import Unreadable, WrittenCharacter, WrittenShip
from exchange.formats.statblocks.layout import Layout
from exchange.formats.statblocks.reading import read

MOST_TRIES = 60
MOST_REREAD = 500_000  # characters, over all the tries


def write(character: WrittenCharacter) -> str:
    """The block reads back as the same character. Words are put between ‹ and › only where it otherwise would not.

    The reader is the judge of that: words lose their marks by halves, for as long as it reads the same.
    """
    exact = Layout(character, bare=set())
    block = exact.block()
    meant = _read_back(block)
    bare: set[str] = set()
    waiting = deque([sorted(exact.texts, key=lambda text: (not text.isalpha(), len(text), text))])
    for _ in range(min(max(MOST_REREAD // len(block), 3), MOST_TRIES)):
        if not waiting:
            break
        texts = waiting.popleft()
        if _read_back(plainer := Layout(character, bare | set(texts)).block()) == meant:
            block, bare = plainer, bare | set(texts)
        elif half := len(texts) // 2:
            waiting += [texts[:half], texts[half:]]
    return block


def _read_back(block: str) -> list[WrittenCharacter | WrittenShip]:
    try:
        return [replace(each, assumed=[]) for each in read(block)]
    except Unreadable:
        return []
