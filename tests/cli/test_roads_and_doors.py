"""Roads, tolls, one-way edges and doors, and the costs that Freeciv maps give their edges."""

import harness

ROW = "rectangle:width=4,height=1"


def save(terrain: list[str], ways: list[str], ruleset: str = "", extras: str = "") -> str:
    """A Freeciv map of plain squares. A digit of `ways` has 1 for road, 2 for rail, 4 for river."""
    names = extras or '"Road","Railroad","River"'
    return (
        f"[savefile]\nextras_vector={names}\n"
        + (f'rulesetdir="{ruleset}"\n' if ruleset else "")
        + '[settings]\nset={"name","value"\n"topology",""\n}\n[map]\n'
        + "".join(f't{y:04}="{row}"\n' for y, row in enumerate(terrain))
        + "".join(f'e00_{y:04}="{row}"\n' for y, row in enumerate(ways))
    )


class Edges(harness.Case):
    def lengths(self, world: str, *lines: str) -> list[float | None]:
        answers = self.batch(world, *lines)
        self.assertEqual([answer for answer in answers if "error" in answer], [])
        return [answer["length"] for answer in answers if "length" in answer]

    def test_roads_tolls_and_one_way_edges(self) -> None:
        there, back = "path 0,0 3,0", "path 3,0 0,0"
        lengths = self.lengths(
            ROW,
            "set 0,0 --edge 1,0 --edge-cost 0.25",
            back,
            there + " --ignore-roads",
            "set 2,0 --edge 1,0 --edge-toll 4",
            there,
            there + " --ignore-tolls",
            "set 2,0 --edge 3,0 --one-way yes",
            there,
            back,
            "set 1,0 --edge 0,0 --edge-cost none",
            there,
        )
        self.assertEqual(lengths, [2.25, 3, 6.25, 2.25, 6.25, None, 7])

    def test_every_verb_opens_doors_and_says_where(self) -> None:
        opens = " --opens 9=2 --opens 3=1"
        *_, shut, sight, wrong_key, path, bent, turns, reach, choice, walk, many = self.batch(
            ROW,
            "set 0,0 --edge 1,0 --door 9",
            "set 2,0 --door 3",
            "path 0,0 3,0",
            "los 0,0 1,0",
            "path 0,0 3,0 --opens 9=2",
            "path 0,0 3,0 --turning-points" + opens,
            "path 0,0 3,0 --any-angle" + opens,
            "turns 0,0 3,0 --budget 3" + opens,
            "reach 0,0 --budget 6 --to 3,0" + opens,
            "choose 0,0 3,0" + opens,
            "field 3,0 --walk 0,0" + opens,
            "paths 0,0 3,0" + opens,
        )
        self.assertFalse(shut["found"] or sight["visible"] or wrong_key["found"])
        self.assertEqual((path["length"], bent["length"], turns["turns"]), (6, 6, 2))
        doors = [
            {"from": [0, 0], "to": [1, 0], "kind": 9, "cell": [0, 0], "across": [1, 0]},
            {"from": [1, 0], "to": [2, 0], "kind": 3, "cell": [2, 0], "across": None},
        ]
        for answer in path, bent, turns, reach, choice, walk, many["paths"][0]:
            self.assertEqual(answer["doors"], doors)

    def test_a_door_opens_shuts_and_is_walled_up(self) -> None:
        edge, trip = "set 0,0 --edge 1,0", "path 0,0 1,0 --opens 1=5"
        lines = edge + " --door 1", edge + " --edge-blocks none", edge + " --edge-blocks move", edge
        lengths = self.lengths(ROW, *(line for edit in lines for line in (edit, trip)))
        self.assertEqual(lengths, [6, 1, 6, None])

    def test_a_world_file_keeps_them_and_other_formats_say_so(self) -> None:
        edit = "--edge", "1,0", "--edge-cost", 0.5, "--edge-toll", 2, "--one-way", "yes"
        self.call("set", ROW, "0,0", *edit, "--door", 4, "-o", "a.tlw")
        info, cell = self.batch("a.tlw", "info", "cell 1,0")
        self.assertEqual([info[key] for key in ("roads", "tolls", "one_ways", "doors")], [1] * 4)
        self.assertEqual(
            cell["edge_costs"],
            [{"to": [0, 0], "cost": 0.5, "toll": 2, "no_exit": True, "no_entry": False}],
        )
        self.assertEqual(cell["doors"], [{"kind": 4, "shut": True, "across": [0, 0]}])
        done = self.call("convert", "a.tlw", "a.map")
        self.assertIn("roads, tolls and one-way edges", done.stdout + done.stderr)
        self.assertIn("kinds of doors", done.stdout + done.stderr)

    def test_a_railway_takes_no_points(self) -> None:
        rails = [f"set {x},0 --edge {x + 1},0 --edge-cost 0" for x in (0, 1, 3)]
        *_, cell, reach, ride, step, late, stopped, spent = self.batch(
            "rectangle:width=6,height=1",
            *rails,
            "cell 0,0",
            "reach 0,0 --budget 1",
            "turns 0,0 2,0 --budget 1",
            "turns 0,0 3,0 --budget 1",
            "turns 0,0 5,0 --budget 1",
            "turns 0,0 2,0 --budget 9 --stop 1,0",
            "reach 0,0 --budget 1 --spent 1",
        )
        self.assertEqual(cell["edge_costs"][0]["cost"], 0)
        self.assertEqual(reach["costs"], [0, 0, 0, 1])
        self.assertEqual((ride["turns"], ride["points_left"]), (1, 1))
        self.assertEqual((step["turns"], step["points_left"]), (1, 0))
        self.assertEqual(late["turn_of"], [0, 0, 0, 0, 1, 1])
        self.assertEqual((stopped["turn_of"], stopped["points_left"]), ([0, 0, 1], 9))
        self.assertEqual(spent["cells"], [[0, 0]])

    def test_a_ride_in_turns_takes_the_shortest_of_the_free_ways(self) -> None:
        pairs = [(a, b) for a in range(5) for b in range(6)]
        rails = [f"set {a},{b} --edge {a + 1},{b} --edge-cost 0" for a, b in pairs]
        rails += [f"set {b},{a} --edge {b},{a + 1} --edge-cost 0" for a, b in pairs]
        trips = [f"turns 2,2 {x},{y} --budget 1 --look any" for x, y in pairs]
        answers = self.batch("rectangle:width=6,height=6", *rails, *trips)[len(rails) :]
        steps = [len(answer["cells"]) - 1 for answer in answers]
        self.assertEqual(steps, [abs(x - 2) + abs(y - 2) for x, y in pairs])

    def test_a_saved_index_fits_only_the_same_roads_and_doors(self) -> None:
        edge, opens = "set 1,0 --edge 2,0", " --opens 1=2 --opens 2=3"
        first, trip = edge + " --edge-cost 0.5 --edge-toll 1 --door 1", "path 0,0 3,0 --index a.tli"
        self.batch(ROW, first, "prepare --save a.tli" + opens)
        for edit in "--edge-cost 0.25", "--edge-toll 2", "--door 2", "--one-way yes":
            _, same, _, other = self.batch(ROW, first, trip + opens, f"{edge} {edit}", trip + opens)
            self.assertEqual(same["length"], 5.5)
            self.assertIn("a.tli", other["error"])
        self.assertIn("a.tli", self.batch(ROW, first, trip + " --opens 1=4")[1]["error"])

    def test_bad_input(self) -> None:
        edge = "set", "rectangle:width=3,height=3", "0,0", "--edge"
        self.refused(2, "--edge-toll", *edge, "1,0", "--edge-toll", -1)
        self.refused(2, "--edge-cost", *edge, "1,0", "--edge-cost", -1)
        self.refused(2, "--door", *edge, "1,0", "--door", 0)
        self.refused(2, "--door", *edge, "1,0", "--door", 256)
        self.refused(1, "not neighbours", *edge, "2,0", "--edge-cost", 1)
        self.refused(1, "share no edge", *edge, "1,1", "--door", 1)
        self.refused(2, "--edge", *edge[:3], "--edge-toll", 1)
        self.refused(2, "kind of door", "path", ROW, "0,0", "1,0", "--opens", "0=1")
        self.refused(2, "opening a door", "path", ROW, "0,0", "1,0", "--opens", "1=-1")
        self.refused(2, "KIND=COST", "path", ROW, "0,0", "1,0", "--opens", "1")


