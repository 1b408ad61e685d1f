"""Text maps, tables, meshes and graphs as games have them, and the warnings about a guess."""

import json

import harness

RING = "#####/#.#.#/#####"
NETHACK = "-----     -----\n|...|     |...|\n|...+#####+...|\n-----     -----\n"
WATER = "type octile\nheight 1\nwidth 4\nmap\n.WW.\n"
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\n"

# A file's name and text, its walls row by row, and a part of its warning or None.
GRIDS = [
    # Rows
    ("a.txt", "#. #\n    \n#  #\n", "#..#/..../#..#", None),
    ("a.txt", "#..#\n    \n#..#\n    \n", "#..#/..../#..#", None),
    ("a.txt", "#..#\n \n\n#..#\n", "#..#/#..#", None),
    ("a.txt", "  ####\n###  #\n#@$ .#\n#####\n", "..####/###..#/#....#/######", None),
    ("a.txt", "####\n#@ ##\n#$ .#\n#####\n", "#####/#..##/#...#/#####", None),
    ("a.txt", "###\n#.\n###\n", "###/#.#/###", "(walls: 7, cells outside: 1)"),
    ("a.txt", "5\n3\n#####\n#.#.#\n#####\n", RING, None),
    ("a.txt", "3\n#####\n#.#.#\n#####\n", RING, None),
    ("a.txt", "002\n010\n010\n", "..#/.#./.#.", "a guess"),
    ("a.txt", "#...\n..\n....\n", "#.../..##/....", "line 2 is shorter"),
    ("a.txt", "1 3 5\n#####\n#p#*#\n#####\n", RING, None),
    ("a.txt", "#####\n#.#.#\n#####\n\nThe key:\n# - wall\n", RING, "from line 5 on"),
    ("a.txt", "3 5\n#####\n#.#.#\n#####\n\nMô tả cấu\n", RING, "from line 6 on"),
    ("a.txt", "# The cave\n11111\n# Its middle\n10101\n11111\n", RING, None),
    ("a.txt", "#######\n# orc #\n#######\n", "#######/#.....#/#######", None),
    # Characters for walls
    ("a.txt", "XXXXX\nX.X.X\nXXXXX\n", RING, None),
    ("a.txt", "%%%%%\n%P%o%\n%%%%%\n", RING, None),
    ("a.txt", "*****\n* * *\n*****\n", RING, None),
    ("a.txt", "11111\n10101\n11111\n", RING, None),
    ("a.txt", "11111\n1 1 1\n11111\n", RING, None),
    ("a.txt", "█████\n█ █░█\n█████\n", RING, None),
    ("a.txt", RING.replace("#", "⬛").replace(".", "⬜\ufe0f").replace("/", "\n"), RING, None),
    ("a.txt", "┌───┐\n│.│.│\n└───┘\n", RING, None),
    ("a.txt", "+-+-+\n| |g|\n+-+-+\n", RING, None),
    ("a.txt", "#####\n#X#1#\n#####\n", RING, None),
    ("a.txt", "12221\n10301\n11111\n", RING, "a guess"),
    ("a.txt", "TTTTT\nT.T.T\nTTTTT\n", RING, "a guess"),
    ("a.txt", "XXXXX\nX.#.X\nXXXXX\n", "...../..#../.....", "may block too"),
    ("a.txt", "#" + "*" * 16, "#" + "." * 16, "may block too"),
    ("a.txt", "#" * 3 + "*." * 9 + "#", "###" + "." * 18 + "#", None),
    ("a.txt", "..@\n...\n", ".../...", "nothing blocks"),
    ("a.txt", "##\n##\n", "##/##", "every cell blocks"),
    ("a.txt", NETHACK, f"{'#' * 15}/#...#######...#/#.............#/{'#' * 15}", "NetHack"),
    # Spaces between cells
    ("a.txt", "# # # # #\n# . # . #\n# # # # #\n", RING, None),
    ("a.txt", "# # # # # \n#   #   # \n# # # # # \n", RING, None),
    ("a.txt", "# # #\n # . #\n# # #\n", "###/#.#/###", "indented by half"),
    ("a.txt", "#   #\n  #  \n#   #\n", "#...#/..#../#...#", None),
    ("a.txt", "# #\n# #\n", "#.#/#.#", None),
    # Tables
    ("a.txt", "0\t1\t0\n0\t1\t0\n0\t0\t0\n", ".#./.#./...", None),
    ("a.txt", "\tx\t\n\tx\t\n\t\t\n", ".#./.#./...", None),
    ("a.txt", "00 12 00\n00 12 00\n", ".#./.#.", None),
    ("a.txt", "0,1,0,\n0,1,0\n", ".#./.#.", None),
    ("a.txt", ",#,\n,#,\n", ".#./.#.", None),
    ("a.txt", "#,#,#,#,#\n#, ,#,.,#\n#,#,#,#,#\n", RING, None),
    ("a.txt", "X, X, X\r\nX, ., X\r\n", "###/#.#", None),
    ("a.txt", "3 2\n00 12 00\n00 12 00\n", ".#./.#.", None),
    ("a.txt", "3\n2\n0,1,0\n0,1,0\n", ".#./.#.", None),
    ("a.csv", ",x,\n,x,\n,,\n", ".#./.#./...", None),
    ("a.csv", "#,#,#\n#,.,#\n#,#,#\n", "###/#.#/###", None),
    ("a.csv", "X;X;X\nX;;\nX;0;0\n", "###/#../#..", None),
    ("a.csv", "# # #\n# . #\n", "###/#.#", None),
    ("a.csv", "W,W,W\nW,S,W\n", "###/#.#", "other letters are open"),
    ("a.csv", "0,1,2\n", ".##", "the numbers vary"),
    ("a.csv", "-1,12,-1\n-1,12,-1\n-1,-1,-1\n", ".#./.#./...", None),
    ("a.csv", "-1,0,1,-2147483647\n-1,-1,-1,1073741825\n", ".###/...#", None),
    ("a.csv", "-1.0,12.0,-1.0,\nNaN,12.0,-1.0,\n", ".#./.#.", None),
    ("a.csv", "-1,-1,0\n", "..#", "may be a wall"),
    ("a.csv", "-1,0,0\n", "#..", "may be an empty cell"),
    (
        "a.csv",
        "0,0,0,0,0,0,0,0\n" + "0,1,1,1,1,1,1,0\n" * 6 + "0,0,0,0,0,0,0,0\n",
        "......../" + ".######./" * 6 + "........",
        "inverting",
    ),
]


