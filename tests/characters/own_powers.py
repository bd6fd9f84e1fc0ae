"""Short ways to give a campaign a power of its own."""

from characters.house_rules.powers import CampaignPowers
from powers.own.catalogue import blank
from powers.own.values import as_set, values_of

# The form, as a GM might fill it in.
QUENCH = {
    "name": "Quench",
    "summary": "Put out fires.",
    "description": "The flames die down.",
    "time_to_use": "1 round",
    "usable_by": "anyone",
    "keeping": "kept",
    "dropped_by": "stun",
    "force_points": "1",
    "requires": "Telekinesis",
    "roll-alter-uses": "on",
    "roll-alter-proximity": "proximity",
    "roll-alter-ask0": "The fire",
    "roll-alter-rows0": "A small candle: very easy\r\nA bonfire: Moderate\r\nWorse: gm sets",
    "roll-alter-extras": "It is oil: 5",
    "roll-alter-rolls": "alter",
    "roll-alter-counts": "if higher",
    "roll-alter-only_if": "someone feeds it",
    "effect-0-does": "adds to a skill",
    "effect-0-amount": "+1D",
    "effect-0-skill": "Dodge",
}


def values(*requires, **changes):
    least = {"summary": "It helps.", "rolls": {"control": {"base": "Easy"}}, "requires": as_set(requires)}
    return values_of(blank("")) | least | changes


def add_power(table, name, *requires, secret=False, **changes):
    CampaignPowers(table.campaign).add(name, values(*requires, **changes), by=table.gm, secret=secret)
