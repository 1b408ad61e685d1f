"""The verbs gen and view."""

import math

import harness

TORUS = "bicylinder:width=5,height=4"


class Gen(harness.Case):
    def test_a_saved_world_has_its_water_starts_and_paths(self):
        made = self.ask(
            "gen",
            "cylinder:width=80,height=50,pattern=hex",
            "--seed",
            3,
            "--land",
            45,
            "--players",
            4,
            "-o",
            "world.tlw",
        )
        self.assertEqual((made["water"], len(made["starts"])), (2200, 4))
        self.assertEqual(self.ask("info", "world.tlw")["starts"], made["starts"])
        start = "%d,%d" % tuple(made["starts"][0])
        cell, reach = self.batch("world.tlw", f"cell {start}", f"reach {start} --budget 200")
        self.assertFalse(cell["water"])
        self.assertGreaterEqual(len(reach["cells"]), 25)

    def test_a_graph_file_grows_a_world_too(self):
        self.call("convert", "sphere:radius=8,pattern=hex", "globe.graph")
        made = self.ask("gen", "globe.graph", "--land", 50, "--players", 2)
        self.assertEqual((made["water"], len(made["starts"])), (made["cells"] // 2, 2))

    def test_more_continents_than_cells_still_give_scattered_land(self):
        made = self.ask("gen", "bicylinder:width=40,height=30", "--continents", 100000)
        self.assertGreater(made["islands"], 10)

    def test_dungeons_are_one_island(self):
        for style in ("caves", "rooms"):
            self.assertEqual(
                self.ask("gen", "donut:radius=14,tube=6", "--style", style)["islands"], 1
            )

    def test_stages_run_alone(self):
        self.call("gen", "rectangle:width=40,height=30", "--land", 60, "-o", "world.tlw")
        again = self.ask("gen", "world.tlw", "--stages", "specials,starts", "--players", 3)
        self.assertEqual((again["water"], len(again["starts"])), (480, 3))

    def test_refusals(self):
        self.refused(1, "players, not 500", "gen", TORUS, "--players", 500, "-o", "world.tlw")
        self.assertEqual(list(self.folder.iterdir()), [])
        self.refused(2, "'volcanoes'", "gen", TORUS, "--stages", "height,volcanoes")
        self.refused(2, "--style world", "gen", TORUS, "--style", "caves", "--players", 2)


class View(harness.Case):
    def test_tiles_of_a_small_torus(self):
        tiles = self.ask("view", TORUS, "0,0", "--size", "7x3")["tiles"]
        self.assertEqual(
            {(tile["x"], tile["y"], *tile["cell"]) for tile in tiles},
            {(x, y, x % 5, y % 4) for x in range(-3, 4) for y in range(-1, 2)},
        )
        self.assertEqual(tiles[0]["polygon"], [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
        self.assertEqual(
            [tiles[index]["cell"] for index in tiles[0]["neighbours"]],
            [[0, 3], [1, 0], [0, 1], [4, 0]],
        )
        self.assertEqual(tiles[tiles[0]["moves"][1]]["cell"], [1, 3])

    def test_a_flat_shape_is_viewed_exactly_from_its_files(self):
        for name in ("torus.graph", "torus.obj"):
            self.call("convert", "bicylinder:width=10,height=10", name)
            tiles = self.ask("view", name, 0, "--size", "7x7")["tiles"]
            self.assertEqual(
                sorted((tile["x"], tile["y"]) for tile in tiles),
                [(x, y) for x in range(-3, 4) for y in range(-3, 4)],
            )

    def test_a_batch_carries_the_rotation_on(self):
        first, carried, upright = self.batch(
            "sphere:radius=9,pattern=hex", "view 500 --north 90", "view 500 --carry", "view 500"
        )
        self.assertEqual([round(view["north"]) for view in (first, carried, upright)], [90, 90, 0])
        for index in first["tiles"][0]["neighbours"]:
            tile = first["tiles"][index]
            self.assertAlmostEqual(math.hypot(tile["x"], tile["y"]), 1, delta=0.2)

    def test_pictures(self):
        self.call("gen", "sphere:radius=9,pattern=hex", "--land", 70, "-o", "world.tlw")
        for flags in (
            ["--to", 40, "--sight", 4],
            ["--isometric"],
            ["--projection", "equirectangular"],
        ):
            self.call("view", "world.tlw", 9, *flags, "-o", "view.svg")
            self.assertGreater((self.folder / "view.svg").read_text().count("<path"), 500)

    def test_refusals(self):
        self.refused(1, "at most 1024", "view", TORUS, "0,0", "--size", "99999x9")
        self.refused(2, "WxH", "view", TORUS, "0,0", "--size", "9")
        self.refused(1, "only a sphere", "view", TORUS, "0,0", "--projection", "orthographic")


harness.main()
