"""Who may open a route. The scene's character, step and entry are the player's."""

from typing import NamedTuple

ROLES = ("stranger", "outsider", "other", "player", "gm")  # a stranger has not signed in

ANYONE = frozenset(ROLES)
ACCOUNTS = ANYONE - {"stranger"}
MEMBERS = frozenset({"other", "player", "gm"})
MANAGERS = frozenset({"player", "gm"})
GM = frozenset({"gm"})
NOBODY = frozenset()
BOTS = frozenset({"those who send a token"})
ABSENT = frozenset({"the players of another game"})


class Split(NamedTuple):
    """A route that more people may read than post to."""

    get: frozenset
    post: frozenset
