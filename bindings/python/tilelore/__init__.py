"""Pathfinding, line of sight, field of view, crowds and map generation for tile-based games.

A cell of a flat world is (x, y), and an array over a world is indexed [y, x]. Start with World,
World.from_arrays() or load(). The manual's page is docs/python.md.
"""

from . import _methods as _methods
from . import _pictures as _pictures
from ._arrays import Cell as Cell
from ._arrays import CellLike as CellLike
from ._arrays import Cells as Cells
from ._errors import *  # noqa: F403
from ._files import load as load
from ._native import *  # noqa: F403
from ._native import version as _version
from ._types import *  # noqa: F403

__version__ = _version()
