"""A character, its ledger and its story: what every game and every other feature rests on."""
