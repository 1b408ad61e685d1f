import numpy as np
import pytest

import tilelore as tl


@pytest.fixture
def walls():
    """A map 20 wide and 12 high, with a wall at x = 8 that leaves the last two rows open."""
    walls = np.zeros((12, 20), bool)
    walls[:10, 8] = True
    return walls


@pytest.fixture
def world(walls):
    return tl.World.from_arrays(walls)
