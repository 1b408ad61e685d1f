"""Checks the arrays that callers give, and converts them without losing a value."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError

Cell: TypeAlias = tuple[int, int] | Any
"""A cell that the library gives: (x, y), or (x, y, level), or a number if the world is not flat."""

CellLike: TypeAlias = Sequence[int] | NDArray[np.integer[Any]] | int | np.integer[Any]
"""A cell that the library takes."""

Cells: TypeAlias = Iterable[CellLike] | NDArray[Any] | CellLike
"""Some cells: a list, an array with a row for each, a mask of booleans, an answer, or one cell."""

Buffer: TypeAlias = bytes | bytearray | memoryview
FilePath: TypeAlias = str | os.PathLike[str]


def numbers(name: str, value: Any) -> NDArray[Any]:
    array = np.asarray(value)
    if array.dtype == object and not array.ndim and isinstance(value, Iterable):
        array = np.asarray(list(value))
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold numbers, not {array.dtype}")
    return array


def check_shape(name: str, array: NDArray[Any], shape: tuple[int, ...]) -> None:
    if array.shape == shape:
        return
    hint = ""
    if array.shape == shape[::-1]:
        hint = ". Arrays are indexed [y, x], so pass the transpose of one that is indexed [x, y]"
    raise ArgumentError(f"{name} must have the shape {shape}, not {array.shape}{hint}")


def convert(name: str, array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    if dtype.kind in "iu" and array.size and not np.can_cast(array.dtype, dtype):
        if array.dtype.kind == "f":
            raise TypeError(f"{name} must hold whole numbers, not {array.dtype}")
        limits = np.iinfo(dtype)
        if int(array.min()) < limits.min or int(array.max()) > limits.max:
            raise ArgumentError(f"{name} holds a number that is out of range")
    return np.require(array, dtype, ["C", "A"])


def coerce(
    name: str, value: Any, dtype: np.dtype[Any], layout: int | tuple[int, ...]
) -> NDArray[Any]:
    """Returns a packed array. `layout` is its shape, or its columns, or 0 for a flat list."""
    array = numbers(name, value)
    if isinstance(layout, tuple):
        check_shape(name, array, layout)
    elif layout and array.size and array.shape[-1:] != (layout,):
        raise ArgumentError(f"{name} must have {layout} columns, not the shape {array.shape}")
    return convert(name, array, dtype)


def cell_rows(name: str, value: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.int64]:
    """Returns a row of coordinates for each cell of a mask or of an array of cells."""
    array, columns = numbers(name, value), len(shape)
    if array.dtype.kind == "b":
        check_shape(name, array, shape)
        array = np.stack(np.unravel_index(np.flatnonzero(array), shape)[::-1], axis=-1)
    elif array.size and columns > 1:
        if array.ndim not in (1, 2) or array.shape[-1] not in (2, columns):
            raise ArgumentError(
                f"{name} must have a row (x, y) for each cell, or be a mask of booleans, "
                f"but it is an array of {array.dtype} with the shape {array.shape}"
            )
        if array.shape[-1] < columns:
            array = np.pad(np.atleast_2d(array), ((0, 0), (0, 1)))
    elif array.size and array.ndim > 1:
        raise ArgumentError(f"{name} must list the numbers of cells, as the surface is not flat")
    return convert(name, array, np.dtype(np.int64))
