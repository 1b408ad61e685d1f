"""Heights and cover, sight in three dimensions, and MegaMek boards."""

import harness

RIDGE = harness.ROOT / "examples/maps/ridge.board"
YARD = "rectangle:width=9,height=9"
BOARD = (
    'size 1 3\nhex 0101 0 "" ""\nhex 0102 -1 "woods:2;water:1:3" "snow"\nhex 0103 0 "" ""\nend\n'
)


class Heights(harness.Case):
    def test_a_board_uses_the_tabletop_rule(self) -> None:
        woods, bare, covered, tank = self.batch(
            RIDGE,
            "los 2,0 2,4",
            "los 2,0 2,4 --heights none",
            "los 7,7 7,4",
            "los 7,7 7,4 --target 0",
        )
        self.assertEqual(
            (woods["visible"], woods["blocker"], woods["obscurance"]), (False, [2, 2], 3)
        )
        self.assertEqual(
            [(one["cell"], one["obscurance"]) for one in woods["intervening"]],
            [([2, 1], 1), ([2, 2], 2)],
        )
        self.assertTrue(bare["visible"])
        self.assertTrue(covered["visible"] and covered["target_covered"])
        self.assertEqual((tank["visible"], tank["intervening"][0]["kind"]), (False, "building"))

    def test_the_view_matches_line_of_sight(self) -> None:
        cells = [[x, y] for y in range(8) for x in range(12)]
        for flags in ("", "--heights geometric --eye 3 --target 0"):
            view, *sights = self.batch(
                RIDGE,
                f"fov 4,4 --radius 20 {flags}",
                *(f"los 4,4 {x},{y} {flags}" for x, y in cells),
            )
            self.assertEqual(
                view["cells"], [at for at, one in zip(cells, sights) if one["visible"]]
            )
            self.assertLess(len(view["cells"]), len(cells))

    def test_features_are_edits(self) -> None:
        answers = self.batch(
            YARD,
            "feature 4,4 --height 2 --obscurance 2",
            "los 0,4 8,4 --eye 1",
            "los 0,4 8,4 --threshold 2",
            "feature 4,4 --height 2",
            "los 0,4 8,4 --eye 2 --target 2",
            "feature 4,4 --remove",
            "los 0,4 8,4 --eye 0",
            "feature 4,4 --height -1",
        )
        self.assertEqual((answers[1]["visible"], answers[1]["obscurance"]), (True, 2))
        self.assertEqual(answers[2]["obstacle"], "feature")
        self.assertTrue(answers[4]["target_covered"])
        self.assertEqual(answers[6]["intervening"], [])
        self.assertIn("negative height", answers[7]["error"])

    def test_a_board_survives_a_world_file(self) -> None:
        self.call("convert", RIDGE, "ridge.tlw")
        self.assertEqual(
            self.ask("los", "ridge.tlw", "2,0", "2,4"), self.ask("los", RIDGE, "2,0", "2,4")
        )

    def test_pictures_have_a_view_from_the_side(self) -> None:
        def height(*words: str) -> int:
            self.call("los", RIDGE, *words, "-o", "why.png")
            return int.from_bytes((self.folder / "why.png").read_bytes()[20:24], "big")

        flat = height("2,0", "2,4", "--heights", "none")
        self.assertGreater(height("2,0", "2,4"), flat + 200)
        self.assertGreater(height("0,5,1", "11,5,2"), flat + 200)