class Freeciv(harness.Case):
    def length(self, text: str, goal: str, *flags: str) -> float:
        trip = "path", self.write("a.sav", text), "0,0", goal, "--steps", "1,1"
        return round(self.ask(*trip, "--diagonals", "always", *flags)["length"], 3)

    def test_roads_must_connect(self) -> None:
        self.assertEqual(self.length(save(["gmmg"], ["1111"]), "3,0"), 1)
        self.assertEqual(self.length(save(["gmmg"], ["1101"]), "3,0"), 4.333)
        self.assertEqual(self.length(save(["gmmg"], ["1111"]), "3,0", "--ignore-roads"), 7)

    def test_roads_cross_corners_and_rivers_do_not(self) -> None:
        self.assertEqual(self.length(save(["mm", "mm"], ["10", "01"]), "1,1"), 0.333)
        self.assertEqual(self.length(save(["mm", "mm"], ["40", "04"]), "1,1"), 3)
        self.assertEqual(self.length(save(["mm", "mm"], ["44", "04"]), "1,1"), 0.667)
        self.assertEqual(self.length(save(["mm"], ["14"]), "1,0"), 3)

    def test_each_ruleset_has_its_own_costs(self) -> None:
        for ruleset, rail, river in ("", 0, 1), ("civ1", 0, 7), ("civ2civ3", 0.5, 1):
            self.assertEqual(self.length(save(["gmmg"], ["3333"], ruleset), "3,0"), rail)
            self.assertEqual(self.length(save(["gmmg"], ["4444"], ruleset), "3,0"), river)
        alien = '"Road","Highway"'
        self.assertEqual(self.length(save(["gmfd"], ["0000"], "alien", alien), "3,0"), 7)
        self.assertEqual(self.length(save(["gmfd"], ["1133"], "alien", alien), "3,0"), 1.25)

    def test_ships_gain_nothing(self) -> None:
        self.assertEqual(self.length(save(["::::"], ["5555"]), "3,0", "--ship"), 3)

    def test_only_an_unknown_ruleset_gets_a_warning(self) -> None:
        for ruleset, warned in ("classic", False), ("alien", False), ("my-mod", True):
            done = self.call("path", self.write("a.sav", save(["gm"], [], ruleset)), "0,0", "1,0")
            self.assertEqual(f"ruleset '{ruleset}' is unknown" in done.stderr, warned)


if __name__ == "__main__":
    harness.main()
