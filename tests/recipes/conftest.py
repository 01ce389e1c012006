import sys

import pytest


@pytest.fixture(scope="module", autouse=True)
def one_torch_thread():
    """Beside other test workers, torch's threads mostly wait for one another."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
