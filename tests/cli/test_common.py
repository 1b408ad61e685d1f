"""What every verb shares: help, usage errors, cells, batches, outputs and the terminal."""

import json
import os
import pty
import random
import re
import shlex
import subprocess

import harness

SMALL = "rectangle:width=4,height=3"


class Help(harness.Case):
    def verbs(self) -> list[str]:
        return sorted(path.stem for path in (harness.ROOT / "apps/cli/verbs").glob("*.c"))

    def test_each_verb_and_flag_is_in_the_help_the_manual_and_the_completion(self) -> None:
        load_flags = re.findall(r"^  (--[a-z-]+)", self.text("--help").split("is read:")[1], re.M)
        overview, completion = self.text("--help"), self.text("--completion")
        manual = self.text("--manual").replace("\\-", "-")
        for verb in self.verbs():
            self.assertIn(f"\n  {verb} ", overview)
            self.assertIn(f"\n| `{verb} ", (harness.ROOT / "docs/cli.md").read_text())
            self.assertIn(f'\n.SS "{verb} ', manual)
            flags = re.findall(r"^  (?:-o, )?(--[a-z-]+)", self.text(verb, "--help"), re.M)
            self.assertIn("--json", flags)
            self.assertEqual(len(flags), len(set(flags)), f"{verb} has a flag twice")
            (offered,) = re.findall(rf"1{verb}\) flags='(.*)'", completion)
            self.assertEqual(flags + load_flags, [word.split("=")[0] for word in offered.split()])
            for flag in flags:
                self.assertIn(f"\\fB{flag}\\fR", manual)

    def test_bash_completes_verbs_flags_choices_shapes_and_files(self) -> None:
        self.write("tilelore.bash", self.text("--completion"))
        for typed, expected in [
            ("ren", "render"),
            ("set w 1,1 --bl", "--blocked --blocks"),
            ("set w 1,1 --blocked ''", "yes no"),
            ("set w 1,1 --cost ''", ""),
            ("info sph", "sphere:"),
            ("render w -o til", "tilelore.bash"),
        ]:
            script = (
                f"source tilelore.bash; COMP_WORDS=(tilelore {typed}); "
                f"COMP_CWORD={len(shlex.split(typed))}; "
                '_tilelore tilelore "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; '
                'echo "${COMPREPLY[*]}"'
            )
            offered = subprocess.check_output(["bash", "-c", script], cwd=self.folder, text=True)
            self.assertEqual(offered.strip(), expected, typed)

    def test_other_ways_to_ask(self) -> None:
        self.assertEqual(self.text("help", "cell"), self.text("cell", "-h"))
        self.assertRegex(self.text("--version"), r"^tilelore \d+\.\d+\.\d+\n$")
        self.refused(2, "usage:")


class Calls(harness.Case):
    def test_usage_errors(self) -> None:
        for cause, words in [
            ("unknown verb 'walk'", f"walk {SMALL}"),
            ("no verb", "--json"),
            ("unknown flag --jso", f"info {SMALL} --jso"),
            ("missing WORLD", "info"),
            ("missing A", f"cell {SMALL}"),
            ("unexpected argument '1'", f"info {SMALL} 1"),
            ("takes no value", f"info {SMALL} --json=1"),
            ("needs a value", f"info {SMALL} -o"),
            ("write x,y", f"cell {SMALL} 3"),
            ("write its number", "cell sphere:radius=2 1,1"),
            ("needs -o", f"render {SMALL}"),
            ("extension", f"render {SMALL} -o a.gif"),
            ("extension", f"convert {SMALL} a.svg"),
            ("from 64 to 8192", f"render {SMALL} -o a.png --image-size 9000"),
        ]:
            self.refused(2, cause, *words.split())

    def test_bad_inputs(self) -> None:
        self.refused(1, "4,0 is off the map, which runs from 0,0 to 3,2", "cell", SMALL, "4,0")
        self.refused(1, "-1,0 is off the map", "cell", SMALL, "-1,0")
        self.refused(1, "cannot read none.txt", "info", "none.txt")
        self.refused(1, "a.txt: line 2", "info", self.write("a.txt", "...\n..\t.\n"))
        self.refused(1, "cannot write none/a.png", "render", SMALL, "-o", "none/a.png")
        self.refused(1, "2^30", "info", "rectangle:width=40000,height=40000")

    def test_flags_may_come_first(self) -> None:
        self.assertEqual(json.loads(self.text("--json", "info", "--", SMALL))["cells"], 12)


