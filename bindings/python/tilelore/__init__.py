"""Pathfinding, line of sight, field of view, crowds and map generation for tile-based games.

A cell of a flat world is (x, y), and an array over a world is indexed [y, x]. Start with World,
World.from_arrays() or load(). The manual's page is docs/python.md.
"""

# This file imports names only to export them.
# flake8: noqa

from . import _methods as _methods
from . import _pickling as _pickling
from . import _pictures as _pictures
from ._arrays import Cell as Cell
from ._arrays import CellLike as CellLike
from ._arrays import Cells as Cells
from ._errors import *
from ._files import load as load
from ._native import *
from ._native import version as _version
from ._types import *

__version__ = _version()
