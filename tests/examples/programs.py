"""Runs the one-file examples, and reads what they print."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

EARTH = Path("/usr/share/games/freeciv/scenarios/earth-small.sav.gz")


def lines_of(name, *words):
    program = Path(os.environ["TILELORE_BIN"]) / f"example-{name}"
    done = subprocess.run([program, *words], check=True, capture_output=True, text=True)
    return done.stdout.splitlines()


class Programs(unittest.TestCase):
    def test_roguelike_remembers_the_first_room_and_never_sees_the_monsters(self):
        lines = lines_of("roguelike")
        first, last = lines[1:10], lines[11:]
        self.assertEqual(first[2].rstrip(), "#.@...::#")
        self.assertTrue(last[2].startswith("#,,,,,,,#"))
        self.assertEqual(last[6].index("@"), 22)
        self.assertEqual(last[7].index("*"), 16)
        self.assertFalse(set("gk") & set("".join(first + last)))

    def test_tactics_goes_round_the_rocks(self):
        lines = lines_of("tactics")
        self.assertEqual(lines[4].split(), list("32123#......"))
        self.assertEqual(lines[-1], "The archer shoots from the end of 2,3 2,4 2,5 3,6")

    def test_squad_takes_cover_and_the_enemy_sees_in_at_the_upper_window(self):
        lines = lines_of("squad")
        self.assertEqual(lines[0], "A fires from 6,3 on level 0, in full cover")
        self.assertTrue(lines[5].endswith("#!!!!!w"))

    def check_empire(self, *scenario):
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder) / "turn.png"
            lines = lines_of("empire", picture, *scenario)
            self.assertTrue(picture.read_bytes().startswith(b"\x89PNG"))
        cities, owned = (int(word) for word in lines[0].split() if word.isdigit())
        self.assertGreater(owned, 5 * cities)
        turns = [line.split()[2:] for line in lines if line.startswith("turn ")]
        steps = [step for turn in turns for step in turn]
        self.assertIn("road(friend)", turns[0])
        self.assertIn("sea", steps)
        self.assertIn("(zone)", steps[-1])
        afloat = False
        for turn in turns:
            self.assertNotIn("(friend)", turn[-1])
            for i, step in enumerate(turn):
                if step.startswith("sea") != afloat or "(zone)" in step:
                    self.assertEqual(i, len(turn) - 1, "a shore or a zone must end the turn")
                afloat = step.startswith("sea")

    def test_empire_sends_an_army_overseas_on_a_globe(self):
        self.check_empire()

    @unittest.skipUnless(EARTH.exists(), "needs Debian's freeciv-data")
    def test_empire_sends_an_army_overseas_on_freecivs_earth(self):
        self.check_empire(EARTH)

    def test_server_names_what_blocks(self):
        self.assertEqual(
            lines_of("server"),
            [
                "Over a crate: allowed",
                "Across a wall: blocked by the wall at z 14",
                "From the tower: allowed",
                "At a thief who has fled: too far",
            ],
        )


unittest.main()
