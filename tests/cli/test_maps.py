"""Ships, Freeciv's own scenarios, and the flags that say how a file is read."""

import gzip
import re
import unittest
from collections import deque
from pathlib import Path

import harness

SCENARIOS = Path("/usr/share/games/freeciv/scenarios")

# Width, height, water and starts.
MAPS = {
    "british-isles": (73, 81, 4594, 5),
    "earth-large": (160, 90, 9534, 91),
    "earth-small": (80, 50, 2609, 50),
    "europe": (177, 100, 6323, 37),
    "europe_1900_WWI": (177, 100, 6063, 0),
    "france": (140, 90, 4542, 27),
    "hagworld": (120, 60, 4634, 0),
    "iberian-peninsula": (136, 100, 6074, 20),
    "italy": (114, 100, 8095, 0),
    "japan": (88, 100, 7617, 8),
    "north_america": (116, 100, 6836, 12),
}

# A spit of land, with water round its foot.
SPIT = "-1,5,-1\n-1,5,-1\n-1,-1,-1\n"
AS_COAST = ("--as", "heights", "--sea-level", 0)

Tile = tuple[int, int]


def sail(water: set[Tile], start: Tile, wrap: int) -> dict[Tile, int]:
    """The straight steps from `start` to all the water that it is joined to."""
    steps, queue = {start: 0}, deque([start])
    while queue:
        x, y = here = queue.popleft()
        for tile in ((x + 1) % wrap, y), ((x - 1) % wrap, y), (x, y + 1), (x, y - 1):
            if tile in water and tile not in steps:
                steps[tile] = steps[here] + 1
                queue.append(tile)
    return steps


@unittest.skipUnless(SCENARIOS.is_dir(), "needs Debian's freeciv-data")
class Scenarios(harness.Case):
    def test_each_map_loads_and_takes_a_ships_path(self) -> None:
        for name, facts in MAPS.items():
            path = SCENARIOS / f"{name}.sav.gz"
            rows = re.findall(r'^t\d{4}="(.*)"', gzip.decompress(path.read_bytes()).decode(), re.M)
            water = {
                (x, y)
                for y, row in enumerate(rows)
                for x, letter in enumerate(row)
                if letter in "+ :"
            }
            wraps = name.startswith(("earth", "hagworld"))
            start = max((y, x) for x, y in water if rows[y][x] == ":")[::-1]
            steps = sail(water, start, facts[0] + (not wraps))
            goal = max(steps, key=steps.get)
            trip = "path {},{} {},{} --diagonals none".format(*start, *goal)
            info, ship, walker = self.batch(path, "info", trip + " --ship", trip)
            self.assertEqual(
                (info["width"], info["height"], info["water"], len(info["starts"])), facts
            )
            self.assertEqual(info["water"], len(water))
            self.assertEqual(info["shape"], "cylinder" if wraps else "rectangle")
            self.assertGreater(steps[goal], 30, name)
            self.assertEqual(ship["length"], steps[goal], name)
            self.assertLessEqual({tuple(cell) for cell in ship["cells"]}, water)
            self.assertFalse(walker["found"])

    def test_a_scenario_without_a_map_says_so(self) -> None:
        self.refused(1, "has no map", "info", SCENARIOS / "tutorial.sav.gz")


class IsometricHexes(harness.Case):
    def test_cells_are_the_files_own_tiles(self) -> None:
        rows = "".join(f't{y:04}="{row}"\n' for y, row in enumerate(["ggg", "gfg"] + ["ggg"] * 4))
        self.write(
            "a.sav",
            '[settings]\nset={"name","value"\n"topology","WRAPX|ISO|HEX"\n}\n'
            '[map]\nstartpos={"x","y"\n2,5\n}\n' + rows,
        )
        info, forest, rim, off = self.batch("a.sav", "info", "cell 1,1", "cell 2,3", "cell 3,0")
        self.assertEqual((info["width"], info["height"], info["starts"]), (3, 6, [[2, 5]]))
        self.assertEqual(forest["terrain"], "Forest")
        self.assertEqual(rim["neighbours"], [[2, 1], [0, 2], [0, 4], [2, 5], [2, 4], [2, 2]])
        self.assertIn("from 0,0 to 2,5", off["error"])


