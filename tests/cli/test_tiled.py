"""Tiled maps: both syntaxes, the rules, objects, files as people save them, and bad input."""

import base64
import gzip
import json
import os
import struct
import zlib

import harness
from tiled_files import Case, layer, tmx

VILLAGE = harness.ROOT / "examples/maps/village.tmx"
GIDS = [0, 1, 0, 0x80000001, 0x20000000, 2]
RAW = struct.pack("<6I", *GIDS)
TILESET = """<tileset name="t" tilewidth="16" tileheight="16">
<tile id="1" type="Tree"><properties><property name="hp" type="int" value="7"/></properties>
<objectgroup><object x="0" y="0" width="8" height="16"/></objectgroup></tile>
<tile id="2"><properties><property name="kind" value="mud"/><property name="cost" value="2.5"/>
</properties></tile>
<tile id="3"><properties><property name="walkable" type="bool" value="false"/></properties></tile>
<tile id="4"><properties><property name="solid" type="bool" value="false"/></properties></tile>
</tileset>"""
EMBEDDED = TILESET.replace("<tileset", '<tileset firstgid="1"')


def tmj(layers, **more):
    return json.dumps(
        {"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "layers": layers, **more},
        indent=1,
    )


def packed(data, compression=""):
    return (
        f'<layer name="collision"><data encoding="base64" compression="{compression}">\n '
        f"{base64.b64encode(data).decode()}\n</data></layer>"
    )


def zstd_frame(data):
    """One block that is stored as it is."""
    return (
        b"\x28\xb5\x2f\xfd\x20"
        + bytes([len(data)])
        + (len(data) << 3 | 1).to_bytes(3, "little")
        + data
    )


class Reading(Case):
    def check(self, name, content):
        info = self.ask("info", self.write(name, content))
        self.assertEqual((info["blocked"], info["islands"]), (3, 3), content)
        self.assertEqual(info["layers"], [{"name": "collision", "filled": 3}])

    def test_every_encoding(self):
        tiles = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS)
        self.check("a.tmx", tmx(f'<layer name="collision"><data>\n{tiles}</data></layer>'))
        head = {"type": "tilelayer", "name": "collision"}
        self.check("a.json", tmj([{**head, "data": GIDS}]))
        self.check("a.json", tmj([{**head, "data": list(map(float, GIDS))}]))
        for compression, data in (
            ("", RAW),
            ("zlib", zlib.compress(RAW)),
            ("gzip", gzip.compress(RAW)),
            ("zstd", zstd_frame(RAW)),
        ):
            self.check("a.tmx", tmx(packed(data, compression)))
            self.check(
                "a.tmj",
                tmj(
                    [
                        {
                            **head,
                            "encoding": "base64",
                            "compression": compression,
                            "data": base64.b64encode(data).decode(),
                        }
                    ]
                ),
            )
        slashes = base64.b64encode(RAW.replace(b"\x01\x00", b"\xff\xff")).decode()
        self.check(
            "a.tmj", tmj([{**head, "encoding": "base64", "data": slashes}]).replace("/", "\\/")
        )

    def test_as_people_save_them(self):
        plain = tmx(layer("collision", GIDS))
        old = '<?xml version="1.0"?>\n<!DOCTYPE map SYSTEM "map.dtd">\n' + plain
        self.check(
            "A.TMX", "\ufeff\n\n" + old.replace(",", " ,\t\n").replace("\n", "\r\n") + "\n\n"
        )
        self.check("a.tmx", plain.replace("orthogonal", "Orthogonal").encode("utf-16"))
        self.check(
            "a.tmj", "\ufeff" + tmj([{"name": "collision", "data": GIDS}]).replace("\n", "\r\n")
        )
        (self.folder / "mes décors").mkdir()
        self.write("mes décors/forêt 1.tsx", TILESET)
        for source in (
            "mes décors/forêt 1.tsx",
            ".\\mes décors\\forêt 1.tsx",
            "C:\\Users\\Zoé\\mes décors\\forêt 1.tsx",
        ):
            body = f'<tileset firstgid="1" source="{source}"/>' + layer("a", [2, 0, 0, 0, 0, 0])
            self.assertEqual(self.ask("info", self.write("a.tmx", tmx(body)))["blocked"], 1)

    def test_other_letter_case(self):
        self.check("a.tmx", tmx(layer("@", GIDS)).upper().replace("@", "collision"))
        (self.folder / "Sets [1]").mkdir()
        self.write("Sets [1]/Wood.tsx", TILESET)
        body = '<tileset firstgid="1" source="sets [1]\\WOOD.tsx"/>' + layer("a", [2] * 6)
        self.assertEqual(self.ask("info", self.write("a.tmx", tmx(body)))["blocked"], 6)
        self.assertIn(
            "cannot read the tileset", self.warnings("a.tmx", tmx(body.replace("WOOD", "*")))
        )

    def test_an_infinite_map_without_tiles_has_an_empty_box(self):
        self.write("a.tmx", tmx("", infinite=1))
        info, path = self.batch("a.tmx", "info", "path 0,0 2,0")
        self.assertEqual((info["width"], info["height"], path["length"]), (0, 0, 2))

    def test_an_isometric_map_is_drawn_in_diamonds(self):
        for side in (4, 600):  # in outlines, and pixel by pixel
            self.write("a.tmx", tmx("", side, side, orientation="isometric"))
            self.call("render", "a.tmx", "-o", "a.png")
            width, height = struct.unpack(">II", (self.folder / "a.png").read_bytes()[16:24])
            self.assertGreater(width, 1.5 * height)

    def test_json_from_before_1_2(self):
        self.write(
            "old.json",
            json.dumps(
                {
                    "tilewidth": 16,
                    "tileheight": 16,
                    "tiles": {"0": {"type": "wall"}},
                    "tileproperties": {"1": {"opaque": "true"}},
                    "tilepropertytypes": {"1": {"opaque": "bool"}},
                }
            ),
        )
        body = '<tileset firstgid="5" source="old.json"/>' + layer("a", [5, 6, 7, 0, 0, 0])
        self.assertEqual(self.rows("a.tmx", tmx(body)), "#s. ...")

    def test_negative_chunks_keep_their_coordinates_and_stagger(self):
        chunks = (
            '<layer><data encoding="csv"><chunk x="-4" y="-4" width="2" height="2">0,0,0,1</chunk>'
            '<chunk x="0" y="0" width="2" height="1">1,0</chunk></data></layer>'
        )
        self.write("a.tmx", tmx(chunks, infinite=1, orientation="hexagonal", hexsidelength=8))
        info, cell = self.batch("a.tmx", "info", "cell -2,-1")
        self.assertEqual((info["origin"], info["width"], info["height"]), ([-3, -3], 4, 4))
        self.assertEqual(
            cell["neighbours"], [[-1, -2], [-1, -1], [-1, 0], [-2, 0], [-3, -1], [-2, -2]]
        )

    def test_odd_sizes_round_down_as_in_tiled(self):
        body = '<objectgroup><object name="a" x="2315" y="20"><point/></object></objectgroup>'
        self.write(
            "a.tmx",
            tmx(
                body,
                200,
                orientation="hexagonal",
                staggeraxis="x",
                tilewidth=32,
                tileheight=29,
                hexsidelength=15,
            ),
        )
        self.assertEqual(self.ask("objects", "a.tmx")["objects"][0]["cell"], [100, 0])