class ThreeDimensions(harness.Case):
    def test_spans_and_floors_block(self) -> None:
        _, low, high, _, through, along = self.batch(
            YARD,
            "span 4,4 --z 0 --height 5",
            "los 0,4,4 8,4,4",
            "los 0,4,5 8,4,5",
            "span 1,1 --z 20 --height 0",
            "los 1,1,5 1,1,20",
            "los 0,1,20 2,1,20",
        )
        self.assertEqual((low["visible"], low["blocker"], low["blocker_z"]), (False, [4, 4], 4))
        self.assertEqual(low["span"], {"z": 0, "height": 5, "item": None})
        self.assertEqual((high["visible"], high["cells"]), (True, [[x, 4] for x in range(9)]))
        self.assertEqual((through["visible"], through["blocker_z"]), (False, 19))
        self.assertTrue(along["visible"])

    def test_methods_range_and_seeing_through(self) -> None:
        ray = "los 2,2,1 5,5,1"
        answers = self.batch(
            YARD,
            "span 3,4 --z 0 --height 9",
            "span 4,3 --z 0 --height 9",
            ray,
            f"{ray} --method stepped",
            f"{ray} --see-through",
            f"{ray} --see-through --range 2",
            "los 0,0,-5 1,1,-9",
            "los 0,0,-5 1,1,-9 --ignore ground --ignore walls",
        )
        self.assertEqual(
            [one["obstacle"] for one in answers[2:]], ["span", None, None, "range", "ground", None]
        )

    def test_items_move_and_go(self) -> None:
        ray = "los item:1 8,4,3"
        answers = self.batch(
            YARD,
            "span 0,4 --z 0 --height 4 --item 1 --character",
            "span 4,4 --z 0 --height 9 --item 2",
            ray,
            "span 4,5 --z 0 --height 9 --item 2",
            ray,
            "span 5,4 --z 0 --height 9 --item 2 --add",
            ray,
            "span --item 2 --remove",
            ray,
            "los item:2 0,0,0",
            "span 1,1 --z 0 --height 1 --remove",
        )
        self.assertEqual(answers[2]["span"]["item"], 2)
        self.assertEqual(
            [answers[at]["blocker"] for at in (2, 4, 6, 8)], [[4, 4], None, [5, 4], None]
        )
        self.assertIn("item 2, and there is none", answers[9]["error"])
        self.assertIn("no such span", answers[10]["error"])

    def test_the_stepped_line_starts_at_the_lower_feet(self) -> None:
        *_, forth, back = self.batch(
            "rectangle:width=3,height=1",
            "span 0,0 --z 0 --height 15 --item 1 --character",
            "span 2,0 --z 3 --height 0 --item 2 --clear",
            "span 1,0 --z 0 --height 7",
            "los item:1 item:2 --method stepped",
            "los item:2 item:1 --method stepped",
        )
        self.assertTrue(forth["visible"] and back["visible"])

    def test_spans_are_saved(self) -> None:
        self.call("span", YARD, "4,4", "--z", 0, "--height", 20, "-o", "tower.tlw")
        self.assertIn("fixed scenery", self.text("los", "tower.tlw", "0,4,1", "8,4,9"))
        self.assertIn("spans", self.call("convert", "tower.tlw", "tower.txt").stderr)

    def test_wrong_calls_name_their_cause(self) -> None:
        cases = {
            "los 0,0,1 1,1": "both ends",
            "los 0,0 1,1 --range 3": "three dimensions",
            "los 0,0,1 1,1,1 --eye 2": "no meaning",
            "los 0,0,1 9,1,1": "off the map",
            "los 0,0,99999999 1,1,1": "within",
            "los 0,0,1 1,1,1 --ignore sky": "sky",
            "los 0,0 1,1 --eye -1": "--eye",
            "los 0,0 1,1 --eye 1 --heights none": "need a rule",
            "span 1,1 --z 0": "--height",
            "span 1,1 --z 0 --height -1": "negative height",
            "span 1,1 --z 2147483647 --height 9": "overflows",
            "span --z 0 --height 1": "cell",
        }
        for (line, cause), answer in zip(cases.items(), self.batch(YARD, *cases)):
            self.assertIn(cause, answer.get("error", ""), line)