class Ships(harness.Case):
    def setUp(self) -> None:
        super().setUp()
        self.call("convert", self.write("spit.csv", SPIT), "spit.tlw", *AS_COAST)

    def test_a_ship_leaves_the_world_as_it_was_and_sees_its_edits(self) -> None:
        trip = "path 0,0 2,0"
        answers = self.batch(
            "spit.tlw",
            "info",
            f"{trip} --ship",
            "prepare --ship",
            f"{trip} --ship -o same.tlw",
            f"{trip} --ship --coarse",
            trip,
            "path 1,0 1,1",
            "path 1,0 1,1 --ship",
            "info",
            "set 1,0 --terrain ocean",
            f"{trip} --ship",
            "set 1,0 --blocked yes",
            f"{trip} --ship",
        )
        self.assertEqual(
            [answer["length"] for answer in answers if "found" in answer],
            [6, 6, 6, None, 1, None, 2, 6],
        )
        self.assertEqual(answers[0], answers[8])
        self.assertEqual(
            (self.folder / "same.tlw").read_bytes(), (self.folder / "spit.tlw").read_bytes()
        )

    def test_a_ship_takes_other_verbs_and_rules(self) -> None:
        reach, dear = self.batch(
            "spit.tlw", "reach 0,0 --budget 3 --ship", "path 0,0 2,0 --ship --terrain ocean=2"
        )
        self.assertCountEqual(reach["cells"], [[0, 0], [0, 1], [0, 2], [1, 2]])
        self.assertEqual(dear["length"], 12)

    def test_a_ship_sails_each_world_that_a_batch_generates(self) -> None:
        shape, everywhere = "sphere:radius=4,pattern=hex", "--budget 1000 --ship"
        for seed in 1, 2:
            self.call("gen", shape, "--seed", seed, "-o", f"{seed}.tlw")
        cells = self.batch("2.tlw", *(f"cell {cell}" for cell in range(100)))
        water = next(cell for cell, facts in enumerate(cells) if facts["water"])
        ask = f"reach {water} {everywhere}"
        before, _, after = self.batch("1.tlw", ask, "gen --seed 2", ask)
        self.assertEqual([after], self.batch("2.tlw", ask))
        self.assertNotEqual(before, after)

    def test_open_water_leaves_the_choice_to_terrain_costs(self) -> None:
        trip = ("path", "spit.tlw", "0,0", "2,0", "--open-water")
        self.assertEqual(self.ask(*trip)["length"], 2)
        self.assertEqual(self.ask(*trip, "--terrain", "land=no")["length"], 6)
        self.assertEqual(self.ask(*trip, "--ship")["length"], 6)

    def test_a_dry_world_has_no_ships(self) -> None:
        self.refused(1, "needs water", "path", harness.KEEP, "2,2", "3,3", "--ship")


class Flags(harness.Case):
    def test_flags_reach_the_reader(self) -> None:
        table = self.write("a.csv", "1,2,3\n4,5,6\n")
        info = self.ask(
            "info",
            table,
            "--pattern",
            "hex",
            "--layout",
            "even-r",
            "--wrap",
            "x",
            "--walls-at",
            3,
            "--invert",
        )
        self.assertEqual(
            [info[key] for key in ("pattern", "layout", "shape", "blocked")],
            ["hex", "even-r", "cylinder", 2],
        )
        self.assertIn("numbers below 3 block movement and sight", info["notes"])
        self.assertEqual(
            self.ask("cell", table, "1,1", "--as", "costs", "--value-scale", 0.5)["cost"], 2.5
        )

    def test_a_picture_is_a_map_and_is_not_drawn_over(self) -> None:
        self.call("render", harness.KEEP, "-o", "keep.png")
        whole, coarse = (self.ask("info", "keep.png", "--cell-pixels", side) for side in (1, 10))
        self.assertEqual(coarse["width"], -(-whole["width"] // 10))
        self.refused(2, "would replace the map", "render", "keep.png", "-o", "./keep.png")

    def test_flags_out_of_place_are_refused(self) -> None:
        self.refused(1, "only an image or a table", "info", harness.KEEP, "--as", "costs")
        self.assertIn("give it to batch", self.batch(harness.KEEP, "info --wrap x")[0]["error"])


if __name__ == "__main__":
    harness.main()