class Rules(Case):
    def test_usual_layers(self):
        for name, blocked in (
            ("Collisions", 1),
            ("COLLISION_2", 1),
            ("HouseWalls", 1),
            ("Wall shadows", 0),
            ("no collision", 0),
            ("Ground", 0),
        ):
            info = self.ask(
                "info", self.write("a.tmx", tmx(EMBEDDED + layer(name, [1, 0, 0, 0, 0, 0])))
            )
            self.assertEqual(info["blocked"], blocked, name)
            self.assertIn(
                f'blocking: layer "{name}"' if blocked else "nothing blocks",
                info["notes" if blocked else "warnings"][0],
            )
        both = layer("Walls", [1, 1, 1, 0, 0, 0]) + layer(
            "collision", [1, 0, 0, 0, 0, 5], 'visible="0"'
        )
        self.assertEqual(self.rows("a.tmx", tmx(EMBEDDED + both)), "#.. ...")

    def test_a_shape_of_no_size_is_a_point(self):
        spawn = '<object name="spawn" x="8" y="8"/>'
        body = (
            f'<tileset firstgid="1"><tile id="0"><objectgroup>{spawn}</objectgroup></tile></tileset>'
            + layer("a", [1] * 6)
            + f'<objectgroup name="collision">{spawn}</objectgroup>'
        )
        self.assertEqual(self.rows("a.tmx", tmx(body)), "... ...")

    def test_more_spellings(self):
        for name in ("collisionmap", "Collision (do not edit)", "Kollision", "Impassable"):
            self.assertEqual(self.rows("a.tmx", tmx(layer(name, [1] * 6))), "### ###", name)
        for name in ("NonColliding", "Coliseum", "Walls not solid"):
            self.assertEqual(self.rows("a.tmx", tmx(layer(name, [1] * 6))), "... ...", name)

    def test_properties_without_a_value_and_enums_of_several(self):
        given = (
            'name="blocked" value=""',
            'name="walkable" value=""',
            'name="cost" value=""',
            'name="kind" propertytype="Kinds" value="hot,deep"',
            'name="kind" value="hot,deep"',
            'name="wall" propertytype="Sides" value=""',
        )
        tiles = "".join(
            f'<tile id="{at}"><properties><property {each}/></properties></tile>'
            for at, each in enumerate(given)
        )
        map_ = tmx(f'<tileset firstgid="1">{tiles}</tileset>' + layer("a", [1, 2, 3, 4, 5, 6]))
        self.assertEqual(self.rows("a.tmx", map_, "--opaque", "property:kind=deep"), "#.. s..")
        self.assertEqual({cell["cost"] for cell in self.cells}, {1})

    def test_choices(self):
        map_ = tmx(
            EMBEDDED + layer("Ground", [1, 2, 3, 4, 0, 1]) + layer("Bridge", [0, 0, 0, 1, 0, 0])
        )
        for flags, rows in (
            ("", ".#. m.."),
            ("--solid none", "... m.."),
            ("--solid ground --impassable none", "### #.#"),
            ("--solid usual --solid property:kind=MUD", ".## m.."),
            ("--solid none --opaque class:tree --passable layer:Bridge", ".s. ..."),
            ("--solid property:hp=7.0 --floor Ground", ".#. mm."),
        ):
            self.assertEqual(self.rows("a.tmx", map_, *flags.split()), rows, flags)
        self.assertEqual([cell["cost"] for cell in self.cells], [1, 1, 2.5, 1, 1, 1])
        self.rows("a.tmx", map_, "--costly", "Ground=2", "--costly", "Bridge=0.5", "--costly", "hp")
        self.assertEqual([cell["cost"] for cell in self.cells], [2, 7, 2, 0.5, 1, 2])
        self.bad('matches "Grond"; it has layer "Ground"', map_, "--solid", "Grond")
        self.bad('matches "Grond" (its layers: "Ground", "Bridge")', map_, "--opaque", "Grond")
        self.bad("not a cost", map_, "--costly", "kind")
        self.bad("needs a cost", map_, "--costly", "layer:Ground")
        self.refused(1, "only a Tiled map", "info", harness.KEEP, "--subdivide", 2)

    def test_groups_pass_on_their_names_and_offsets(self):
        inner = layer("a", [1, 0, 0, 0, 0, 1], 'offsetx="6"')
        body = f'<group name="Collision" offsetx="10">{inner}</group>'
        self.assertEqual(self.rows("a.tmx", tmx(body)), ".#. ...")

    def test_a_finer_grid_takes_shapes_and_their_flips(self):
        map_ = tmx(EMBEDDED + layer("collision", [2, 0x80000002, 0x20000002, 1]), 4, 1)
        self.assertEqual(self.rows("a.tmx", map_, "--subdivide", 2), "#..##### #..#..##")

    def test_the_thinnest_wall_parts_every_grid(self):
        for shape in (
            '<polyline points="-900,-610 900,610"/>',
            '<polygon points="-900,-610 900,610 900,610.01"/>',
        ):
            body = f'<objectgroup name="collision"><object x="61" y="47">{shape}</object></objectgroup>'
            for orientation in ("orthogonal", "isometric", "staggered", "hexagonal"):
                self.write("a.tmx", tmx(body, 9, 15, orientation=orientation, hexsidelength=8))
                info = self.ask("info", "a.tmx")
                self.assertGreaterEqual(info["islands"], 2, orientation)
                self.assertLess(info["blocked"], 36)


