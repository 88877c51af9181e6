"""Property tests are seeded and quick; `--hypothesis-profile thorough` runs many fresh cases."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), max_examples=1000, derandomize=False
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data_dir():
    """The folder of published tables, which are not distributed with this package."""
    folder = os.environ.get("CSTREE_ALG_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set CSTREE_ALG_DATA to a folder with the published tables")
    return Path(folder)


@pytest.fixture(scope="session")
def peer_python():
    """The Python of an environment that has the `cstrees` package."""
    python = os.environ.get("CSTREE_ALG_PEER_PYTHON")
    if not python:
        pytest.skip("set CSTREE_ALG_PEER_PYTHON to a Python that has the cstrees package")
    return python
