"""5-10-5 diagonals, facing, ports and steps that end the turn, on each verb of movement."""

import harness

OPEN = "rectangle:width=9,height=9"

# Heights, of which 0 is sea. The land at 2,0 and 3,0 parts two bays, and so does that at 6,0.
COAST = "0,0,5,5,0,0,5,0\n0,0,5,5,0,0,5,0\n0,0,0,0,0,0,5,0\n"


class TurnRules(harness.Case):
    def coast(self, *flags: str) -> str:
        heights = self.write("coast.csv", COAST)
        self.call("convert", heights, "sea.tlw", "--as", "heights", "--sea-level", 1, *flags)
        return "sea.tlw"

    def test_alternating_diagonals_on_each_verb(self) -> None:
        path, feet, coarse, reach, turns, choice = self.batch(
            OPEN,
            "path 0,0 5,3 --steps alternate",
            "path 0,0 3,3 --steps 5,alternate --diagonals-taken 1",
            "path 0,0 7,7 --steps alternate --coarse",
            "reach 0,0 --budget 3 --steps alternate",
            "turns 0,0 4,4 --budget 3 --steps alternate",
            "choose 0,0 3,3 5,0 --steps alternate",
        )
        self.assertEqual((path["length"], feet["length"], coarse["length"]), (6, 25, 10))
        self.assertEqual(sorted(reach["costs"]), [0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3])
        self.assertEqual((turns["turns"], turns["points_left"], turns["length"]), (2, 0, 6))
        self.assertEqual((choice["goal"], choice["length"]), ([3, 3], 4))

    def test_facing_by_name_and_by_number(self) -> None:
        answers = self.batch(
            OPEN,
            "path 0,0 4,0 --rotation-cost 4 --facing e",
            "path 0,0 4,0 --rotation-cost 4 --facing N --end-facing SE",
            "path 0,0 4,0 --rotation-cost 4 --facing 0 --end-facing 3",
            "path 4,4 4,4 --rotation-cost 4 --turn-cost 1 --facing N --end-facing S",
        )
        self.assertEqual([answer["length"] for answer in answers], [4, 7, 7, 5])
        for layout, ahead, facing in (("odd-q", "4,1", "N"), ("odd-r", "7,4", "E")):
            hexes = f"{OPEN},pattern=hex,layout={layout}"
            flags = ("--rotation-cost", 3, "--facing", facing, "--end-facing", facing)
            self.assertEqual(self.ask("path", hexes, "4,4", ahead, *flags)["length"], 3)

    def test_a_ship_uses_the_ports_of_its_own_line(self) -> None:
        ship = "--ship --diagonals none"
        answers = self.batch(
            self.coast(),
            f"path 0,0 2,0 {ship}",
            f"path 0,0 2,0 {ship} --port 2,0..3,0",
            f"path 2,0 3,0 {ship} --port 2,0..3,0",
            f"path 5,0 7,0 {ship} --port 6,0",
            f"path 5,0 7,0 {ship}",
        )
        self.assertEqual([answer["length"] for answer in answers], [None, 2, 9, 2, None])

    def test_steps_that_end_the_turn(self) -> None:
        trip = "turns 0,0 5,0 --budget 9 --diagonals none --occupied 0,1..7,1"
        answers = self.batch(
            self.coast("--open-water"),
            trip,
            f"{trip} --stop 1,0",
            f"{trip} --landing-stops",
            f"{trip} --embarking-stops",
            f"{trip} --zone 2,0..3,0 --zone-stops no --zone-sliding stops",
        )
        self.assertEqual([answer["turn_of"].count(0) for answer in answers], [6, 2, 3, 5, 4])

    def test_bad_input(self) -> None:
        causes = {
            "--facing N": "--rotation-cost",
            "--rotation-cost 1 --facing up": "NW or a number from 0 to 7",
            "--rotation-cost 1 --end-facing 8": "--end-facing",
            "--rotation-cost -1": "--rotation-cost",
            "--diagonals-taken 1": "--steps alternate",
            "--steps alternating": "or alternate",
            "--port 1,1": "--ship",
            "--steps alternate --any-angle": "alternate",
        }
        answers = self.batch(OPEN, *(f"path 0,0 4,2 {flags}" for flags in causes))
        for answer, cause in zip(answers, causes.values()):
            self.assertIn(cause, answer["error"])


if __name__ == "__main__":
    harness.main()
