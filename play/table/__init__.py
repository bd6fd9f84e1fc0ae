"""The pages that the whole table shares: the GM's screen, the party's ships, and Discord."""
