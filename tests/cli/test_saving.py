"""A save never destroys a user's work, and names everything that it leaves out."""

import json
import struct
import zlib
from xml.etree import ElementTree

import harness

VILLAGE = harness.ROOT / "examples/maps/village.tmx"
SMALL = "rectangle:width=4,height=3"
OTHER = "rectangle:width=5,height=2"
OUTPUTS = [f"a.{end}" for end in "tlw txt map graph obj tmx tmj json png svg".split()]


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_chunks(image):
    at = 8
    while at < len(image):
        (size,) = struct.unpack_from(">I", image, at)
        yield image[at + 4 : at + 8], image[at + 8 : at + 8 + size], image[at : at + size + 12]
        at += size + 12


def repaint(image):
    """Changes one pixel and keeps every other chunk, as some editors do."""
    chunks = list(png_chunks(image))
    pixels = bytearray(zlib.decompress(b"".join(d for kind, d, _ in chunks if kind == b"IDAT")))
    pixels[-1] ^= 1
    first = next(index for index, chunk in enumerate(chunks) if chunk[0] == b"IDAT")
    kept = [whole for kind, _, whole in chunks if kind != b"IDAT"]
    kept.insert(first, png_chunk(b"IDAT", zlib.compress(pixels)))
    return image[:8] + b"".join(kept)


