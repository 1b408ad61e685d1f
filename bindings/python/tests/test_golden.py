"""Replays api/golden.json through the methods that users call. api/README.md describes it."""

import json
import math
import warnings
from pathlib import Path

import numpy as np
import pytest

import tilelore as tl

CASES = json.loads((Path(__file__).parents[3] / "api/golden.json").read_text())


def exact(steps):
    return None if math.isinf(steps) else round(steps * tl.COST_ONE)


class Replay:
    """Each method takes one kind of step. An unknown step or rule is an error."""

    def __init__(self, world):
        self.world, self.fog, self.crowd = world, tl.Fog(world), tl.Crowd(world)

    def take(self, do, answer=None, rules=None, **keys):
        keys |= rules or {}
        for name, value in list(keys.items()):
            if name in ("cell", "from", "to", "goal"):
                keys[name] = self.world.cell(value)
            elif name in ("cells", "sources", "occupied", "explored"):
                keys[name] = [self.world.cell(each) for each in value]
        ends = [keys.pop(name) for name in ("from", "to") if name in keys]
        if do in ("set_blocks", "set_cost", "set_terrain", "set_elevation"):
            for cell in keys["cells"]:
                getattr(self.world, do)(cell, keys["value"])
            return None
        return (getattr(self, do, None) or getattr(self.world, do))(*ends, **keys)

    def set_edge_blocks(self, cell, slot, value):
        self.world.set_edge_blocks(cell, slot, value)

    def layer(self, name):
        return self.world.get_layer(name).astype(int).ravel().tolist()

    def path(self, start, end, **rules):
        path = self.world.find_path(start, end, **rules)
        return {"status": path.status, "cost": exact(path.cost), "cells": path.numbers.tolist()}

    def range(self, start, **rules):
        found = self.world.find_range(start, **rules)
        return {"cells": found.numbers.tolist(), "costs": [exact(each) for each in found.costs]}

    def turns(self, start, end, **rules):
        found = self.world.find_turns(start, end, **rules)
        return {
            "status": found.status,
            "points_left": exact(found.points_left),
            "cells": [self.world.number(cell) for cell in found],
            "turn_of": found.turn_of.tolist(),
        }

    def field(self, sources, **rules):
        field = self.world.find_field(sources, **rules)
        flow = field.flow(**rules).reshape(self.world.cell_count, -1).squeeze()
        return {
            "values": [exact(each) for each in field.values().ravel()],
            "flow": [None if np.min(cell) < 0 else self.world.number(cell) for cell in flow],
        }

    def field_of_view(self, start, **options):
        return np.flatnonzero(self.world.field_of_view(start, **options).mask).tolist()

    def set_viewer(self, **keys):
        self.fog.set_viewer(**keys)

    def update_fog(self):
        self.fog.update()
        return {name: getattr(self.fog, name).numbers.tolist() for name in ("visible", "explored")}

    def add_unit(self, cell, goal):
        self.crowd.send(self.crowd.add(cell), goal)

    def tick(self, count):
        for _ in range(count):
            self.crowd.tick()
        cells = [self.world.number(cell) for cell in self.crowd.units()["cell"]]
        return {"cells": cells, "hash": f"{self.crowd.hash():016x}"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["load"])
def test_golden_answers(case):
    with warnings.catch_warnings(action="ignore", category=tl.MapWarning):
        replay = Replay(tl.load(case["load"], files=case["files"]))
    assert case["steps"]
    for index, step in enumerate(case["steps"]):
        assert replay.take(**step) == step.get("answer"), f"step {index}"