class Case(harness.Case):
    def walls(self, *words: object) -> tuple[str, str]:
        """Which cells block movement, row by row, and what went to standard error."""
        done = self.call("convert", words[0], "walls.map", "--force", *words[1:])
        rows = (self.folder / "walls.map").read_text().replace("@", "#").splitlines()[4:]
        said = [line for line in done.stderr.splitlines() if "walls.map" not in line]
        return "/".join(rows), "\n".join(said)


class Grids(Case):
    def test_each_is_read_and_a_guess_gets_a_warning(self) -> None:
        for name, text, walls, warning in GRIDS:
            with self.subTest(text):
                found, said = self.walls(self.write(name, text))
                self.assertEqual(found, walls)
                if warning:
                    self.assertIn(warning, said)
                else:
                    self.assertEqual(said, "")

    def test_a_flipped_tile_is_compared_by_its_id(self) -> None:
        name = self.write("a.csv", "-1,0,1,-2147483647\n-1,-1,-1,1073741825\n")
        self.assertEqual(self.walls(name, "--walls-at", 0)[0], ".###/...#")
        self.assertEqual(self.walls(name, "--solid", 1)[0], "..##/...#")

    def test_a_table_in_a_text_file_takes_a_tables_flags(self) -> None:
        cell = self.ask("cell", self.write("a.txt", "1\t2.5\n"), "1,0", "--as", "costs")
        self.assertEqual(cell["cost"], 2.5)

    def test_moving_ai_water_stops_walkers_but_not_sight_or_ships(self) -> None:
        walk, sight, sail = self.batch(
            self.write("a.map", WATER), "path 0,0 3,0", "los 0,0 3,0", "path 1,0 2,0 --ship"
        )
        self.assertEqual((walk["found"], sight["visible"], sail["length"]), (False, True, 1))

    def test_an_unknown_letter_in_a_moving_ai_map_is_named(self) -> None:
        name = self.write("a.map", WATER.replace(".WW.", ".W#."))
        self.refused(1, "a.map: line 5: column 3 holds '#'", "info", name)

    def test_other_games_maps_are_named(self) -> None:
        for text, cause in (
            ("Gg, Gg, Xu\nGg, Ww, Gg\n", "looks like a Wesnoth map"),
            ("border_size=1\nusage=map\n\n1 Kh , Ww^Bw|\n", "looks like a Wesnoth map"),
            ('{\n"classname" "worldspawn"\n}\n', "looks like a Quake map"),
            ("type octile-corner\nheight 1\nwidth 1\nmap\n0\nG\n", "octile-corner"),
            ("###\n#.#\n", ".txt"),
        ):
            self.refused(1, cause, "info", self.write("a.map", text))

    def test_limits_of_text_maps(self) -> None:
        self.refused(1, "sixteenth", "info", self.write("a.txt", "#" * 9000 + "\n#" * 9000))
        many = "".join(map(chr, range(0x4E00, 0x4E00 + 129)))
        self.assertEqual(self.ask("info", self.write("a.txt", many[:-1]))["width"], 128)
        self.refused(1, "more than 128", "info", self.write("a.txt", many))

    def test_a_batch_in_utf16_gets_one_message(self) -> None:
        for start, encoding in ("\ufeff", "le"), ("\ufeff", "be"), ("", "le"), ("", "be"):
            lines = f"{start}path 0,0 2,0\r\ncell 0,0\r\n".encode(f"utf-16-{encoding}")
            done = self.call("batch", harness.KEEP, stdin=lines, status=1)
            self.assertEqual(done.stderr, "tilelore: the input is UTF-16; save it as UTF-8\n")
            self.assertEqual(done.stdout, "")


