"""Draws answers on their world, and shows worlds and answers as pictures in a notebook."""

from collections.abc import Callable
from typing import Any, get_args

import numpy as np

from ._attach import method_of
from ._native import (
    Area,
    CellSet,
    Crowd,
    CrowdPlan,
    Field,
    Fog,
    Fov,
    LightMap,
    Line,
    Owners,
    Path,
    Picture,
    Range,
    Rings,
    Sight,
    Turns,
    Waypoints,
    World,
)
from ._types import Ink

NOTEBOOK_PIXELS = 600
INKS: tuple[Ink, ...] = get_args(Ink)


def draw_path(picture: Picture, path: Path | Turns, ink: Ink | None) -> None:
    if path:
        picture.route(path, ink or "blue")
        picture.marker(path[0], "A", "green")
        picture.marker(path[-1], "B", "purple")


def draw_waypoints(picture: Picture, path: Waypoints, ink: Ink | None) -> None:
    for before, after in zip(path.items, path.items[1:], strict=False):
        if not after.by_link:
            end = before.point.x + after.leg.x, before.point.y + after.leg.y
            level = picture.world.cell_coords(after.cell).level
            picture.segment(before.point, end, level, ink or "blue")
    if path:
        picture.marker(path.items[0].cell, "A", "green")
        picture.marker(path.items[-1].cell, "B", "purple")


def draw_sight(picture: Picture, sight: Sight, ink: Ink | None) -> None:
    picture.tint(sight[: sight.reached], ink or "yellow")
    if len(sight):
        picture.marker(sight[0], "A", "green")
        picture.marker(sight[-1], "B", "purple")
    if sight.blocker is not None:
        picture.tint(sight.blocker, "red")


def draw_field(picture: Picture, field: Field, ink: Ink | None) -> None:
    values = field.values()
    has_value = np.isfinite(values)
    picture.shade(has_value, values[has_value], ink or "sky")


def draw_owners(picture: Picture, owners: Owners, ink: Ink | None) -> None:
    cells, firsts = owners.cells, owners.first_of_source
    for source in range(len(firsts) - 1):
        territory, colour = cells[firsts[source] : firsts[source + 1]], INKS[source % len(INKS)]
        picture.tint(territory, ink or colour)
        picture.outline(territory, ink or colour)


def draw_plan(picture: Picture, plan: CrowdPlan, ink: Ink | None) -> None:
    for unit, path in enumerate(plan.paths):
        picture.timed_path(path, 1, ink or INKS[unit % len(INKS)])


def draw_crowd(picture: Picture, crowd: Crowd, ink: Ink | None) -> None:
    units = crowd.units()
    for cell, size in zip(units["cell"], units["size"], strict=True):
        picture.timed_path(np.array([cell]), size, ink or "blue")


def draw_lights(picture: Picture, lights: LightMap, ink: Ink | None) -> None:
    colours = np.minimum(lights.colours(), 255) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    picture.coloured_light(colours > 0, colours[colours > 0])


def draw_cells(picture: Picture, cells: Any, ink: Ink | None) -> None:
    picture.tint(cells, ink or "sky")


DRAWERS: dict[type, Callable[[Picture, Any, Ink | None], None]] = {
    Path: draw_path,
    Turns: draw_path,
    Waypoints: draw_waypoints,
    Sight: draw_sight,
    Field: draw_field,
    Owners: draw_owners,
    CrowdPlan: draw_plan,
    Crowd: draw_crowd,
    LightMap: draw_lights,
    Fov: lambda picture, seen, ink: picture.tint(seen, ink) if ink else picture.light(seen),
    Fog: lambda picture, fog, ink: picture.light(fog.visible),
    Range: lambda picture, cells, ink: picture.shade(cells, cells.costs, ink or "sky"),
    Area: lambda picture, area, ink: picture.shade(area, area.distances, ink or "orange"),
    **dict.fromkeys((CellSet, Line, Rings), draw_cells),
}


@method_of("add", Picture)
def add(self: Picture, answer: Any, ink: Ink | None = None) -> Picture:
    """Draws an answer in the way that suits its kind, or tints any cells. Returns the picture."""
    DRAWERS.get(type(answer), draw_cells)(self, answer, ink)
    return self


@method_of("draw", World)
def draw(self: World, *answers: Any) -> Picture:
    """Returns a picture of the world with these answers on it, such as paths and fields of view."""
    picture = Picture(self)
    for answer in answers:
        picture.add(answer)
    return picture


def notebook_svg(self: Any) -> str:
    if isinstance(self, Picture):
        return self.to_svg(size=NOTEBOOK_PIXELS)
    return notebook_svg(self.draw() if isinstance(self, World) else self.world.draw(self))


for _class in (World, Picture, *DRAWERS):
    setattr(_class, "_repr_svg_", notebook_svg)  # noqa: B010
