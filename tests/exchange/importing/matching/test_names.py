import pytest

from characters.rules.rulebook import default_rulebook
from d6.skill_aliases import SKILL_ALIASES
from exchange.importing.matching.names import Match, Names, power_names, skill_names
from exchange.importing.matching.spellings import ALSO_COVERED, POWER_ALIASES, SHORT_WORDS

BOOK = default_rulebook()
SKILLS, POWERS = skill_names(BOOK), power_names(BOOK)


@pytest.mark.parametrize(
    ("names", "written", "meant"),
    [
        (SKILLS, "computer prog/repair", "computer programming/repair"),
        (SKILLS, "Comp. Prog. & Repair", "computer programming/repair"),
        (SKILLS, "repulsorlift ops", "repulsorlift operation"),
        (SKILLS, "alien races", "alien species"),
        (SKILLS, "beaurocracy", None),
        (SKILLS, "bureacracy", "bureaucracy"),
        (SKILLS, "dogde", "dodge"),
        (SKILLS, "blasters", "blaster"),
        (SKILLS, "blaster artilery", "blaster artillery"),
        (SKILLS, "ride", None),
        (SKILLS, "cunning", None),
        (SKILLS, "swoop repair", None),
        (SKILLS, "starship shield repair", None),
        (POWERS, "doppleganger", "Doppelganger"),
        (POWERS, "control pian", "Control Pain"),
        (POWERS, "telekenesis", "Telekinesis"),
        (POWERS, "control wind", None),
        (POWERS, "control another's mind", None),
        (POWERS, "force light", None),
        (POWERS, "force pull", None),
        (POWERS, "force shield", None),
        (POWERS, "sense pain", None),
    ],
)
def test_a_slip_is_matched_and_a_neighbour_is_not(names, written, meant):
    assert names.find(written) == (meant and Match(meant, exact=False))


def test_case_spacing_and_punctuation_are_no_slip():
    assert POWERS.find("DIM ANOTHER’S  senses") == Match("Dim Another's Senses", exact=True)
    assert SKILLS.find("Climbing / Jumping") == Match("climbing/jumping", exact=True)


@pytest.mark.parametrize("names", [list(BOOK.skills), list(BOOK.powers), list(BOOK.species)])
def test_no_real_name_is_taken_for_another_when_a_campaign_lacks_it(names):
    taken = {name: Names(set(names) - {name}, short=SHORT_WORDS).find(name) for name in names}
    assert {name: match for name, match in taken.items() if match} == {}


@pytest.mark.parametrize(("names", "real"), [(SKILLS, BOOK.skills), (POWERS, BOOK.powers)])
def test_a_dropped_or_swapped_letter_never_leads_to_another_name(names, real):
    for name in real:
        for at in range(len(name) - 1):
            for slip in (name[:at] + name[at + 1 :], name[:at] + name[at + 1] + name[at] + name[at + 2 :]):
                match = names.find(slip)
                assert not match or match.name == name, slip


def test_every_other_spelling_leads_somewhere():
    assert {*SKILL_ALIASES.values(), *(heir for others in ALSO_COVERED.values() for heir in others)} <= set(BOOK.skills)
    assert set(POWER_ALIASES.values()) <= set(BOOK.powers)
