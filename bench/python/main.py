"""Times the Python package as its users call it, beside C, SciPy and scikit-image.

Usage: main.py CALLS, where CALLS is the program that calls.c builds.
"""

import math
import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array  # type: ignore[import-untyped]
from scipy.sparse.csgraph import dijkstra  # type: ignore[import-untyped]
from skimage.graph import MCP_Geometric  # type: ignore[import-not-found, unused-ignore]

import tilelore as tl

MAPS = ("Aftershock", "brc202d", "16room_000")
CALLS = (
    "world.blocks(a)",
    "world.line_of_sight(a, b)",
    "world.field_of_view(a, 8)",
    "world.find_path(a, b)",
    'world.find_path(a, b, diagonals="none")',
)
# scikit-image always cuts corners.
RULES = tl.Rules(diagonals="always")
FEW_TRIPS, MANY_TRIPS = 8, 1000


def report(work: str, figure: float, unit: str, least: float = 0, most: float = 0) -> None:
    """Prints a row as bench_report() does."""
    goal = f"at least {least:g}" if least else f"at most {most:g}" if most else ""
    verdict = "" if not goal else "met" if least <= figure <= (most or math.inf) else "**missed**"
    print(f"| {work} | {figure:.{0 if figure >= 100 else 1}f} {unit} | {goal} | {verdict} |")


def seconds(work: Callable[[], object]) -> float:
    start = time.thread_time()
    work()
    return time.thread_time() - start


def time_added_to_calls(program: str) -> None:
    world = tl.World(80, 50)
    world.set_blocks((12, 14))

    def nanoseconds(code: str) -> float:
        setup = "world, a, b = given, (10, 10), (16, 12)"
        timer = timeit.Timer(code, setup, time.thread_time, {"given": world})
        return min(timer.repeat(5, 20000)) / 20000 * 1e9

    in_c, in_python = [], []
    for _ in range(5):
        in_c.append([float(line) for line in subprocess.check_output(program).split()])
        in_python.append([nanoseconds(code) - nanoseconds("pass") for code in CALLS])
    for code, c, python in zip(CALLS, np.min(in_c, 0), np.min(in_python, 0), strict=True):
        report(f"Added to `{code}`, which takes {c:.0f} ns in C", python - c, "ns", most=100)


def graph_of(cost: NDArray[np.float64]) -> Any:
    """SciPy's form of the map. A step costs its length times the entered cell's cost."""
    numbers = np.pad(np.arange(cost.size).reshape(cost.shape), 1, constant_values=-1)
    numbers[1:-1, 1:-1][np.isinf(cost)] = -1
    edges = []
    for step in [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]:
        entered = np.roll(numbers, step, (0, 1))
        is_open = (numbers >= 0) & (entered >= 0)
        lengths = cost.flat[entered[is_open]] * math.hypot(*step)
        edges.append((lengths, numbers[is_open], entered[is_open]))
    weights, sources, targets = map(np.concatenate, zip(*edges, strict=True))
    return csr_array((weights, (sources, targets)), (cost.size, cost.size))


def race(walls: NDArray[np.bool_], multipliers: NDArray[Any]) -> list[float]:
    """The ratios for a few paths, for many paths and for fields, each beside the faster peer."""
    world = tl.World.from_arrays(walls, cost=multipliers)
    cost = np.where(walls, np.inf, multipliers)
    graph, image = graph_of(cost), MCP_Geometric(cost)
    random = np.random.default_rng(1)
    island = world.find_field(world.find_nearest_open((256, 256), **RULES) or (), **RULES).cells()
    trips = [(tuple(a), tuple(b)) for a, b in random.choice(island, (MANY_TRIPS, 2)).tolist()]
    few = trips[:FEW_TRIPS]

    def paths(chosen: list[Any]) -> float:
        total = seconds(lambda: [world.find_path(a, b, **RULES).cells for a, b in chosen])
        return total / len(chosen)

    def image_path(a: Any, b: Any) -> None:
        image.find_costs([a[::-1]], [b[::-1]])
        image.traceback(b[::-1])

    def field(cell: Any) -> NDArray[np.float64]:
        return world.find_field(cell, outward=True, **RULES).values()

    first_paths, all_paths = paths(few), paths(trips)
    fields = image_paths = image_fields = graph_fields = 0.0
    for a, b in few:
        image_paths += seconds(partial(image_path, a, b)) / len(few)
        image_fields += seconds(partial(image.find_costs, [a[::-1]])) / len(few)
        graph_fields += seconds(partial(dijkstra, graph, indices=world.number(a))) / len(few)
        fields += seconds(partial(field, a)) / len(few)
    expected = dijkstra(graph, indices=world.number(a)).reshape(walls.shape)
    assert np.allclose(field(a), expected)
    assert math.isclose(world.find_path(a, b, **RULES).cost, expected[b[::-1]])
    peer_path, peer_field = min(image_paths, graph_fields), min(image_fields, graph_fields)
    return [peer_path / first_paths, peer_path / all_paths, peer_field / fields]


def race_on_maps(folder: Path) -> None:
    maps = [tl.load(folder / f"{name}.map").get_layer("blocks_move") for name in MAPS]
    patches = np.random.default_rng(2).integers(1, 4, (80, 80)).repeat(8, 0).repeat(8, 1)
    for ground, costs in ("uniform ground", np.ones(patches.shape)), ("terrain", patches * 1.0):
        ratios = [race(walls, costs[: walls.shape[0], : walls.shape[1]]) for walls in maps]
        first, many, fields = map(geometric_mean, zip(*ratios, strict=True))
        beside = f"on {ground}, beside the faster of SciPy and scikit-image"
        report(f"The first {FEW_TRIPS} paths {beside}", first, "times", least=50)
        report(f"{MANY_TRIPS} paths, with any building of the index, {beside}", many, "times", 50)
        report(f"Fields as arrays {beside}", fields, "times", least=5)


if __name__ == "__main__":
    time_added_to_calls(sys.argv[1])
    if data := os.environ.get("TILELORE_DATA"):
        race_on_maps(Path(data, "movingai"))
    else:
        print("TILELORE_DATA is not set, so the public maps are skipped", file=sys.stderr)
