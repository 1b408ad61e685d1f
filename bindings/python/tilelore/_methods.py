"""The methods that are easier to write in Python. None of them is on the path of a question."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arrays import Cells, check_shape, numbers
from ._attach import method_of
from ._errors import ArgumentError, LimitError
from ._native import (
    CellSet,
    CrowdPlan,
    Field,
    Fov,
    Path,
    Sight3d,
    Surface,
    TiledProperties,
    Waypoints,
    World,
)
from ._types import SurfaceDef

WALL_LAYERS = ("blocks_move", "blocks_sight")
USUAL_DTYPES = {"blocks_move": "?", "blocks_sight": "?", "cost": "f8", "terrain": "u1"}
# The library reads and writes arrays of these types in place.
ELEMENTS = {np.dtype(code) for code in "? u1 i1 u2 i2 u4 i4 f4 f8".split()}


# ---- Worlds ----


@method_of("from_arrays", World, as_staticmethod=True)
def from_arrays(
    walls: ArrayLike | None = None,
    *,
    blocks_move: ArrayLike | None = None,
    blocks_sight: ArrayLike | None = None,
    cost: ArrayLike | None = None,
    elevation: ArrayLike | None = None,
    terrain: ArrayLike | None = None,
    **options: Unpack[SurfaceDef],
) -> World:
    """Creates a flat world from arrays that are indexed [y, x], or [level, y, x].

    `walls` block movement and sight, in addition to `blocks_move` and `blocks_sight`.
    """
    given = {
        "walls": walls,
        "blocks_move": blocks_move,
        "blocks_sight": blocks_sight,
        "cost": cost,
        "elevation": elevation,
        "terrain": terrain,
    }
    layers = {name: numbers(name, array) for name, array in given.items() if array is not None}
    shape = next((array.shape for array in layers.values()), ())
    if len(shape) not in (2, 3):
        raise ArgumentError("give at least one array, indexed [y, x] or [level, y, x]")
    for name, array in layers.items():
        check_shape(name, array, shape)
    if (both := layers.pop("walls", None)) is not None:
        for name in WALL_LAYERS:
            layers[name] = np.logical_or(both, layers[name]) if name in layers else both
    if len(shape) == 3:
        options.setdefault("levels", shape[0])
    world = World(shape[-1], shape[-2], **options)
    for name, array in layers.items():
        world.set_layer(name, array[0] if len(shape) == 3 and shape[0] == 1 else array)
    return world


def as_rows(array: NDArray[Any]) -> NDArray[Any]:
    return array if array.ndim == 2 else array.reshape(-1, array.shape[-1])


@method_of("set_layer", World)
def set_layer(self: World, layer: str | int, values: ArrayLike) -> None:
    """Sets a whole layer from an array that is indexed [y, x], or from one number.

    The layer is "blocks_move", "blocks_sight", "walls" for both, "cost", "elevation", "terrain", or
    a name that add_layer() was given. If any value is out of range, nothing is set.
    """
    array = numbers("values", values)
    if not array.ndim:
        array = np.full(self.array_shape, array)
    check_shape("values", array, self.array_shape)
    rows = as_rows(array if array.dtype in ELEMENTS else array.astype(np.float64))
    if not rows.flags.aligned or 0 in rows.strides:
        rows = rows.copy()
    for each in WALL_LAYERS if layer == "walls" else (layer,):
        self._copy_layer(each, rows, True)


@method_of("get_layer", World)
def get_layer(self: World, layer: str | int, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """Returns a copy of a whole layer, indexed [y, x]. Changing the copy edits nothing."""
    wanted = np.dtype(USUAL_DTYPES.get(str(layer), "i4") if dtype is None else dtype)
    is_direct = wanted in ELEMENTS and (wanted.kind != "b" or layer in WALL_LAYERS)
    array = np.empty(self.array_shape, wanted if is_direct else np.float64)
    self._copy_layer(layer, as_rows(array), False)
    with np.errstate(over="ignore"):
        result = array.astype(wanted, copy=False)
    # A cost is a fraction, so a float may round it.
    may_round = wanted.kind == "f" and layer == "cost"
    if not is_direct and wanted.kind in "iuf" and not (may_round or np.array_equal(result, array)):
        raise LimitError("the layer has a value that this dtype cannot hold")
    return result


@contextmanager
def batch_of_edits(world: World) -> Iterator[None]:
    world.begin_edits()
    try:
        yield
    finally:
        world.end_edits()


@method_of("edits", World)
def edits(self: World) -> AbstractContextManager[None]:
    """Groups the edits of a `with` block, so that prepared indexes are repaired only once."""
    return batch_of_edits(self)


@method_of("width", World, as_property=True)
def width(self: World) -> int:
    """The number of columns, or 0 if the world is not flat."""
    return self.array_shape[-1] if len(self.array_shape) > 1 else 0


@method_of("height", World, as_property=True)
def height(self: World) -> int:
    """The number of rows, or 0 if the world is not flat."""
    return self.array_shape[-2] if len(self.array_shape) > 1 else 0


@method_of("__repr__", World, Surface)
def describe_space(self: World | Surface) -> str:
    info = self.surface.info if isinstance(self, World) else self.info
    size = "x".join(map(str, self.array_shape[::-1]))
    return f"<tilelore.{type(self).__name__}: {info.shape} of {size} {info.pattern} cells>"


# ---- Sets ----


@method_of("copy", CellSet)
def copy_set(self: CellSet) -> CellSet:
    """Returns a new set of the same cells."""
    return CellSet(self.world, self)


@method_of("__eq__", CellSet)
def has_same_cells(self: CellSet, other: object) -> bool:
    return isinstance(other, CellSet) and np.array_equal(self.cells, other.cells)


setattr(CellSet, "__hash__", None)  # noqa: B010


@method_of("__or__", CellSet)
def union(self: CellSet, other: Cells) -> CellSet:
    result = self.copy()
    result.merge(other)
    return result


@method_of("__and__", CellSet)
def intersection(self: CellSet, other: Cells) -> CellSet:
    result = self.copy()
    result.intersect(other)
    return result


@method_of("__sub__", CellSet)
def difference(self: CellSet, other: Cells) -> CellSet:
    result = self.copy()
    result.subtract(other)
    return result


# In place, because a crowd's units go on reading the very set that they were given.
@method_of("__ior__", CellSet)
def merge(self: CellSet, other: Cells) -> CellSet:
    self.merge(other)
    return self


@method_of("__iand__", CellSet)
def intersect(self: CellSet, other: Cells) -> CellSet:
    self.intersect(other)
    return self


@method_of("__isub__", CellSet)
def subtract(self: CellSet, other: Cells) -> CellSet:
    self.subtract(other)
    return self


# ---- Answers ----


@method_of("__eq__", Path, Fov)
def is_same_answer(self: Path | Fov, other: object) -> bool:
    if not isinstance(other, Path | Fov) or type(self) is not type(other):
        return False
    has_same_cost = getattr(self, "cost", 0) == getattr(other, "cost", 0)
    return has_same_cost and np.array_equal(self.cells, other.cells)


@method_of("__hash__", Path, Fov)
def hash_answer(self: Path | Fov) -> int:
    return hash(self.cells.tobytes())


@method_of("__array__", Field)
def field_array(self: Field, dtype: Any = None, copy: bool | None = None) -> NDArray[np.float64]:
    return np.asarray(self.values(), dtype)


@method_of("__len__", Waypoints)
def count_waypoints(self: Waypoints) -> int:
    return len(self.items)


@method_of("points", Waypoints, as_property=True)
def points(self: Waypoints) -> NDArray[np.float64]:
    """A new array with a row (x, y) for each waypoint. The centre of cell (0, 0) is (0.5, 0.5)."""
    return np.array([each.point for each in self.items], np.float64).reshape(-1, 2)


@method_of("__bool__", CrowdPlan)
def is_whole_plan(self: CrowdPlan) -> bool:
    return self.status == "found"


@method_of("__bool__", Sight3d)
def is_visible(self: Sight3d) -> bool:
    return self.sight.visible


@method_of("to_dict", TiledProperties)
def properties_to_dict(self: TiledProperties) -> dict[str, Any]:
    """Returns the properties, with the inherited ones, as Python's own values."""
    values = self.inherited.to_dict() if self.inherited else {}
    return values | {each.name: property_value(each) for each in self.items}