class Objects(Case):
    def test_a_name_stands_for_a_cell(self):
        path, by_id, missing = self.batch(VILLAGE, "path player EXIT", "cell id:4", "cell nobody")
        self.assertEqual((path["cells"][0], path["cells"][-1]), ([2, 2], [15, 7]))
        self.assertEqual(by_id["neighbours"][0], [15, 6])
        self.assertIn("no object 'nobody'", missing["error"])
        self.assertEqual(
            self.ask("objects", VILLAGE, "well")["objects"][0]["footprint"],
            [[8, 2], [9, 2], [8, 3], [9, 3]],
        )

    def test_capsules_and_isometric_places(self):
        body = (
            '<objectgroup name="collision"><object width="96" height="64"><capsule/></object>'
            '<object name="p" x="88" y="8"><point/></object></objectgroup>'
        )
        self.assertEqual(self.rows("a.tmx", tmx(body, 6, 4)), ".####. ###### ###### .####.")
        body = (
            EMBEDDED
            + '<objectgroup><object x="40" y="8"><point/></object><object gid="1" x="48" y="32"/></objectgroup>'
        )
        found = self.ask(
            "objects", self.write("a.tmx", tmx(body, orientation="isometric", tilewidth=32))
        )
        self.assertEqual([each["cell"] for each in found["objects"]], [[2, 0], [2, 1]])

    def test_templates_and_every_kind_of_property(self):
        self.write("t.tsx", TILESET)
        self.write(
            "tree.tj",
            json.dumps(
                {
                    "type": "template",
                    "tileset": {"firstgid": 9, "source": "t.tsx"},
                    "object": {
                        "name": "oak",
                        "gid": 10,
                        "width": 32,
                        "height": 16,
                        "properties": [
                            {"name": "age", "type": "int", "value": 1},
                            {
                                "name": "body",
                                "type": "class",
                                "value": {"data": "a/b", "inner": {"on": True}},
                            },
                            {
                                "name": "drops",
                                "type": "list",
                                "value": [{"type": "int", "value": 3}],
                            },
                        ],
                    },
                }
            ),
        )
        self.write(
            "a.tmx",
            tmx(
                """<objectgroup><object template="tree.tj" x="16" y="32"><properties>
            <property name="age" type="int" value="90"/><property name="note">two\nlines</property>
            <property name="tint" type="color" value="#ff102030"/><property name="to" type="object" value="4"/>
            <property name="own" type="class"><properties><property name="f" type="file" value="a.png"/>
            </properties></property><property name="all" type="list"><item value="z"/><item type="list">
            <item type="bool" value="true"/></item></property></properties></object></objectgroup>"""
            ),
        )
        (oak,) = self.ask("objects", "a.tmx", "oak")["objects"]
        self.assertEqual((oak["class"], oak["footprint"]), ("Tree", [[1, 1]]))
        self.assertEqual(
            oak["properties"],
            {
                "age": 90,
                "note": "two\nlines",
                "tint": "#ff102030",
                "to": 4,
                "own": {"f": "a.png"},
                "hp": 7,
                "all": ["z", [True]],
                "body": {"data": "a/b", "inner": {"on": True}},
                "drops": [3],
            },
        )
        info = self.ask(
            "info", "a.tmx", "--solid", "none", "--impassable", "property:body.inner.on"
        )
        self.assertEqual(info["blocked"], 1)


