"""requirements/ must follow pyproject.toml. When it doesn't, run scripts/lock."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.jedi.processes import CHECKOUT

PYPROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
DECLARED = {"run": PYPROJECT["project"]["dependencies"]}
DECLARED["dev"] = DECLARED["run"] + PYPROJECT["dependency-groups"]["dev"]


def pins(lock):
    """Each pin's name and version, with the hashes and comments beneath it."""
    text = (CHECKOUT / f"requirements/{lock}.txt").read_text()
    return re.findall(r"^([\w.-]+)==(\S+).*\n((?: .*\n)*)", text, re.MULTILINE)


@pytest.mark.parametrize("lock", DECLARED)
def test_a_lock_pins_just_what_is_declared_within_its_bounds(lock):
    bounds = {canonicalize_name(each.name): each.specifier for each in map(Requirement, DECLARED[lock])}
    direct = [(name, version) for name, version, beneath in pins(lock) if "pyproject.toml" in beneath]
    assert {name for name, _ in direct} == set(bounds)
    assert [(name, version) for name, version in direct if version not in bounds[name]] == []


@pytest.mark.parametrize("lock", DECLARED)
def test_a_lock_hashes_every_pin_and_leaves_the_index_to_the_user(lock):
    assert all("--hash=sha256:" in beneath for _, _, beneath in pins(lock))
    assert "://" not in (CHECKOUT / f"requirements/{lock}.txt").read_text()


def test_the_tests_run_on_the_versions_that_hosts_get():
    assert {pin[:2] for pin in pins("run")} <= {pin[:2] for pin in pins("dev")}