class Verbs(harness.Case):
    def assert_holds(self, answer: dict, **expected: object) -> None:
        self.assertEqual({key: answer.get(key) for key in expected}, expected)

    def test_info(self) -> None:
        self.assert_holds(
            self.ask("info", self.write("a.txt", ".#.\n#..\n")),
            cells=6,
            pattern="square",
            blocked=2,
            islands=2,
            euler=1,
            orientable=True,
            boundaries=1,
            width=3,
            height=2,
            origin=[0, 0],
            water=None,
        )
        self.assert_holds(
            self.ask("info", "block:width=2,height=3,depth=4"),
            cells=52,
            euler=2,
            boundaries=0,
            width=None,
        )

    def test_islands_equal_a_flood_through_seams_and_fences(self) -> None:
        rng = random.Random(1)
        patterns = ("square", "triangle", "hex,layout=odd-q", "hex,layout=even-r")
        for shape in ("rectangle", "cylinder", "cylinder-y", "bicylinder"):
            for pattern in patterns:
                self.check_islands(f"{shape}:width=8,height=4,levels=2,pattern={pattern}", rng)

    def check_islands(self, world: str, rng: random.Random) -> None:
        cells = [(x, y, level) for x in range(8) for y in range(4) for level in range(2)]
        described = self.batch(world, *("cell {},{}@{}".format(*cell) for cell in cells))
        steps = {
            (a, tuple(b))
            for a, answer in zip(cells, described)
            for b in answer["neighbours"]
            if a < tuple(b)
        }
        walls, lines, expected = set(), [], []
        for a, b in rng.sample(sorted(steps), 70):
            fence = rng.random() < 0.6
            steps.discard((a, b)) if fence else walls.add(a)
            edit = "--edge {},{}@{}".format(*b) if fence else "--blocked yes"
            lines += ["set {},{}@{} ".format(*a) + edit, "info"]
            islands = {cell: {cell} for cell in cells if cell not in walls}
            for one, other in steps:
                if one in islands and other in islands:
                    joined = islands[one] | islands[other]
                    islands.update(dict.fromkeys(joined, joined))
            expected.append(len({min(island) for island in islands.values()}))
        answers = self.batch(world, *lines)
        self.assertEqual([answer["islands"] for answer in answers[1::2]], expected, world)

    def test_neighbours_run_clockwise(self) -> None:
        for world, cell, neighbours in [
            (SMALL, "0,0", [[1, 0], [0, 1]]),
            ("cylinder:width=4,height=1,levels=2", "0,0@1", [[1, 0, 1], [3, 0, 1]]),
            (SMALL + ",pattern=hex", "1,1", [[1, 0], [2, 1], [2, 2], [1, 2], [0, 2], [0, 1]]),
        ]:
            self.assertEqual(self.ask("cell", world, cell)["neighbours"], neighbours)

    def test_edits_hold_and_a_bad_edit_changes_nothing(self) -> None:
        ok, cell, bad, unchanged, _, undone, info = self.batch(
            SMALL,
            "set 1,1 --blocks sight --cost 2.5 --elevation -3 --terrain 7 --edge 2,1 "
            "--edge-blocks move --link 3,2 --length 4 --both-ways",
            "cell 1,1",
            "set 1,1 --cost 9 --edge 3,0",
            "cell 1,1",
            "set 3,2 --unlink 1,1 --both-ways --blocked yes",
            "cell 1,1",
            "info",
        )
        self.assertEqual(ok, {"ok": True})
        self.assert_holds(
            cell,
            blocks_move=False,
            blocks_sight=True,
            cost=2.5,
            elevation=-3,
            terrain="7",
            edges=[{"to": [2, 1], "blocks_move": True, "blocks_sight": False}],
            links=[{"to": [3, 2], "length": 4}],
        )
        self.assertIn("share no edge", bad["error"])
        self.assertEqual(unchanged, cell)
        self.assertNotIn("links", undone)
        self.assert_holds(info, blocked=1, water=0, starts=[])

    def test_an_edit_is_saved_only_on_request(self) -> None:
        self.write("a.txt", "..\n")
        self.assertIn("not saved", self.call("set", "a.txt", "0,0", "--blocked", "yes").stderr)
        self.call("batch", "a.txt", "-o", "b.txt", stdin="set 1,0 --blocked yes")
        self.assertEqual(
            [(self.folder / n).read_text() for n in ("a.txt", "b.txt")], ["..\n", ".#\n"]
        )

    def test_convert_names_what_is_lost(self) -> None:
        done = self.call("convert", "cylinder:width=4,height=3", "a.map")
        self.assertIn("does not hold the wrap", done.stderr)


