from dataclasses import fields, replace

import pytest

from characters.house_rules.rules import example_book
from d6.house_rules import PRESETS, HouseRules
from d6.settings import GROUPS, SETTINGS
from d6.settings.setting import Options


def extremes(setting):
    values = setting.values
    if isinstance(values, Options):
        return list(values.options)
    return [values.least, values.most, *([None] if not values.fault(None) else [])]


def example(name, **rules):
    return SETTINGS[name].example(example_book(HouseRules(**rules)))


def test_every_house_rule_is_described_once():
    described = [setting.name for group in GROUPS for setting in group.settings]
    assert sorted(described) == sorted(field.name for field in fields(HouseRules))


def test_the_presets_hold_only_values_that_a_gm_could_choose():
    assert not any(s.values.fault(s.value(preset.rules)) for s in SETTINGS.values() for preset in PRESETS.values())


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
def test_each_value_has_its_own_words_and_its_own_example(setting):
    books = [example_book(replace(HouseRules(), **{setting.name: value})) for value in extremes(setting)]
    assert len({setting.words(book.rules) for book in books}) == len(books)
    assert len({setting.example(book) for book in books}) == len(books)
    assert all(other.example(book).endswith(".") for other in SETTINGS.values() for book in books)


def test_an_example_is_quoted_under_all_of_the_rules():
    assert "3 CP, 3 days with a teacher, or 6 CP, 12 days alone" in example("force_pip_multiplier")
    assert "6 CP, no time with a teacher" in example(
        "force_pip_multiplier", force_pip_multiplier=2, training_time=False
    )
    assert "takes 21 CP" in example("untaught_power_multiplier", untaught_power_multiplier=3, power_price=7)
    assert "not allowed" in example("untaught_power_multiplier", untaught_power_multiplier=3, power_price=None)
