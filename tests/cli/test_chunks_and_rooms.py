"""Endless maps, floor plans, room templates and the versions of the generator."""

import harness

VAULT = harness.ROOT / "examples/maps/vault.txt"


class Chunks(harness.Case):
    def generate(self, name, size, origin):
        shape = f"rectangle:pattern=hex,{size}"
        self.call("gen", shape, "--endless", 12, "--land", 70, "--origin", origin, "-o", name)

    def test_scrolling_over_chunks_gives_the_same_map_as_one_large_chunk(self):
        self.generate("whole.tlw", "width=20,height=12", "-8,-5")
        self.generate("start.tlw", "width=20,height=12", "-14,-5")
        self.generate("east.tlw", "width=7,height=12", "6,-5")
        self.call("scroll", "start.tlw", "6,0", "east.tlw", "-o", "moved.tlw")
        lines = [f"cell {x},{y}" for x in (-8, 0, 4, 7, 11) for y in range(-5, 7)]
        self.assertEqual(self.batch("moved.tlw", *lines), self.batch("whole.tlw", *lines))
        self.refused(1, "even x", "scroll", "start.tlw", "3,0")
        self.refused(2, "two numbers", "scroll", "start.tlw", "4")
        self.refused(1, "no players", "gen", "start.tlw", "--endless", 9, "--players", 2)

    def test_a_paste_holds_for_the_rest_of_a_batch(self):
        paste = f"paste {self.write('wall.txt', '#.' + chr(10))} --origin 1,0"
        answers = self.batch("rectangle:width=4,height=1", "path 0,0 3,0", paste, "path 0,0 3,0")
        self.assertEqual([answers[0]["found"], answers[2]["found"]], [True, False])

    def test_rivers_are_tolls_from_version_2_on(self):
        shape = "cylinder:width=40,height=30"
        for name, flags in ("1", ["--generator", 1]), ("2", []), ("dear", ["--river-toll", 9]):
            self.call("gen", shape, "--land", 70, *flags, "-o", f"{name}.tlw")
        cells = [(x, y) for x in range(39) for y in range(30)]
        lines = [f"cell {x},{y}" for x, y in cells]
        layers = [{v["name"]: v["value"] for v in a["layers"]} for a in self.batch("2.tlw", *lines)]
        x, y = next(cell for cell, values in zip(cells, layers) if values["river_edges"] & 2)
        step = f"{x},{y}", f"{x + 1},{y}"
        old, new, dear = (self.ask("path", f"{n}.tlw", *step)["length"] for n in ("1", "2", "dear"))
        self.assertEqual(new, old + 1)
        self.assertGreater(dear, new)


class Rooms(harness.Case):
    def test_templates_turn_and_doors_fill_the_doorways(self):
        flags = "--style", "rooms", "--template", f"{VAULT}=8", "--turn-templates", "--doors", 3
        self.call("gen", "rectangle:width=90,height=70", *flags, "-o", "a.tlw")
        plan = self.ask("rooms", "a.tlw")
        vaults = [room for room in plan["regions"] if room["template"] == 0]
        self.assertEqual([len(room["cells"]) for room in vaults], [33] * 8)
        self.assertEqual({len({x for x, _ in room["cells"]}) for room in vaults}, {5, 9})
        ways = [way for room in plan["regions"][: plan["rooms"]] for way in room["passages"]]
        doors = self.batch("a.tlw", *(f"cell {way['to'][0]},{way['to'][1]}" for way in ways))
        self.assertEqual({door["blocks_move"] for door in doors}, {True})

    def test_a_bad_template_is_refused(self):
        dig = "gen", "rectangle:width=12,height=12", "--style", "rooms", "--template"
        self.refused(1, "not for 2", *dig, f"{VAULT}=2")
        self.refused(1, "no floor", *dig, self.write("rock.txt", "##"))


harness.main()