class Choices(Case):
    def test_every_verb_warns_and_names_the_characters_and_the_flag(self) -> None:
        name = self.write("a.txt", NETHACK)
        for words in (
            ("info",),
            ("path", "1,1", "13,1"),
            ("los", "1,1", "2,1", "--json"),
            ("batch",),
        ):
            done = self.call(words[0], name, *words[1:], stdin="cell 0,0\ncell 0,0\n")
            (warning,) = done.stderr.splitlines()
            for part in "--solid", '"-" (20 cells, blocks)', '"#" (5)', '"|"', '"+"':
                self.assertIn(part, warning)
            if "--json" in words:
                self.assertIn(json.loads(done.stdout)["warnings"][0], warning)
        self.assertNotIn("warnings", self.ask("cell", harness.KEEP, "0,0"))

    def test_solid_replaces_the_guess_and_ends_the_warning(self) -> None:
        for name, text, flags, walls in (
            ("a.txt", "#T~.█\n", ["T█"], ".#..#"),
            ("a.txt", "#T~.█\n", ["usual", "character:~"], "#.#.."),
            ("a.txt", "#T~.█\n", ["none"], "....."),
            ("a.txt", "┌X.\n", ["not:┌"], "..."),
            ("a.csv", "0,3,4,9,2.5\n", ["0,3..4"], "###.."),
            ("a.csv", "0,3,4,9,2.5\n", ["not:..3", "not:value:9"], "..#.."),
            ("a.csv", "0,T,,x\n", ["t,empty"], ".##."),
            ("a.map", "height 1\nwidth 4\nmap\n@TWS\n", ["S"], "..##"),
            ("a.map", "height 1\nwidth 4\nmap\n@TWS\n", ["not:WT"], "#..."),
        ):
            words = [word for flag in flags for word in ("--solid", flag)]
            self.assertEqual(self.walls(self.write(name, text), *words), (walls, ""), flags)

    def test_each_listed_choice_can_be_switched_alone(self) -> None:
        for name, text in (
            ("a.txt", NETHACK),
            ("a.csv", "0;1,5;x;\n-1;0;S;TRUE\n"),
            ("a.map", WATER),
            ("a.board", 'size 2 1\nhex 0101 0 "woods:1" ""\nhex 0201 0 "" ""\nend\n'),
            ("a.sav", '[map]\nt0000="gm "\nt0001="ggg"\n'),
        ):
            before = self.ask("info", self.write(name, text))
            self.assertEqual(sum(one["cells"] for one in before["choices"]), before["cells"])
            for choice in before["choices"]:
                sign, prefix = (-1, "not:") if choice["blocks_move"] else (1, "")
                after = self.ask(
                    "info", name, "--solid=usual", "--solid", prefix + choice["selector"]
                )
                self.assertEqual(
                    after["blocked"], before["blocked"] + sign * choice["cells"], choice
                )

    def test_a_rule_is_obeyed_or_refused(self) -> None:
        self.assertIn('matches "Q"', self.walls(harness.KEEP, "--solid", "Q")[1])
        self.refused(1, 'matches "layer:a"', "info", harness.KEEP, "--solid", "layer:a")
        self.refused(1, "nothing to choose", "info", "sphere:radius=2", "--solid", "none")
        self.refused(1, "lacks a name", "info", harness.KEEP, "--solid", "not:")
        self.refused(2, "is empty", "info", harness.KEEP, "--solid", "")
        self.refused(1, "--solid", "info", self.write("a.csv", "0,1\n0,O\n"))