class Boards(harness.Case):
    def board(self, width: int, height: int, hexes: dict):
        rows = (hexes.get((x, y), '0 ""') for y in range(height) for x in range(width))
        text = "".join(f'hex 0000 {row} ""\n' for row in rows)
        return self.write("made.board", f"size {width} {height}\n{text}end\n")

    def test_an_erupting_geyser_blocks_into_out_of_and_through_its_hex(self) -> None:
        lines = ["los 0,0 0,4", "los 0,0 0,2", "los 0,2 0,0", "los 0,0 0,2 --target 3"]
        lines += ["los 0,0 0,4 --eye 3", "los 0,2 0,2"]
        answers = self.batch(self.board(1, 5, {(0, 2): '0 "geyser:2"'}), *lines)
        self.assertEqual([one["blocker"] for one in answers], [[0, 2]] * 3 + [None] * 3)
        self.assertEqual(answers[0]["intervening"][0]["kind"], "geyser")
        for level in (1, 3):
            answers = self.batch(self.board(1, 5, {(0, 2): f'0 "geyser:{level}"'}), *lines)
            self.assertTrue(all(one["visible"] for one in answers))

    def test_a_unit_in_water_stands_on_the_bed(self) -> None:
        depths = [None, 1, 2, 3, 1, 3, None, 2]
        lake = {(0, y): f'0 "water:{depth}"' for y, depth in enumerate(depths) if depth}
        lake[0, 3] = '0 "water:3;smoke:2"'
        cases = {
            "0,0 0,1": None,  # a mek in depth 1 has its head at the surface
            "0,0 0,1 --target 0": ("water", [0, 1]),
            "0,0 0,2": ("water", [0, 2]),
            "0,2 0,0": ("water", [0, 2]),
            "0,0 0,2 --target 3": None,
            "0,1 0,2": None,  # from the surface, a mek sees below it
            "0,1 0,2 --eye 2": ("water", [0, 2]),
            "0,2 0,4 --threshold 1": None,  # smoke does not count under water
            "0,1 0,4 --threshold 1": ("smoke", [0, 3]),
            "0,3 0,5": ("ground", [0, 4]),  # the bed rises between them
            "0,5 0,7": ("ground", [0, 6]),
        }
        answers = self.batch(self.board(1, 8, lake), *(f"los {case}" for case in cases))
        for (case, blocker), answer in zip(cases.items(), answers):
            found = (answer["intervening"][-1]["kind"], answer["blocker"]) if blocker else None
            self.assertEqual((answer["visible"], found), (not blocker, blocker), case)
        self.assertEqual(
            (answers[0]["target_covered"], answers[0]["viewer_covered"]), (True, False)
        )
        shore, deep = self.batch("made.board", "fov 0,0 --radius 9", "fov 0,2 --radius 9")
        self.assertEqual([y for _, y in shore["cells"]], [0, 1, 4, 6])
        self.assertEqual([y for _, y in deep["cells"]], [1, 2, 3, 4])

    def test_water_is_added_as_a_feature(self) -> None:
        lines = ["feature 2,0 --kind water --height 2", "los 0,0 2,0 --eye 1", "cell 2,0"]
        _, sight, cell = self.batch("rectangle:width=3,height=1", *lines)
        self.assertEqual((sight["visible"], cell["features"][0]["kind"]), (False, "water"))

    def test_a_divided_line_takes_the_side_that_megamek_takes(self) -> None:
        hill, woods, works = '1 ""', '0 "woods:1;foliage_elev:2"', '0 "heavy_industrial:2"'
        for north, south, eastwards, westwards in (
            (woods, hill, [1, 1], [1, 1]),
            (hill, woods, [1, 0], [1, 0]),
            (woods, woods, [1, 1], [1, 0]),
            (works, '0 ""', [1, 0], [1, 0]),
            ('0 ""', works, [1, 1], [1, 1]),
        ):
            board = self.board(3, 3, {(1, 0): north, (1, 1): south})
            answers = self.batch(board, "los 0,1 2,1", "los 2,1 0,1")
            self.assertEqual([one["cells"][1] for one in answers], [eastwards, westwards])

    def test_forms_that_people_save(self) -> None:
        clean = self.ask(
            "los", self.write("clean.board", BOARD), "0,0", "0,2", "--eye", 0, "--target", 0
        )
        self.assertEqual(clean["obscurance"], 2)
        for text in (
            "\ufeff" + BOARD.replace("\n", "\r\n"),
            BOARD.upper(),
            BOARD.replace(" ", "\t"),
            'My map\n# a "remark\n' + BOARD.replace("end", 'note 0101 "hi"\n\nend\nbye'),
            BOARD.replace('hex 0103 0 "" ""\n', ""),
            BOARD.replace("end\n", ""),
        ):
            answer = self.ask(
                "los", self.write("a.board", text), "0,0", "0,2", "--eye", 0, "--target", 0
            )
            self.assertEqual(answer, clean, text)

    def test_damage_names_its_line(self) -> None:
        for old, new, cause in (
            ("size 1 3", "size 1 x", "line 1: the size"),
            ("size 1 3\n", "", "line 1: a hex comes before"),
            ("size 1 3", "size 99999 99999", "line 1: the board is too large"),
            ("size 1 3", "size 1 2", "line 4: there are more hexes"),
            ("end", "size 1 1", "line 5: the size"),
            ("-1", "deep", "line 3: a hex is"),
            ("-1", "-99999999999", "line 3: the level"),
            ("woods:2", "woods", "line 3: the terrain 'woods'"),
            ("woods:2", "woods:-2", "line 3: the level"),
            ('"snow"', '"snow', "line 3: a quote"),
            ('"snow"', '"snow" hex', "line 3: 'hex' follows"),
            ("hex 0101", "hxe 0101", "line 2: a hex or 'end'"),
            ('hex 0103 0 "" ""\nend\n', "", "line 3: the file is cut short"),
            (BOARD, "hello\n", "line 1: no line"),
        ):
            self.refused(1, cause, "info", self.write("bad.board", BOARD.replace(old, new)))


if __name__ == "__main__":
    harness.main()
