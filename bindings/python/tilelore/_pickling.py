"""Pickles and copies what a game keeps from turn to turn. Each object takes its world along."""

from typing import Any

from ._attach import method_of
from ._native import CellSet, Crowd, Fog, Fov, LightMap, Path, Scene, World


@method_of("__reduce__", World)
def reduce_world(self: World) -> tuple[Any, ...]:
    return World.from_bytes, (self.to_bytes(),)


@method_of("__reduce__", Crowd, Fog, LightMap, Scene)
def reduce_object(self: Crowd | Fog | LightMap | Scene) -> tuple[Any, ...]:
    return type(self).from_bytes, (self.world, self.to_bytes())


@method_of("__reduce__", CellSet)
def reduce_set(self: CellSet) -> tuple[Any, ...]:
    return CellSet, (self.world,), self.words()


@method_of("__setstate__", CellSet)
def restore_set(self: CellSet, words: Any) -> None:
    self.load_words(words)


@method_of("__reduce__", Path)
def reduce_path(self: Path) -> tuple[Any, ...]:
    return World._restore_path, (self.world, self.cells, self.cost, self.length, self.status)


@method_of("__reduce__", Fov)
def reduce_fov(self: Fov) -> tuple[Any, ...]:
    return World._restore_fov, (self.world, self.cells)
