"""What a setting is, and the kinds of value that one can take."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from d6.dice import code
from d6.house_rules import HouseRules
from d6.rulebook import Rulebook

Value = bool | int | str | None


@dataclass(frozen=True)
class Options:
    options: Mapping[Value, str]

    def words(self, value: Value) -> str:
        return self.options[value]

    def fault(self, value: object) -> str:
        # By type as well, because 1 == True.
        offered = any(type(value) is type(option) and value == option for option in self.options)
        return "" if offered else "Choose one of its options."


@dataclass(frozen=True)
class Number:
    least: int
    most: int
    pattern: str = "{}"
    without: str = ""  # what no number at all means, where that is allowed

    def words(self, value: Value) -> str:
        return self.without if value is None else self.pattern.format(value)

    def fault(self, value: object) -> str:
        fits = self.least <= value <= self.most if type(value) is int else value is None and self.without
        return "" if fits else f"Enter a whole number from {self.least} to {self.most}."


@dataclass(frozen=True)
class Dice:
    least: int
    most: int

    def words(self, value: Value) -> str:
        assert isinstance(value, int)
        return code(value)

    def fault(self, value: object) -> str:
        fits = type(value) is int and self.least <= value <= self.most
        return "" if fits else f"Enter a code from {code(self.least)} to {code(self.most)}."


@dataclass(frozen=True)
class Setting:
    name: str  # its field of `HouseRules`
    label: str
    values: Options | Number | Dice
    example: Callable[[Rulebook], str]

    def value(self, rules: HouseRules) -> Value:
        value: Value = getattr(rules, self.name)
        return value

    def words(self, rules: HouseRules) -> str:
        return self.values.words(self.value(rules))

    @property
    def default(self) -> str:
        return self.words(HouseRules())

    def differs(self, rules: HouseRules) -> bool:
        return self.value(rules) != self.value(HouseRules())


@dataclass(frozen=True)
class Group:
    title: str
    settings: tuple[Setting, ...]
    note: str = ""
