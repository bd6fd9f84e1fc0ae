from math import ceil

from d6.words import counted


def wait_in_words(seconds: float) -> str:
    """Rounded up, so that whoever waits that long is let in."""
    return counted(ceil(seconds), "second") if seconds < 60 else counted(ceil(seconds / 60), "minute")
