"""The verbs line and los."""

from xml.etree import ElementTree

import harness

SQUARES = "rectangle:width=8,height=6"
HEXES = SQUARES + ",pattern=hex"


class Line(harness.Case):
    def test_squares_are_thin_unless_asked_to_be_exact(self) -> None:
        thin, exact, diagonal = self.batch(
            SQUARES, "line 0,0 3,2", "line 0,0 3,2 --method exact", "line 0,0 1,1 --method exact"
        )
        self.assertEqual(
            thin, {"cells": [[0, 0], [1, 1], [2, 1], [3, 2]], "ties": [], "touched": []}
        )
        self.assertEqual(exact["cells"], [[0, 0], [1, 0], [1, 1], [2, 1], [2, 2], [3, 2]])
        self.assertCountEqual(diagonal["touched"], [[0, 1], [1, 0]])

    def shapes(self, *arguments: str) -> list[tuple[str, float]]:
        """The style of each shape in the answer's picture, and the middle of its x, bottom first."""
        self.text(*arguments, "--force", "-o", "answer.svg")
        found = []
        for path in ElementTree.parse(self.folder / "answer.svg").iterfind(".//{*}path"):
            xs = [float(word) for word in path.attrib["d"].split() if not word.isalpha()][::2]
            found += [(path.get("style", ""), (min(xs) + max(xs)) / 2)] if xs else []
        return found

    def markers(self, *arguments: str) -> list[float]:
        shapes = self.shapes("line", *arguments)
        return [x for style, x in shapes if "stroke-opacity:0.95" in style]

    def test_the_markers_stand_on_the_ends_of_the_segment(self) -> None:
        first, last = self.markers(SQUARES, "1,1", "5,1")
        step = (last - first) / 4
        for world, end in [(SQUARES, 5.75), (SQUARES, 1.75), ("cylinder:width=8,height=6", 7.25)]:
            a, b = self.markers(world, "1.25,1.5", f"{end},1.5", "--points")
            self.assertAlmostEqual(a, first - step / 4, delta=0.2)
            self.assertAlmostEqual(b, first + step * (end - 1.5), delta=0.2)

    def test_an_edge_of_cover_leaves_the_height_of_its_wall_on_top(self) -> None:
        self.text("set", SQUARES, "2,2", "--edge", "3,2", "--low-wall", "1", "-o", "wall.tlw")
        styles = [style for style, _ in self.shapes("shot", "wall.tlw", "7,2", "2,2")]
        cover = [i for i, style in enumerate(styles) if "stroke:rgb(94.1" in style]
        heights = [i for i, style in enumerate(styles) if "fill:rgb(54.1" in style]
        self.assertGreater(max(heights), max(cover))

    def test_hexes_tie_and_touch(self) -> None:
        level, _, hill, border, corner = self.batch(
            HEXES,
            "line 0,1 2,1",
            "set 1,0 --elevation 1",
            "line 2,1 0,1",
            "line 0,0 2,0",
            "line 0,0 1,4",
        )
        self.assertEqual(level["ties"], [[[1, 1], [1, 0]]])
        self.assertEqual(hill["cells"], [[2, 1], [1, 0], [0, 1]])
        self.assertEqual((border["cells"][1], border["ties"]), ([1, 0], []))
        self.assertEqual(corner["touched"], [[1, 1], [0, 3]])

    def test_points_and_sixths(self) -> None:
        line = self.ask("line", HEXES, "0.6,0.2", "0.6,1.8", "--points", "--method", "triangles")
        self.assertEqual(line["cells"], [[0, 0], [0, 1]])
        self.assertEqual([sixth["slot"] for sixth in line["sixths"]], [0, 3, 0, 3])

    def test_wraps_levels_and_spheres(self) -> None:
        seam, levels, upstairs = self.batch(
            "cylinder:width=8,height=2,levels=2",
            "line 1,0 7,0",
            "line 0,0 1,0@1",
            "line 0.5,0.5@1 1.5,0.5@1 --points",
        )
        self.assertEqual(seam["cells"], [[1, 0, 0], [0, 0, 0], [7, 0, 0]])
        self.assertEqual(levels["cells"], [])
        self.assertEqual(upstairs["cells"], [[0, 0, 1], [1, 0, 1]])
        there, back = self.batch("sphere:radius=4,pattern=hex", "line 3 90", "line 90 3")
        self.assertEqual(there["cells"], back["cells"][::-1])
        self.assertEqual((there["cells"][0], there["cells"][-1]), (3, 90))

    def test_text_and_picture(self) -> None:
        text = self.text("line", HEXES, "0,1", "2,1", "-o", "line.svg")
        self.assertIn("line from 0,1 to 2,1: 3 cells", text)
        self.assertIn("tied with cells of the line: 1,0", text)
        self.assertIn("<svg", (self.folder / "line.svg").read_text())

    def test_refusals(self) -> None:
        self.refused(
            1,
            "needs squares or hexes",
            "line",
            "rectangle:width=4,height=4,pattern=triangle",
            "0,0",
            "1,1",
            "--method",
            "thin",
        )
        self.refused(2, "method", "line", HEXES, "0,0", "1,1", "--method", "thick")
        self.refused(2, "flat", "line", "sphere:radius=2", "1,1", "2,2", "--points")
        causes = {
            "0,0 8,0": "off the map",
            "1,1 1e99,0 --points": "off the map",
            "1,1 1,1@7 --points": "off the map",
            "1,1 2 --points": "not a point",
            "1,1 2, --points": "not a point",
            "1,1 2,nan --points": "not a point",
            "1,1 2,2@ --points": "not a point",
            "1,1 2,2@0.5 --points": "not a point",
        }
        answers = self.batch(SQUARES, *(f"line {ends}" for ends in causes))
        for answer, cause in zip(answers, causes.values()):
            self.assertIn(cause, answer["error"])


