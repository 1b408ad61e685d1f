import harness

ROOM = "#######\n#.....#\n#.....#\n#.....#\n#######\n.......\n"
OPEN = "rectangle:width=21,height=21"


class FieldOfView(harness.Case):
    def test_a_room_is_lit_to_its_corners(self) -> None:
        answer = self.ask("fov", self.write("room.txt", ROOM), "3,2", "--radius", 9)
        self.assertEqual(answer["cells"], [[x, y] for y in range(5) for x in range(7)])
        for corner in [0, 0], [6, 0], [0, 4], [6, 4]:
            self.assertIn(corner, answer["lit"])
        self.assertNotIn([3, 0], answer["lit"])

    def test_metrics_and_cones(self) -> None:
        counts = {
            "--radius 0": 1,
            "--radius 3": 29,
            "--radius 3 --metric rounded": 37,
            "--radius 3 --metric steps": 25,
            "--radius 3 --metric king": 49,
            "": 441,
            "--radius 3 --metric king --facing 90": 16,
            "--radius 3 --arc 0": 4,
            "--radius 3 --metric king --facing -90 --arc 180": 28,
        }
        answers = self.batch(OPEN, *(f"fov 10,10 {flags}" for flags in counts))
        self.assertEqual([len(answer["cells"]) for answer in answers], list(counts.values()))
        self.assertEqual(answers[7]["cells"], [[10, 7], [10, 8], [10, 9], [10, 10]])

    def test_rules(self) -> None:
        gap = self.write("gap.txt", ".#.\n#..\n...\n")
        shut, peeking = self.batch(gap, "fov 0,0", "fov 0,0 --peek")
        self.assertNotIn([2, 2], shut["cells"])
        self.assertIn([2, 2], peeking["cells"])
        pillar = self.write("pillar.txt", ".#.\n...\n")
        answers = self.batch(pillar, "fov 0,0", "fov 0,0 --both-rays", "fov 0,0 --whole-squares")
        self.assertEqual([[2, 1] in answer["cells"] for answer in answers], [True, False, False])

    def test_hexes_and_wraps(self) -> None:
        ring = "cylinder:width=12,height=9,pattern=hex"
        cells = self.ask("fov", ring, "0,4", "--radius", 2)["cells"]
        self.assertEqual(len(cells), 19)
        self.assertIn([10, 4], cells)

    def test_several_viewers_and_exploring(self) -> None:
        both, first, second, other = self.batch(
            OPEN,
            "fov 5,5 6,5 --radius 1",
            "fov 5,5 --radius 1 --explore red",
            "fov 6,5 --radius 1 --explore red",
            "fov 6,5 --radius 1 --explore blue",
        )
        self.assertEqual(len(both["cells"]), 8)
        self.assertEqual(first["discovered"], first["cells"])
        self.assertEqual(second["discovered"], [[6, 4], [7, 5], [6, 6]])
        self.assertEqual((second["explored"], other["explored"]), (8, 5))

    def test_edits_show_at_once(self) -> None:
        before, _, after = self.batch(OPEN, "fov 5,5", "set 6,5 --blocked yes", "fov 5,5")
        self.assertIn([7, 5], before["cells"])
        self.assertNotIn([7, 5], after["cells"])

    def test_for_a_person(self) -> None:
        text = self.text("fov", OPEN, "10,10", "--radius", 3, "-o", "view.svg")
        self.assertIn("10,10 sees 29 cells", text)
        self.assertIn("<svg", (self.folder / "view.svg").read_text())

    def test_bad_input(self) -> None:
        self.refused(1, "30,1", "fov", OPEN, "30,1")
        self.refused(2, "radius", "fov", OPEN, "1,1", "--radius", -1)
        self.refused(2, "arc", "fov", OPEN, "1,1", "--arc", 400)
        self.refused(2, "metric", "fov", OPEN, "1,1", "--metric", "taxi")


if __name__ == "__main__":
    harness.main()
