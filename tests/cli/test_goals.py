"""Allies, goals with a range and limits on a path, on each verb of movement."""

import harness

ROW = "rectangle:width=9,height=1"


class Goals(harness.Case):
    def test_a_range_on_each_verb(self) -> None:
        questions = ["path 0,0 8,0", "turns 0,0 8,0 --budget 3", "choose 0,0 8,0"]
        answers = self.batch(ROW, *(f"{line} --within 2 --in-sight" for line in questions))
        self.assertEqual([answer["length"] for answer in answers], [6, 6, 6])

    def test_allies_are_passed_but_not_stood_on(self) -> None:
        past, onto, reach = self.batch(
            ROW,
            "path 0,0 3,0 --allies 1,0",
            "path 0,0 1,0 --allies 1,0",
            "reach 0,0 --budget 2 --allies 1,0",
        )
        self.assertEqual((past["length"], onto["found"]), (3, False))
        self.assertEqual(sorted(reach["cells"]), [[0, 0], [2, 0]])

    def test_an_attack_and_a_building(self) -> None:
        answers = self.batch(
            ROW,
            "path 0,0 8,0 --occupied 8,0 --attack",
            "path 0,0 8,0 --footprint 6,0..8,0 --within 1",
        )
        self.assertEqual([answer["length"] for answer in answers], [8, 5])

    def test_a_limit_on_the_cost(self) -> None:
        enough, short, partial = self.batch(
            ROW,
            "path 0,0 8,0 --max-cost 8",
            "path 0,0 8,0 --max-cost 7",
            "path 0,0 8,0 --max-cost 5 --nearest",
        )
        self.assertEqual((enough["found"], short["found"]), (True, False))
        self.assertEqual((partial["partial"], partial["length"]), (True, 5))

    def test_distances_to_walls_refuse_a_range_and_a_limit(self) -> None:
        for answer in self.batch(ROW, "field --walls --within 1", "field --walls --max-cost 1"):
            self.assertIn("distances to walls take no", str(answer["error"]))
