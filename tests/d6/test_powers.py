import pytest

from d6.powers import Catalogue, CatalogueError, Power


def power(name, *requires, **fields):
    return Power(name=name, skills=("sense",), requires=requires, **fields)


LADDER = Catalogue(
    [power("Top", "Left", "Right"), power("Right", "Foot"), power("Left", "Foot"), power("Foot"), power("apart")]
)


def test_a_catalogue_is_in_name_order_whatever_the_case():
    assert list(LADDER) == ["apart", "Foot", "Left", "Right", "Top"]


def test_the_chain_of_prerequisites_has_each_power_once_and_after_what_it_needs():
    assert LADDER.prerequisites("Top") == ("Foot", "Left", "Right")
    assert LADDER.prerequisites("Foot") == ()


def test_a_power_leads_to_those_that_list_it():
    assert LADDER.leads_to("Foot") == ("Left", "Right")
    assert LADDER.leads_to("Top") == ()


@pytest.mark.parametrize(
    "text", ["Dim Another's Senses", "  dim  another’s SENSES ", "dim-anothers-senses", "DimAnother´s senses", "dim it"]
)
def test_a_power_is_found_however_it_is_typed(text):
    dim = power("Dim Another's Senses", aliases=("Dim It",))
    assert Catalogue([dim]).find(text) is dim


@pytest.mark.parametrize("text", ["", "?", "Foo"])
def test_part_of_a_name_finds_nothing(text):
    assert LADDER.find(text) is None


def test_a_slug_has_no_punctuation():
    assert power("Injure/Kill Another's Foe").slug == "injure-kill-anothers-foe"


def test_a_cycle_is_refused_and_named():
    with pytest.raises(CatalogueError, match="circle: B → C → B"):
        Catalogue([power("A", "B"), power("B", "C"), power("C", "B")])


def test_an_unknown_prerequisite_is_refused():
    with pytest.raises(CatalogueError, match="A: it requires “Nothing”"):
        Catalogue([power("A", "Nothing")])


@pytest.mark.parametrize("second", [power("Rage"), power("rage!"), power("Wrath", aliases=("RAGE",))])
def test_two_powers_cannot_answer_to_one_name(second):
    with pytest.raises(CatalogueError, match="already means Rage"):
        Catalogue([power("Rage"), second])
