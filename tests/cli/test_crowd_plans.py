"""The verb crowd."""

from itertools import pairwise
from xml.etree import ElementTree

from harness import KEEP, Case, main

SCENARIO = KEEP.with_suffix(".scen")
SVG = "{http://www.w3.org/2000/svg}"


class CrowdPlans(Case):
    def puzzle(self, rows, *trips):
        size = f"{len(rows[0])} {len(rows)}"
        lines = "".join(f"0 m {size} {trip} 1\n" for trip in trips)
        return self.write("m.txt", "\n".join(rows) + "\n"), self.write(
            "m.scen", "version 1\n" + lines
        )

    def test_the_keys_describe_a_legal_plan(self):
        answer = self.ask("crowd", KEEP, SCENARIO, "--units", 15, "--diagonals", "none", "--plan")
        self.assertEqual(set(answer), {"solved", "steps", "cost", "lower_bound", "ms", "plan"})
        self.assertTrue(answer["solved"])
        paths = [[tuple(cell) for cell in path] for path in answer["plan"]]
        trips = [line.split()[4:8] for line in SCENARIO.read_text().splitlines()[1:16]]
        self.assertEqual([[str(n) for n in path[0] + path[-1]] for path in paths], trips)
        self.assertEqual({len(path) for path in paths}, {answer["steps"] + 1})
        for before, after in pairwise(zip(*paths)):
            self.assertEqual(len(set(after)), 15)
            moves = {(a, b) for a, b in zip(before, after) if a != b}
            self.assertFalse(moves & {(b, a) for a, b in moves})
            self.assertEqual({abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in moves}, {1})
        arrivals = [1 + max(t for t, cell in enumerate(p) if cell != p[-1]) for p in paths]
        self.assertEqual((sum(arrivals), max(arrivals)), (answer["cost"], answer["steps"]))
        lines = [f"path {a},{b} {c},{d} --diagonals none" for a, b, c, d in trips]
        alone = sum(path["length"] for path in self.batch(KEEP, *lines))
        self.assertEqual(answer["lower_bound"], alone)

    def test_improving_lowers_the_cost(self):
        trips = [f"{x} {y} {7 - x} {5 - y}" for x in (0, 1, 6, 7) for y in range(6)]
        files = self.puzzle(["........"] * 6, *trips)
        first, better = (self.ask("crowd", *files, "--improve", work) for work in (0, 100000))
        self.assertNotIn("plan", first)
        self.assertLess(better["cost"], first["cost"])

    def test_doors_one_way_edges_allies_and_ranges(self):
        world, trips = self.puzzle(["......", "..#..#", "#.#..#"], "0 0 4 1", "0 1 3 2")
        crowd = f"crowd {trips} --plan --diagonals none"
        opens = crowd + " --opens 7=9"
        *_, shut, through, on_ally, near, in_sight, _, barred = self.batch(
            world,
            "set 2,0 --edge 3,0 --door 7",
            "set 1,0 --edge 2,0 --edge-toll 5",
            crowd,
            opens + " --allies 2,0",
            opens + " --allies 3,2",
            crowd + " --within 2 --allies 2,0 --footprint 3,1..4,1",
            opens + " --within 2 --in-sight",
            "set 2,0 --edge 1,0 --one-way yes",
            opens,
        )
        self.assertEqual([path[-1] for path in through["plan"]], [[4, 1], [3, 2]])
        self.assertEqual(through["lower_bound"], 11)
        for answer in shut, on_ally, barred:
            self.assertEqual(answer["reason"], "goal_cut_off")
        self.assertEqual([path[-1] for path in near["plan"]], [[1, 0], [1, 1]])
        self.assertTrue(in_sight["solved"])
        self.assertTrue(all(path[-1][0] >= 3 for path in in_sight["plan"][1:]))
        for flags in ["--max-cost", 9], ["--steps", "alternate"]:
            self.refused(2, "counts steps", "crowd", world, trips, *flags)

    def test_rule_flags_are_obeyed_or_refused(self):
        files = self.puzzle(["...#...", ".......", "...#..."], "0 1 5 1")
        self.assertEqual(self.ask("crowd", *files)["cost"], 5)
        for flags in (["--size", 2], ["--occupied", "3,1"], ["--explored", "0,0..2,2"]):
            self.assertEqual(self.ask("crowd", *files, *flags)["reason"], "goal_cut_off")
        for flags in (["--turn-cost", 1], ["--steps", "2,3"], ["--terrain", "0=2"]):
            self.refused(2, "counts steps", "crowd", *files, *flags)

    def test_each_failure_has_a_reason(self):
        for reason, words, trips, flags in (
            ("impossible", "get past", ["0 0 2 0", "2 0 0 0"], []),
            ("goals_overlap", "lines 2 and 3", ["0 0 1 0", "2 0 1 0"], []),
            ("goal_cut_off", "cannot reach 4,0", ["0 0 4 0"], []),
            ("start_blocked", "cannot stand at 3,0", ["3 0 0 0"], []),
            ("budget_spent", "ran out", ["0 0 2 0"], ["--search-budget", 20]),
        ):
            call = ("crowd", *self.puzzle(["...#."], *trips), "--plan", *flags)
            answer = self.ask(*call)
            self.assertEqual((answer["solved"], answer["reason"]), (False, reason))
            self.assertIn(words, self.text(*call))
        self.refused(1, "0 and 1 overlap", "crowd", *self.puzzle(["..."], "0 0 1 0", "0 0 2 0"))
        self.refused(1, "m.scen", "crowd", *self.puzzle(["..."], "0 0 3 0"))
        self.refused(1, "only 20 trips", "crowd", KEEP, SCENARIO, "--units", 21)

    def test_the_svg_moves_each_unit_along_its_path(self):
        files = self.puzzle(["....", "#.##"], "0 0 3 0", "3 0 0 0")
        plan = self.ask("crowd", *files, "--plan", "-o", "plan.svg")["plan"]
        circles = list(ElementTree.parse(self.folder / "plan.svg").iter(SVG + "circle"))
        step = (int(circles[1].get("cx")) - int(circles[0].get("cx"))) // 3
        for circle, path in zip(circles, plan, strict=True):
            values = circle.find(SVG + "animateMotion").get("values").split(";")
            values += values[-1:] * (len(path) - len(values))
            x0, y0 = path[0]
            self.assertEqual(values, [f"{(x - x0) * step},{(y - y0) * step}" for x, y in path])

    def test_an_animation_replaces_only_an_unedited_picture(self):
        for _ in range(2):
            self.call("crowd", KEEP, SCENARIO, "-o", "plan.svg", "-o", "plan.png")
        edited = (self.folder / "plan.svg").read_text().replace("<circle ", '<circle id="a" ', 1)
        self.write("plan.svg", edited)
        self.refused(1, "plan.svg", "crowd", KEEP, SCENARIO, "-o", "plan.svg")
        self.assertEqual((self.folder / "plan.svg").read_text(), edited)


if __name__ == "__main__":
    main()