class MeshesAndGraphs(Case):
    def test_an_edge_of_three_faces_or_more_is_a_boundary(self) -> None:
        fin = SQUARE + "v 2 0 0\nv 2 0 1\nv 1 1 0\nv 1 1 1\nf 1 4 3 2\nf 2 3 6 5\nf 2 3 8 7\n"
        for text, cells in (fin, 3), (fin + "v 1 -1 0\nf 2 3 9\nv 3 3 0\nf 3 2 10\n", 5):
            info = self.ask("info", self.write("a.obj", text))
            self.assertEqual((info["cells"], info["islands"]), (cells, cells))
            self.assertIn("is a boundary, which no step crosses (1 in all)", info["warnings"][0])
        bridged = self.write("a.obj", fin + "v 1 2 0\nf 7 9 8\nf 1 2 7\n")
        self.assertEqual(self.ask("path", bridged, 0, 3)["cells"], [0, 4, 2, 3])

    def test_a_face_of_no_area_is_left_out(self) -> None:
        for faces in "f 1 2 3\nf 1 3 4\nf 1 1 2\n", "v 2 0 0\nf 1 2 5\nf 1 2 3 3\nf 1 3 4 1\n":
            info = self.ask("info", self.write("a.obj", SQUARE + faces))
            self.assertEqual((info["cells"], info["islands"]), (2, 1))
            self.assertIn("no area", info["warnings"][0])

    def test_faces_with_vertices_of_their_own_are_joined(self) -> None:
        info = self.ask("info", self.write("a.obj", SQUARE * 2 + "f 1 2 3\nf 5 7 8\n"))
        self.assertEqual((info["islands"], info["warnings"]), (1, []))

    def test_a_board_games_edges_count_from_one_and_have_labels(self) -> None:
        path = self.ask("path", self.write("a.graph", "1 2 taxi\n2 3 bus\n"), 1, 3)
        self.assertEqual(path["cells"], [1, 2, 3])
        self.assertIn("labels", path["warnings"][0])
        self.refused(1, "no edge has cell", "info", self.write("a.graph", "1 2\n2 4\n"))


if __name__ == "__main__":
    harness.main()
