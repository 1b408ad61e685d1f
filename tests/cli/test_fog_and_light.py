"""The fog and light verbs."""

import harness

ROOMS = "#######\n#..#..#\n#######\n"


class FogAndLight(harness.Case):
    def test_a_batch_keeps_each_sides_fog(self) -> None:
        lines = ["fog 1,1 5,1", "fog 1,1", "fog 5,1 --side red", "set 3,1 --blocked no", "fog 1,1"]
        both, left, red, _, opened = self.batch(self.write("rooms.txt", ROOMS), *lines)
        self.assertEqual((both["visible"], len(both["discovered"])), (21, 21))
        self.assertEqual((left["visible"], left["explored"], len(left["changed"])), (12, 21, 9))
        self.assertEqual((red["explored"], left["discovered"]), (12, []))
        self.assertIn([5, 1], opened["changed"])

    def test_lights_add_up_and_light_only_the_near_face(self) -> None:
        rooms = self.write("rooms.txt", ROOMS)
        colours = ["--colour", "800000", "--colour", "#0000ff", "--falloff", "none"]
        answer = self.ask("light", rooms, "1,1", "2,1", *colours)
        self.assertEqual(answer["light"][answer["cells"].index([3, 1])], [128, 0, 255])
        self.assertEqual(self.ask("light", rooms, "1,1", "--viewer", "5,1")["cells"], [])
        self.refused(2, "six hex digits", "light", rooms, "1,1", "--colour", "red")

    def test_a_world_file_carries_each_sides_fog_and_the_lights(self) -> None:
        rooms = self.write("rooms.txt", ROOMS)
        game = "game.tlw"
        self.ask("fog", rooms, "1,1", "--side", "red", "-o", game)
        self.ask("fog", game, "5,1", "4,1", "--side", "blue", "--radius", "1", "-o", game)
        self.ask("light", game, "1,1", "--colour", "800000", "-o", game)
        lit = self.ask("light", game, "5,1", "--add", "--radius", "2", "-o", game)
        self.assertEqual(self.ask("info", game)["attachments"], ["fog/blue", "fog/red", "lights"])
        self.assertEqual(self.ask("light", game), lit)
        self.assertTrue([1, 1] in lit["cells"] and [5, 1] in lit["cells"])
        self.assertNotIn([1, 1], self.ask("light", game, "5,1")["cells"])
        same = self.ask("fog", game, "--side", "red")
        self.assertEqual((same["visible"], same["changed"]), (12, []))
        moved = self.ask("fog", game, "5,1", "--side", "red")
        self.assertEqual(
            (moved["visible"], moved["explored"], len(moved["discovered"])), (12, 21, 9)
        )
        self.assertEqual(
            self.ask("fog", game, "1,1", "--side", "blue", "--radius", "0")["visible"], 1
        )
        self.refused(2, "needs the cells", "fog", game, "--radius", "3")

    def test_saved_fogs_and_lights_keep_their_places_through_a_scroll(self) -> None:
        game = "game.tlw"
        self.ask("fog", "rectangle:width=16,height=7", "8,3", "--radius", "2", "-o", game)
        self.ask("fog", game, "5,3", "--side", "red", "--radius", "2", "-o", game)
        lit = self.ask("light", game, "9,3", "--radius", "2", "-o", game)
        self.ask("scroll", game, "4,0", "-o", game)
        self.assertEqual(self.ask("light", game), lit)
        self.assertEqual(self.ask("fog", game, "8,3", "--radius", "2")["discovered"], [])
        red = self.ask("fog", game, "--side", "red")
        self.assertEqual((red["visible"], red["explored"]), (12, 12))

    def test_a_paste_names_the_attachments_that_it_leaves_behind(self) -> None:
        self.ask("light", "rectangle:width=4,height=4", "1,1", "-o", "lit.tlw")
        result = self.call("paste", "rectangle:width=9,height=9", "lit.tlw")
        self.assertIn('not its attachment "lights"', result.stderr)

    def test_a_bad_light_leaves_the_others_as_they_were(self) -> None:
        lines = ["light 1", "light 2 --metric euclidean", "light 2 99999", "light"]
        first, bad, off_map, after = self.batch("sphere:radius=3", *lines)
        self.assertTrue("error" in bad and "error" in off_map)
        self.assertEqual(after, first)


if __name__ == "__main__":
    harness.main()
