"""A pytest plugin for mutation runs: no result outlives a test, and no failure is shrunk."""

import resource
import sys

import pytest
from hypothesis import Phase, settings


def pytest_configure():
    resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))


def pytest_sessionstart():
    settings.load_profile("quick")
    settings.register_profile("mutation", settings(), phases=[Phase.explicit, Phase.generate])
    settings.load_profile("mutation")


@pytest.fixture(autouse=True)
def empty_caches():
    """A cached value would hide the mutant of the function that made it."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("cstree_alg.", "tests.")) and "_mutmut_mutated" in vars(module):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()
