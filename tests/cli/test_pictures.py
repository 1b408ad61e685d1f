"""Each thing that a world can hold shows in its picture, and each example in the help runs."""

import re
import shlex
import struct
import xml.etree.ElementTree as ElementTree

import harness

EDITS = [
    "--blocked yes",
    "--blocks move",
    "--blocks sight",
    "--cost 3",
    "--cost 0.5",
    "--elevation 2",
    "--elevation 500",
    "--terrain 9",
    "--edge {next}",
    "--link {next}",
]


class Pictures(harness.Case):
    def test_each_edit_changes_the_picture(self) -> None:
        for world, cell, beside in [
            ("rectangle:width=4,height=4,pattern=hex", "1,1", "1,2"),
            ("mobius:width=12,height=3", "13", "14"),
        ]:
            lines = []
            for index, edit in enumerate(["", *EDITS]):
                lines += [
                    f"set {cell} {edit.format(next=beside)}",
                    f"cell {cell} -o {index}.png --image-size 200",
                ]
            for answer in self.batch(world, *lines):
                self.assertNotIn("error", answer)
            images = {
                (self.folder / f"{index}.png").read_bytes() for index in range(len(EDITS) + 1)
            }
            self.assertEqual(len(images), len(EDITS) + 1, world)

    def test_generated_worlds_in_both_formats_and_at_any_size(self) -> None:
        for shape, size in [
            ("cylinder:width=24,height=16,pattern=hex", 300),
            ("sphere:radius=5", 300),
            ("cylinder:width=40,height=30", 64),
            ("sphere:radius=12", 64),
        ]:
            self.ask(
                "gen",
                shape,
                "--seed",
                1,
                "--players",
                2,
                "-o",
                "a.png",
                "-o",
                "a.svg",
                "--image-size",
                size,
            )
            width, height = struct.unpack(">II", (self.folder / "a.png").read_bytes()[16:24])
            svg = ElementTree.parse(self.folder / "a.svg").getroot()
            self.assertEqual(svg.get("viewBox"), f"0 0 {width} {height}")
            self.assertTrue(size / 2 < width <= size)

    def test_graphs_without_positions(self) -> None:
        grid = [
            (cell, other)
            for cell in range(100)
            for other in (cell + 1, cell + 10)
            if other < 100 and (other - cell == 10 or other % 10)
        ]
        for edges in ([(0, 1)], [(0, 1), (2, 3), (3, 4)], grid):
            self.write("a.graph", "".join(f"{a} {b}\n" for a, b in edges))
            self.ask("path", "a.graph", 0, 1, "-o", "a.svg", "--image-size", 300)
            drawing = (self.folder / "a.svg").read_text()
            places = {
                tuple(round(float(n) / 4) for n in start)
                for start in re.findall(r' d="M ([\d.]+) ([\d.]+) ', drawing)
            }
            self.assertGreater(len(places), max(map(max, edges)) * 0.8, "cells lie on each other")

    def test_numbers_need_room(self) -> None:
        self.ask(
            "render",
            "block:width=2,height=2,depth=2",
            "--numbers",
            "--image-size",
            200,
            "-o",
            "a.png",
        )
        self.refused(1, "2000 cells", "render", harness.KEEP, "--numbers", "-o", "b.png")


class Examples(harness.Case):
    def test_those_on_our_own_maps_and_shapes_run(self) -> None:
        (self.folder / "examples").symlink_to(harness.ROOT / "examples")
        manual = self.text("--manual").replace("\\-", "-").replace("\\&", "")
        examples = re.findall(r"^\.EX\ntilelore (\S+ (?:examples/|\w+:)[^<\n]*)", manual, re.M)
        self.assertGreater(len(examples), 6)
        for example in examples:
            self.call(*shlex.split(example), "--image-size", 100)


harness.main()