class Batches(harness.Case):
    def test_bad_lines_answer_and_the_rest_go_on(self) -> None:
        lines = {
            "walk": "unknown verb",
            "batch": "cannot hold",
            "info --help": "cannot hold",
            "cell '1,1": "not closed",
            "cell \0": "NUL",
            "x" * (2 << 20): "1 MiB",
            "set 0,0 --cost nan": "a number",
            "set 0,0 --cost 0": "from 0.001",
            "set 0,0 --blocked maybe": "yes|no",
            "set 0,0 --elevation 1.5": "whole",
            "cell 99999999999999999999,0": "off the map",
            "cell 0,0 1,1": "unexpected",
        }
        *errors, last = self.batch(SMALL, *lines, "info")
        for answer, cause in zip(errors, lines.values()):
            self.assertIn(cause, answer["error"])
        self.assertEqual(last["cells"], 12)

    def test_a_file_from_windows(self) -> None:
        done = self.call("batch", SMALL, stdin='\ufeffcell\t"0,0"\r\n\r\n# note\r\ncell 0,0 # too')
        first, second = done.stdout.splitlines()
        self.assertEqual(first, second)
        self.assertIn("neighbours", first)

    def test_each_answer_comes_before_the_next_question(self) -> None:
        with subprocess.Popen(
            [harness.PROGRAM, "batch", SMALL],
            text=True,
            bufsize=1,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as process:
            for cost in (2, 3):
                process.stdin.write(f"set 0,0 --cost {cost}\ncell 0,0\n")
                process.stdout.readline()
                self.assertEqual(json.loads(process.stdout.readline())["cost"], cost)


class Terminal(harness.Case):
    def on_terminal(self, *words: str, **environment: str) -> bytes:
        ours, theirs = pty.openpty()
        shown = b""
        with subprocess.Popen(
            [harness.PROGRAM, *words],
            stdout=theirs,
            env={**harness.ENVIRONMENT, "TERM": "xterm", **environment},
        ) as process:
            os.close(theirs)
            try:
                while part := os.read(ours, 65536):
                    shown += part
            except OSError:  # Linux's way to say that the other end has closed
                pass
        os.close(ours)
        self.assertEqual(process.returncode, 0)
        return shown

    def test_colour_is_for_terminals_that_want_it(self) -> None:
        self.assertIn(b"\033[38;2;", self.on_terminal("info", SMALL, NO_COLOR=""))
        self.assertIn("▀".encode(), self.on_terminal("info", "sphere:radius=4", NO_COLOR=""))
        self.assertNotIn(b"\033", self.on_terminal("info", SMALL, NO_COLOR="1"))
        self.assertTrue(self.text("info", harness.KEEP).startswith(harness.KEEP.read_text()))


harness.main()