def property_value(each: _native.TiledProperty) -> Any:
    if each.type == "class":
        return each.members.to_dict()
    if each.type == "list":
        return [property_value(item) for item in each.members.items]
    convert = {"int": int, "object": int, "float": float, "bool": bool}.get(each.type)
    return convert(each.number) if convert else each.text


def where(self: Any) -> tuple[NDArray[np.int32], ...]:
    """The index that selects the cells, in order, from an array that is indexed [y, x]."""
    cells = self.cells
    return tuple(cells.T[::-1]) if cells.ndim == 2 else (cells,)


def cell_array(self: Any, dtype: Any = None, copy: bool | None = None) -> NDArray[np.int32]:
    return np.asarray(self.cells, dtype)


def describe_answer(self: Any) -> str:
    parts = [f"{len(self)} cells"] if hasattr(self, "numbers") else []
    for name in ("name", "status", "visible", "obstacle", "cost", "format"):
        if isinstance(value := getattr(self, name, None), str | bool | float):
            parts.append(f"{name}={value!r}")
    return f"<tilelore.{type(self).__name__}{': ' if parts else ''}{', '.join(parts)}>"


for _class in vars(_native).values():
    if isinstance(_class, type) and "__repr__" not in vars(_class):
        setattr(_class, "__repr__", describe_answer)  # noqa: B010
    if isinstance(_class, type) and hasattr(_class, "numbers"):
        setattr(_class, "where", property(where))  # noqa: B010
        setattr(_class, "__array__", cell_array)  # noqa: B010
