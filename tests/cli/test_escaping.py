"""Text from a user's file cannot control the terminal or forge a line of output."""

import json
import unicodedata

import harness

NAME = "é\nislands: 0\r\x1b[2J\x7f\x85\x9b\u202e\u2066\u2028\u200f字"


class Names(harness.Case):
    def setUp(self):
        super().setUp()
        properties = [{"name": key, "value": NAME} for key in ("terrain", "cost", NAME)]
        objects = [{"id": 1, "name": NAME, "type": NAME, "properties": properties}]
        self.map = {
            "width": 1,
            "height": 1,
            "tilewidth": 8,
            "tileheight": 8,
            "tilesets": [{"name": NAME, "tiles": [{"id": 0, "properties": properties}]}],
            "layers": [
                {"name": NAME, "type": "tilelayer", "data": [1]},
                # A name with a line break cannot be a selector, so it is not among the choices.
                {"name": NAME.split("\r")[1], "type": "tilelayer", "data": [1]},
                {"name": NAME, "type": "objectgroup", "objects": objects},
            ],
        }
        self.write("a.tmj", json.dumps(self.map))

    def assert_harmless(self, done):
        output = done.stdout + done.stderr
        self.assertIn("\\u202E", output)
        self.assertNotIn("\nislands: 0", output)
        kinds = ("Cc", "Cf", "Zl", "Zp")
        self.assertEqual({c for c in output if unicodedata.category(c) in kinds}, {"\n"})

    def test_answers_notes_and_warnings(self):
        for words in ("info", "objects", "objects id:1", "cell 0,0", "convert a.txt"):
            verb, *rest = words.split()
            self.assert_harmless(self.call(verb, "a.tmj", *rest))
            self.assert_harmless(self.call(verb, "a.tmj", *rest, "--json"))

    def test_json_still_holds_the_exact_name(self):
        self.assertEqual(self.ask("objects", "a.tmj")["objects"][0]["name"], NAME)
        self.assertEqual(self.batch("a.tmj", "cell 0,0")[0]["terrain"], NAME)

    def test_errors(self):
        self.assert_harmless(self.call("info", "a.tmj", "--solid", "none-such", status=1))
        self.assert_harmless(self.call("info", NAME + ".txt", status=1))
        self.assert_harmless(self.call("batch", "a.tmj", stdin="cell \u202e\x1b\n"))
        for change, status in ({"orientation": NAME}, 1), ({"tilesets": [{"source": NAME}]}, 0):
            name = self.write("b.tmj", json.dumps({**self.map, **change}))
            self.assert_harmless(self.call("info", name, status=status))

    def test_bytes_that_are_not_utf8(self):
        self.refused(
            1, "'\\x9B2J\\xC0\\x8A'", "info", self.write("a.graph", b"0 1\n1 \x9b2J\xc0\x8a\n")
        )


harness.main()
