"""Owners, outlines, masks, distances and areas of effect."""

import harness

ROOM = ".....\n.###.\n.....\n"


class Areas(harness.Case):
    def test_owners_split_a_row_and_the_first_source_wins_a_tie(self):
        answer = self.ask("field", "rectangle:width=5,height=1", "4,0", "0,0", "--owners")
        self.assertEqual(answer["owners"], [1, 1, 0, 0, 0])
        self.assertEqual([len(loops[0]["edges"]) for loops in answer["outlines"]], [8, 6])
        self.refused(2, "--owners", "field", harness.KEEP, "2,2", "--owners", "--settle")

    def test_distances_to_walls(self):
        answer = self.ask("field", "cylinder:width=4,height=5", "--walls")
        self.assertEqual(answer["values"][::4], [1, 2, 3, 2, 1])
        self.refused(2, "no sources", "field", harness.KEEP, "2,2", "--walls")
        self.refused(2, "at least one source", "field", harness.KEEP)

    def test_an_outline_has_a_hole(self):
        world = "rectangle:width=5,height=5"
        outer, inner = self.ask("outline", world, "0,0..2,2", "--except", "1,1")["outline"]
        self.assertEqual((outer["hole"], len(outer["edges"])), (False, 12))
        self.assertEqual(outer["edges"][0], {"cell": [0, 0], "slot": 0, "start": 0, "end": 1})
        self.assertTrue(inner["hole"])
        self.assertEqual([e["cell"] for e in inner["edges"]], [[1, 0], [0, 1], [1, 2], [2, 1]])

    def test_masks(self):
        room = self.write("room.txt", ROOM)
        self.assertEqual(self.ask("masks", room, "1,1", "2,1", "3,1")["masks"], [2, 10, 8])
        self.assertEqual(self.ask("masks", room, "--rim")["masks"][0], 6)
        self.assertEqual(self.ask("masks", room, "0,0", "--within", "0,0", "--rim")["masks"], [0])
        self.refused(1, "no layer 'moss'", "masks", room, "--match", "moss")

    def test_distances(self):
        metrics = "euclidean", "rounded", "steps", "king"
        lines = [f"distance 0,0 3,4 --metric {metric}" for metric in metrics]
        answers = self.batch("rectangle:width=9,height=9", *lines)
        self.assertEqual([answer["distance"] for answer in answers], [5, 5, 7, 4])

    def test_a_blast_stops_at_walls_or_spreads_round_them(self):
        blast = "area 2,0 --radius 2 --metric king --walls"
        answers = self.batch(
            self.write("room.txt", ROOM), f"{blast} ignore", f"{blast} stop", f"{blast} round"
        )
        self.assertEqual([[2, 2] in answer["cells"] for answer in answers], [True, False, True])
        self.assertEqual(answers[0]["distances"][:5], [2, 1, 0, 1, 2])

    def test_borders_are_drawn_on_any_surface(self):
        for world in "sphere:radius=4,pattern=hex", "klein:width=12,height=8":
            self.call("outline", world, "0..20", "-o", "a.svg", "--image-size", 200)
            self.assertIn("<path", (self.folder / "a.svg").read_text())


harness.main()