class Writing(Case):
    def test_a_generated_world_comes_back(self):
        made = self.ask(
            "gen",
            "cylinder:width=30,height=20,pattern=hex",
            "--seed",
            3,
            "--players",
            3,
            "-o",
            "w.tmx",
            "-o",
            "w.tmj",
        )
        for name in ("w.tmx", "w.tmj"):
            info = self.ask("info", name)
            for key in ("blocked", "water", "starts", "layout"):
                self.assertEqual(info[key], made[key])
            self.assertCountEqual(info["terrains"], made["terrains"])

    def test_what_tiled_cannot_hold_leaves_no_file(self):
        self.refused(1, "squares or hexes", "convert", "sphere:radius=3", "w.tmx")
        self.assertEqual(os.listdir(self.folder), [])


class BadInput(Case):
    def test_references(self):
        os.mkfifo(self.folder / "pipe.tsx")
        self.assertIn(
            "not a regular file", self.warnings("a.tmx", tmx('<tileset source="pipe.tsx"/>'))
        )
        self.bad("not a Tiled tileset, but a map", tmx('<tileset source="bad.tmx"/>'))
        self.write("self.tsx", '<tileset source="self.tsx"/>')
        self.bad("refer to another", tmx('<tileset source="self.tsx"/>'))
        user = tmx('<objectgroup><object template="0.tx"/></objectgroup>')
        for number in range(20):
            self.write(f"{number}.tx", f'<template><object template="{number + 1}.tx"/></template>')
        self.bad("more than 16 deep", user)
        self.write("1.tx", '<template><object template="./0.tx"/></template>')
        self.bad("1.tx: line 1: the template ./0.tx leads back to itself", user)

    def test_data(self):
        for cause, body in (
            ('line 2: "a": the data has the wrong length: 5 tiles, not 6', layer("a", GIDS[:5])),
            ("7 tiles, not 6", layer("a", GIDS + [1])),
            ('"4294967296" is not', layer("a", [1 << 32])),
            ('"-1" is not', layer("a", [-1])),
            ("4 bytes a tile", packed(RAW[:-1])),
            ("not base64", packed(RAW).replace("A", "?")),
            ("damaged", packed(zlib.compress(RAW)[:-3], "zlib")),
            ("damaged", packed(RAW, "zstd")),
            ('unknown compression "lzma"', packed(RAW, "lzma")),
            ("inflates past", packed(zlib.compress(bytes(1 << 20)), "zlib")),
            ("inflates past", packed(zstd_frame(RAW * 2), "zstd")),
        ):
            self.bad(cause, tmx(body))

    def test_documents(self):
        self.bad("entity", '<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + tmx("&b;"))
        self.bad("more than 200 deep", tmx("<group>" * 9999 + "</group>" * 9999))
        self.bad("more than 200 deep", '{"layers":[' * 9999, name="bad.tmj")
        self.bad("line 2: bad XML", tmx("<layer>"))
        self.bad("line 4: bad JSON", '{"data": [1,\n2,\n3],\n?', name="bad.tmj")
        self.bad("not a Tiled map", '{"name": "a package"}', name="bad.json")
        self.bad("empty", "")
        self.bad("save it as UTF-8", tmx(layer("forêt", GIDS)).encode("cp1252"))
        self.bad("save it as UTF-8", tmj([]).encode("utf-16"), name="bad.tmj")
        self.bad("width must be a whole number", tmx("", -3))
        self.bad(
            'x must be a number, not "1,5"', tmx('<objectgroup><object x="1,5"/></objectgroup>')
        )
        self.bad("flattens", tmx("", orientation="oblique", skewx=16, skewy=16))

    def test_a_long_inherited_class_is_not_read_for_each_object(self):
        for word in ("collision" + "s" * 8_000_000, "COLLISION" + "S" * 8_000_000):
            self.write("long.tx", f'<template><object class="{word}"/></template>')
            objects = '<object template="long.tx"/>' * 60_000
            self.write("long.tmx", tmx(f"<objectgroup>{objects}</objectgroup>"))
            self.call("convert", "long.tmx", "long.tlw")
            self.assertEqual(self.ask("info", "long.tlw")["blocked"], 1)

    def test_a_long_inherited_list_is_not_read_for_each_object(self):
        kinds = {"name": "kind", "type": "list", "value": ["grass"] * 400_000 + ["rock"]}
        self.write("long.tj", json.dumps({"object": {"properties": [kinds]}}))
        objects = [{"template": "long.tj"}] * 50_000
        self.write("long.tmj", tmj([{"type": "objectgroup", "objects": objects}]))
        self.call("convert", "long.tmj", "long.tlw", "--solid", "property:kind=rock")
        self.assertEqual(self.ask("info", "long.tlw")["blocked"], 1)

    def test_limits(self):
        self.bad("2^28 cells", tmx("", 1 << 24, 1 << 24))
        self.bad("2^28 cells", tmx("", 1000, 1000), "--subdivide", 64)
        self.bad("too many tiles", tmx(layer("a", [1], 'width="99999" height="99999"')))


harness.main()
