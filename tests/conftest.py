import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from gazecast.cli.main import main

# The hub's client fails in httpcore2 if this timeout is over 24 days.
if int(os.environ.get("HF_HUB_ETAG_TIMEOUT") or 0) > 2_000_000:
    os.environ["HF_HUB_ETAG_TIMEOUT"] = "2000000"

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real studies and reference maps."""
    if "GAZECAST_DATA" not in os.environ:
        pytest.skip("GAZECAST_DATA is not set")
    return Path(os.environ["GAZECAST_DATA"])


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs a `gazecast` command line in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return run
