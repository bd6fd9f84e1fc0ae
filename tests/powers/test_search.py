import pytest

from powers.catalogue import built_in
from powers.search import Search


def found(**asked):
    return [power.name for power in Search(**asked).run(built_in())]


def test_an_empty_search_lists_everything_in_name_order():
    assert found() == list(built_in())


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("teleki", "Telekinesis"),
        ("sense force", "Sense Force"),
        ("PAIN another’s", "Control Another's Pain"),
        ("dopple", "Doppelganger"),
        ("light saber combat", "Lightsaber Combat"),
        ("mind trick", "Affect Mind"),
        ("orneriness", "Beast Languages"),
        ("binders", "Contort Escape"),
    ],
)
def test_a_power_is_found_by_its_name_an_alias_or_its_rules(text, first):
    assert found(text=text)[0] == first


def test_a_match_in_the_name_comes_before_one_in_the_text():
    assert found(text="lightning")[:2] == ["Force Lightning", "Absorb/Dissipate Energy"]


def test_only_the_starts_of_words_match():
    assert "Create Force Storms" not in found(text="orms")


def test_every_ticked_skill_must_be_used():
    assert found(skills=["sense", "alter"], text="shield", source="core") == ["Lesser Force Shield", "Force Harmony"]


def test_the_dark_side_filter_counts_conditional_points_too():
    assert {"Force Lightning", "Telekinesis"} <= set(found(dark=True))
    assert set(found(dark=False)) == set(built_in()) - set(found(dark=True))


def test_filters_combine():
    assert found(source="reup", kept_up=True) == ["Greater Force Shield"]
    assert len(found(source="reup", kept_up=False)) == 8
