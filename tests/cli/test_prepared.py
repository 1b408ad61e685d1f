"""The verbs scen and prepare, and the flag --index."""

from harness import KEEP, Case, main

SCENARIO = KEEP.with_suffix(".scen")


class Scenarios(Case):
    def test_every_path_is_optimal_with_and_without_an_index(self) -> None:
        for flags in [], ["--prepare"]:
            answer = self.ask("scen", KEEP, SCENARIO, *flags)
            self.assertEqual(
                [answer[key] for key in ("queries", "skipped", "optimal")], [20, 0, 20]
            )
            self.assertGreater(answer["mean_us"], 0)
            self.assertEqual(answer["prepare_ms"] > 0, bool(flags))

    def test_blocked_ends_are_skipped_and_other_lengths_named(self) -> None:
        world = self.write("m.txt", "...#.\n...#.\n")
        trips = ["0 0 2 1 2.41", "0 0 3 0 3", "0 0 2 0 5", "0 0 4 0 4"]
        scenario = self.write("m.scen", "version 1\n" + "".join(f"0 m 5 2 {t}\n" for t in trips))
        answer = self.ask("scen", world, scenario)
        self.assertEqual([answer[key] for key in ("queries", "skipped", "optimal")], [4, 1, 1])
        text = self.text("scen", world, scenario, "-o", "longest.svg")
        self.assertIn("line 4: length 2.00, but 5.00 is published", text)
        self.assertIn("line 5: no path", text)
        self.assertTrue((self.folder / "longest.svg").exists())
        self.refused(1, "keep.scen", "scen", world, SCENARIO)


class Indexes(Case):
    def test_a_batch_stays_right_through_edits(self) -> None:
        answers = self.batch(
            "rectangle:width=3,height=3",
            "prepare",
            "path 0,1 2,1",
            "set 1,1 --blocked yes",
            "path 0,1 2,1",
            "prepare --tables 0",
            "path 0,1 2,1",
            "path 0,1 2,1 --diagonals one",
        )
        self.assertEqual(answers[0], {"ok": True})
        lengths = [round(answer["length"], 2) for answer in answers if "length" in answer]
        self.assertEqual(lengths, [2, 4, 4, 2.83])

    def test_a_saved_index_serves_its_own_world_and_rules_alone(self) -> None:
        self.assertGreater(self.ask("prepare", KEEP, "--save", "keep.tli")["bytes"], 0)
        path = ["path", KEEP, "2,2", "38,18"]
        self.assertEqual(
            self.ask(*path, "--index", "keep.tli")["length"], self.ask(*path)["length"]
        )
        self.assertEqual(self.ask("scen", KEEP, SCENARIO, "--index", "keep.tli")["optimal"], 20)
        load = "prepare --index keep.tli"
        answers = self.batch(KEEP, load, "set 2,2 --blocked yes", load, load + " --size 2")
        self.assertEqual(answers[0], {"ok": True})
        self.assertIn("keep.tli: the index was prepared for another world", answers[2]["error"])
        self.assertIn("other rules", answers[3]["error"])
        self.write("cut.tli", (self.folder / "keep.tli").read_bytes()[:-1])
        self.refused(1, "cut short", *path, "--index", "cut.tli")
        self.refused(1, "not a tilelore index", *path, "--index", KEEP)
        self.refused(1, "none.tli", *path, "--index", "none.tli")
        self.refused(2, "a world's", "prepare", KEEP, "--save", "keep.txt")
        self.refused(2, "not both", "prepare", KEEP, "--index", "keep.tli", "--tables", "1")


if __name__ == "__main__":
    main()