class Sight(harness.Case):
    def test_each_obstacle_is_named(self) -> None:
        world = self.write("map.txt", ".#...\n#..#.\n.....\n")
        clear, cell, corner, peek, _, edge = self.batch(
            world,
            "los 2,0 4,0",
            "los 2,1 4,1",
            "los 0,0 1,1",
            "los 0,0 1,1 --peek",
            "set 1,2 --edge 2,2",
            "los 0,2 4,2",
        )
        self.assertEqual(
            clear,
            {
                "visible": True,
                "blocker": None,
                "cells": [[2, 0], [3, 0], [4, 0]],
                "obstacle": None,
                "beside": None,
                "reached": 3,
            },
        )
        self.assertEqual(
            (cell["visible"], cell["obstacle"], cell["blocker"]), (False, "cell", [3, 1])
        )
        self.assertEqual(corner["obstacle"], "corner")
        self.assertCountEqual([corner["blocker"], corner["beside"]], [[1, 0], [0, 1]])
        self.assertTrue(peek["visible"])
        self.assertEqual(
            (edge["obstacle"], edge["blocker"], edge["beside"]), ("edge", [1, 2], [2, 2])
        )

    def test_stricter_rules_and_points(self) -> None:
        world = self.write("map.txt", ".#..\n....\n....\n")
        answers = self.batch(
            world,
            "los 0,0 2,1",
            "los 0,0 2,1 --both-rays",
            "los 0,0 3,2",
            "los 0,0 3,2 --whole-squares",
            "los 0.5,0.9 2.5,1.5 --points",
            "los 0.5,0.1 2.5,1.5 --points",
        )
        self.assertEqual([answer["visible"] for answer in answers], [True, False] * 3)

    def test_text_and_picture(self) -> None:
        text = self.text("los", harness.KEEP, "2,2", "38,18", "-o", "why.png")
        self.assertIn("2,2 does not see 38,18: 6,4 blocks", text)
        self.assertEqual((self.folder / "why.png").read_bytes()[1:4], b"PNG")
        self.assertIn("separate levels", self.text("los", SQUARES + ",levels=2", "0,0", "0,0@1"))

    def test_an_end_off_the_map(self) -> None:
        self.refused(1, "off the map", "los", SQUARES, "0,0", "-1,0")


if __name__ == "__main__":
    harness.main()