class Case(harness.Case):
    def read(self, name):
        return (self.folder / name).read_bytes()

    def snapshot(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def assert_kept(self, name, *words):
        """The call is refused and changes no file, and with --force it replaces `name`."""
        before = self.snapshot()
        done = self.call(*words, status=1)
        self.assertRegex(done.stderr, f"will not replace {name}: .*--force")
        self.assertEqual(self.snapshot(), before)
        self.call(*words, "--force")
        self.assertNotEqual(self.read(name), before[name])


class Overwriting(Case):
    def test_a_tiled_map_keeps_its_objects_and_art(self):
        for path in VILLAGE.parent.glob("village*"):
            self.write(path.name, path.read_bytes())
        name = VILLAGE.name
        self.assert_kept(name, "set", name, "2,3", "--blocked", "yes", "-o", name)

    def test_maps_keep_their_letters_titles_and_comments(self):
        for name, text in {
            "a.map": "type octile\nheight 1\nwidth 3\nmap\n.TS\n",
            "a.txt": "..>\n#..\n",
            "b.txt": "My first cave\n...\n#..\n",
            "a.graph": "# the hall\n0: 1\n1: 0\n",
            "a.obj": "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        }.items():
            self.assert_kept(self.write(name, text), "convert", SMALL, name)

    def test_no_output_replaces_an_unrelated_file(self):
        for name in OUTPUTS:
            self.write(name, '{"high score": 9000}')
            self.assert_kept(name, "path", SMALL, "0,0", "1,1", "--json", "-o", name)

    def test_an_index_replaces_only_an_index(self):
        self.write("keep.scen", harness.KEEP.with_suffix(".scen").read_bytes())
        self.assert_kept("keep.scen", "prepare", harness.KEEP, "--save", "keep.scen")
        self.call("prepare", SMALL, "--save", "keep.scen")

    def test_our_own_output_and_empty_files_are_replaced(self):
        outputs = [word for name in OUTPUTS for word in ("-o", self.write(name, ""))]
        self.call("set", SMALL, "1,1", "--blocked", "yes", *outputs)
        before = self.snapshot()
        self.call("info", OTHER, *outputs)
        for name in OUTPUTS:
            self.assertNotEqual(self.read(name), before[name], name)

    def test_converted_line_ends_are_not_an_edit(self):
        for name in set(OUTPUTS) - {"a.tlw", "a.png"}:
            self.call("info", SMALL, "-o", name)
            self.write(name, b"\xef\xbb\xbf" + self.read(name).replace(b"\n", b"\r\n").rstrip())
            self.call("info", OTHER, "-o", name)

    def test_a_plain_text_map_is_edited_in_place(self):
        self.call("set", self.write("a.txt", ".#\r\n..\r\n"), "0,0", "--blocked=yes", "-o", "a.txt")
        self.assertEqual(self.read("a.txt"), b"##\n..\n")

    def test_work_added_to_our_output_is_kept(self):
        chest = b'<objectgroup name="loot"><object name="chest"/></objectgroup></map>'
        for name, edit in [
            ("a.tmx", lambda old: old.replace(b"</map>", chest)),
            ("b.tmx", lambda old: ElementTree.tostring(ElementTree.fromstring(old))),
            ("a.tmj", lambda old: old.replace(b'"ground"', b'"meadow"')),
            ("a.json", lambda old: json.dumps({**json.loads(old), "class": "cave"}).encode()),
            ("a.graph", lambda old: old + b"blocked 3\n"),
            ("a.obj", lambda old: old.replace(b"\nf ", b"\nusemtl stone\nf ", 1)),
            ("a.svg", lambda old: old.replace(b"</svg>", b"<text>mine</text></svg>")),
            ("a.png", repaint),
            ("a.txt", lambda old: old.replace(b".", b"$", 1)),
            ("a.tlw", lambda old: old[:8] + b"\x63" + old[9:]),
            ("b.tlw", lambda old: old.replace(b"SURF", b"NEWS")),
        ]:
            self.call("info", SMALL, "-o", name)
            self.write(name, edit(self.read(name)))
            self.assert_kept(name, "info", OTHER, "-o", name)

    def test_a_repainted_tileset_image_is_kept(self):
        self.call("convert", SMALL, "a.tmx")
        image = self.write("a-tmx-tiles.png", repaint(self.read("a-tmx-tiles.png")))
        self.assert_kept(image, "convert", OTHER, "a.tmx")

    def test_a_batch_is_refused_before_it_takes_any_edit(self):
        name = self.write("a.txt", ".>\n")
        done = self.call("batch", name, "-o", name, stdin="set 0,0 --blocked yes\n", status=1)
        self.assertEqual(done.stdout, "")
        refused, forced = self.batch(name, f"info -o {name}", f"info -o {name} --force")
        self.assertIn("will not replace", refused["error"])
        self.assertNotIn("error", forced)

    def test_files_with_a_checksum_are_well_formed(self):
        self.call("info", SMALL, "-o", "a.svg", "-o", "a.png", "-o", "a.tmj")
        self.assertTrue(ElementTree.fromstring(self.read("a.svg")).tag.endswith("svg"))
        self.assertEqual(json.loads(self.read("a.tmj"))["type"], "map")
        chunks = list(png_chunks(self.read("a.png")))
        self.assertEqual([kind for kind, _, _ in chunks[-2:]], [b"tEXt", b"IEND"])
        for kind, data, whole in chunks:
            self.assertEqual(png_chunk(kind, data), whole)


class Conversions(Case):
    def test_tiled_maps_keep_terrain_numbers_and_rivers(self):
        shape = "cylinder:width=30,height=20"
        self.call("gen", shape, "--generator", 1, "--seed", 3, "--players", 2, "-o", "a.tlw")
        self.call("set", "a.tlw", "3,3", "--terrain", 200, "-o", "a.tlw")
        cells = [f"cell {x},{y}" for x in range(30) for y in range(1, 19, 2)]
        paths = [f"reach {x},9 --budget 9 --terrain {x % 14}=no" for x in range(30)]

        def describe(world):
            answers = self.batch(world, *cells)
            rivers = [
                [layer["value"] for layer in cell["layers"] if layer["name"] == "river"]
                for cell in answers
            ]
            self.assertTrue(any(river != [0] for river in rivers))
            terrain = [(cell["terrain"], cell["water"]) for cell in answers]
            inland = [
                sorted(cell for cell in answer["cells"] if 9 <= cell[0] <= 20)
                for answer in self.batch(world, *paths[9:21])
            ]
            return terrain, rivers, inland, self.ask("info", world)["terrains"]

        for name in ("a.tmx", "a.tmj"):
            self.call("convert", "a.tlw", name)
            self.assertEqual(describe(name), describe("a.tlw"))
            before = self.read(name)
            self.assertEqual(self.call("convert", name, name).stderr, "")
            self.assertEqual(self.read(name), before)

    def test_a_terrain_number_means_the_same_after_a_conversion(self):
        self.call("set", "rectangle:width=3,height=1", "1,0", "--terrain", 5, "-o", "a.tmx")
        self.assertFalse(self.ask("path", "a.tmx", "0,0", "2,0", "--terrain", "5=no")["found"])

    def test_a_large_cost_comes_back_exactly(self):
        self.call("set", SMALL, "1,0", "--cost", 9000.001, "-o", "a.tmx")
        self.assertEqual(self.ask("cell", "a.tmx", "1,0")["cost"], 9000.001)

    def test_what_the_source_loses_is_named(self):
        isometric = (
            '<map orientation="isometric" width="1" height="1" tilewidth="8" tileheight="4"/>'
        )
        for source, losses in [
            (VILLAGE, ["objects (", '"player"', "tileset", "layers ("]),
            (self.write("a.tmx", isometric), ["the isometric orientation"]),
            (self.write("a.map", "height 1\nwidth 2\nmap\n.T\n"), ["the letters"]),
            (self.write("a.txt", "The cave\n.>\n"), ["the title", "other than #"]),
            (self.write("a.graph", "0 1 # a door\n"), ["comments"]),
            (self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1 2 3\n"), ["normals"]),
            (self.write("a.csv", "0,1\n2,0\n"), ["the numbers"]),
            (
                self.write("a.sav", '[map]\nt0000="gg"\nt0001="gg"\nt0002="gg"\ntopology_id=0\n'),
                ["cities"],
            ),
        ]:
            warnings = self.call("convert", source, "out.tlw").stderr
            for loss in losses:
                self.assertIn(loss, warnings)

    def test_what_the_world_loses_is_named(self):
        self.call("gen", "rectangle:width=30,height=20", "--players", 2, "-o", "a.tlw")
        warnings = self.call("convert", "a.tlw", "a.tmx").stderr
        self.assertIn('the named layer "special"', warnings)
        self.assertNotIn('"start"', warnings)
        self.assertIn("custom surface", self.call("convert", "sphere:radius=2", "a.graph").stderr)
        board = self.write("a.board", 'size 1 1\nhex 0101 0 "" ""\nend\n')
        self.assertIn("height rule", self.call("convert", board, "b.tmx").stderr)

    def test_an_edit_says_when_nothing_was_saved(self):
        for output in [], ["-o", "a.png"]:
            done = self.call("set", SMALL, "0,0", "--blocked", "yes", *output)
            self.assertIn("nothing was saved", done.stderr)
        self.assertEqual(self.call("set", SMALL, "0,0", "--cost", 2, "-o", "a.tlw").stderr, "")


harness.main()
