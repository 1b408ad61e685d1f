"""LDtk: IntGrid values, tiles, entities, the layouts of levels, older versions and bad input."""

import json

import harness
from tiled_files import Case

UIDS = {"Collisions": 1, "Grid": 2, "Fine": 3, "Walls": 4}


def values(layer, *names, **more):
    listed = [{"value": at + 1, "identifier": name} for at, name in enumerate(names)]
    return {
        "__type": "IntGrid",
        "identifier": layer,
        "uid": UIDS[layer],
        "intGridValues": listed,
        **more,
    }


def instance(kind, name, width, height, size=16, **more):
    head = {"__type": kind, "__identifier": name, "layerDefUid": UIDS.get(name, 99)}
    return {**head, "__cWid": width, "__cHei": height, "__gridSize": size, **more}


def grid(name, text, size=16, **more):
    rows = text.split()
    cells = [int(digit) for digit in "".join(rows)]
    return instance("IntGrid", name, len(rows[0]), len(rows), size, intGridCsv=cells, **more)


def level(*layers, name="L", x=0, y=0, **more):
    width, height = (layers[0][key] * layers[0]["__gridSize"] for key in ("__cWid", "__cHei"))
    head = {"identifier": name, "worldX": x, "worldY": y, "pxWid": width, "pxHei": height}
    return {**head, "layerInstances": list(layers), **more}


def project(*levels, layers=(), tilesets=(), entities=(), **more):
    definitions = {"layers": layers, "tilesets": tilesets, "entities": entities}
    head = {"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": definitions, "levels": levels}
    return json.dumps({**head, **more}, indent=1)


def room(text, **more):
    return level(grid("Collisions", text), **more)


class Values(Case):
    def test_names_say_what_blocks(self):
        for name, names, rows, doubt in (
            ("Collisions", ("dirt", "ladder", "stone"), ".#.#", ""),
            (
                "Collisions",
                ("walls", "water", "oneWay"),
                ".#..",
                "Collisions:2 (water) was left open",
            ),
            ("Collisions", (None, None, None), ".###", "Collisions:1 (no name) was taken to block"),
            ("Grid", ("floor", "wall_top", "Red_Wall"), "..##", ""),
            ("Grid", ("a", "b", "c"), "....", "nothing blocks. Say what blocks with --solid"),
        ):
            file = project(level(grid(name, "0123")), layers=[values(name, *names)])
            self.assertEqual(self.rows("a.ldtk", file), rows, names)
            warnings = self.warnings("a.ldtk", file)
            self.assertIn(doubt, warnings)
            self.assertEqual(bool(warnings), bool(doubt))

    def test_the_flags_choose_values(self):
        layers = [values("Collisions", "walls", "water", "mud"), values("Grid", "bush")]
        file = project(level(grid("Collisions", "01230"), grid("Grid", "00001")), layers=layers)
        for flags, rows in (
            ("--solid water", "..#.."),
            ("--solid value:1", ".#..#"),
            ("--solid value:collisions:2..3", "..##."),
            ("--solid value:Collisions:water,mud,bush", "..##."),
            ("--solid 1,3", ".#.##"),
            ("--solid Collisions", ".###."),
            ("--solid not:mud --impassable value:water --opaque bush", ".#m.s"),
            ("--solid walls --impassable water --open-water --costly mud=3", ".#..."),
        ):
            self.assertEqual(self.rows("a.ldtk", file, *flags.split()), rows, flags)
        self.assertEqual(self.cells[3]["cost"], 3)
        info = self.ask("info", "a.ldtk", "--solid", "walls")
        self.assertEqual((info["water"], info["warnings"]), (1, []))
        self.assertIn({"name": "mud", "cells": 1}, info["terrains"])

    def test_groups_and_values_out_of_order(self):
        listed = [
            {"value": 7, "identifier": "brick", "groupUid": 1},
            {"value": 1, "identifier": "moss"},
        ]
        groups = [{"uid": 1, "identifier": "walls"}]
        layer = values("Grid", intGridValues=listed, intGridValuesGroups=groups)
        self.assertEqual(
            self.rows("a.ldtk", project(level(grid("Grid", "170")), layers=[layer])), ".#."
        )

    def test_other_grids_and_offsets(self):
        fine = grid("Fine", "0000 0000 0000 0001", 8)
        coarse = grid("Collisions", "10 00", __pxTotalOffsetX=8)
        file = project(level(coarse, fine), layers=[values("Fine", "collider")])
        self.assertEqual(self.rows("a.ldtk", file), ".##. .##. .... ...#")
        self.assertEqual(self.ask("info", "a.ldtk", "--subdivide", 2)["blocked"], 20)
        moved = grid("Collisions", "101", __pxTotalOffsetX=15)
        self.assertEqual(self.rows("a.ldtk", project(level(moved))), ".#.")


def tile(x, number, y=0):
    return {"px": [x, y], "t": number, "f": 1}


class Tiles(Case):
    TILESET = {
        "uid": 50,
        "identifier": "art",
        "enumTags": [
            {"enumValueId": "Solid", "tileIds": [3]},
            {"enumValueId": "Ice", "tileIds": [4, 3]},
        ],
        "customData": [{"tileId": 5, "data": "opaque"}, {"tileId": 6, "data": "a/b: 1"}],
    }

    def tiles(self, name, *tiles, size=16):
        return instance(
            "Tiles", name, 64 // size, 16 // size, size, gridTiles=tiles, __tilesetDefUid=50
        )

    def test_tags_and_stacks(self):
        tiles = self.tiles(
            "Art",
            tile(0, 3),
            tile(0, 0),
            tile(16, 0),
            tile(19, 4),
            tile(32, 5),
            tile(48, 6),
            tile(99, 3),
        )
        file = project(level(tiles), tilesets=[self.TILESET])
        self.assertEqual(self.rows("a.ldtk", file), "#.s.")
        self.assertEqual(self.rows("a.ldtk", file, "--solid", "ice"), "##s.")
        self.assertEqual(self.rows("a.ldtk", file, "--solid", "data=a/b: 1"), "..s#")
        self.assertEqual(self.rows("a.ldtk", file, "--solid", "tile:art:0"), "##s.")

    def test_art_beside_an_int_grid_does_not_block(self):
        painted = grid(
            "Grid", "1000", autoLayerTiles=[tile(16, 0), tile(48, 3)], __tilesetDefUid=50
        )
        art = self.tiles("Walls", tile(32, 0))
        more = {"layers": [values("Grid", "wall")], "tilesets": [self.TILESET]}
        self.assertEqual(self.rows("a.ldtk", project(level(painted, art), **more)), "#..#")
        self.assertEqual(self.rows("a.ldtk", project(level(art), **more)), "..#.")

    def test_a_small_tile_takes_the_cell_under_it(self):
        file = project(
            level(grid("Collisions", "1000"), self.tiles("Art", tile(36, 3, 4), size=4)),
            tilesets=[self.TILESET],
        )
        self.assertEqual(self.rows("a.ldtk", file), "#.#.")


def field(name, kind, value):
    return {"__identifier": name, "__type": kind, "__value": value}


def entity(name, x, y, *fields, pivot=(0, 0), **more):
    head = {"__identifier": name, "px": [x, y], "__pivot": pivot, "width": 16, "height": 16}
    return {**head, "fieldInstances": fields, **more}


def entities(*each):
    return instance("Entities", "Things", 3, 2, entityInstances=each)


class Entities(Case):
    def test_fields_and_places(self):
        fields = (
            field("life", "Int", 3),
            field("speed", "Float", 2),
            field("solid", "String", ""),
            field("wall", "Bool", None),
            field("bag", "Array<LocalEnum.Item>", ["Key", "Axe"]),
            field("route", "Array<Point>", [{"cx": 2, "cy": 0}]),
            field("home", "EntityRef", {"entityIid": "b-2"}),
        )
        player = entity("Player", 8, 32, *fields, pivot=(0.5, 1), defUid=7, iid="a-1")
        first = level(entities(player, entity("Exit", 16, 0)), name="Hall", x=-48)
        second = level(entities(entity("Exit", 32, 16, iid="b-2")), name="Cave")
        self.write("a.ldtk", project(first, second, entities=[{"uid": 7, "tags": ["actor"]}]))
        found, near, far, by_iid = self.batch(
            "a.ldtk", "objects Player", "path Player Exit", "path Player cave/Exit", "objects b-2"
        )
        self.assertEqual(
            found["objects"][0]["properties"],
            {
                "life": 3,
                "speed": 2.0,
                "solid": "",
                "bag": ["Key", "Axe"],
                "home": 3,
                "actor": True,
                "route": [{"cx": 2, "cy": 0, "x": -1, "y": 0}],
            },
        )
        self.assertEqual((near["cells"], far["cells"][-1]), ([[-3, 1], [-2, 0]], [2, 1]))
        self.assertEqual((by_iid["objects"][0]["id"], by_iid["objects"][0]["map"]), (3, "Cave"))
        for what in ("actor", "bag=axe", "class:player"):
            self.assertEqual(self.ask("info", "a.ldtk", "--solid", what)["blocked"], 1)

    def test_what_blocks(self):
        crate = entity("Crate", 48, 32, field("isSolid", "Bool", True), pivot=(1, 1), width=32)
        file = project(level(entities(entity("Wall", 0, 0), entity("Coin", 32, 0), crate)))
        self.assertEqual(self.rows("a.ldtk", file), "#.. .##")
        self.assertEqual(self.ask("objects", "a.ldtk", "Crate")["objects"][0]["cell"], [2, 1])


class Layouts(Case):
    def test_each_layout(self):
        rooms = (room("10", x=32, y=16), room("0 1", x=16, y=-16))
        for layout, rows in (
            ("Free", ".## ### ##."),
            ("GridVania", ".## ### ##."),
            ("LinearHorizontal", "#.. ###"),
            ("LinearVertical", "#. .# ##"),
        ):
            self.assertEqual(self.rows("a.ldtk", project(*rooms, worldLayout=layout)), rows, layout)

    def test_depths_and_worlds_are_levels(self):
        ghost = level(entities(entity("Ghost", 16, 0)), grid("Collisions", "000 001"), worldDepth=4)
        castle = {
            "identifier": "Castle",
            "worldLayout": "Free",
            "levels": [ghost, room("10", worldDepth=-1)],
        }
        dream = {"identifier": "Dream", "worldLayout": "LinearVertical", "levels": [room("010")]}
        file = project(worlds=[castle, dream], worldLayout=None)
        self.assertEqual(self.rows("a.ldtk", file), "#.# ### ... ..# .#. ###")
        info, found = self.batch("a.ldtk", "info", "objects Ghost")
        self.assertEqual(
            [(m["world"], m["level"]) for m in info["maps"]],
            [("Castle", 1), ("Castle", 0), ("Dream", 2)],
        )
        self.assertEqual(found["objects"][0]["footprint"], [[1, 0, 1]])

    def test_a_level_s_name_and_fields_block_nothing(self):
        file = project(
            room("10", name="Collision_wall", fieldInstances=[field("solid", "Bool", True)])
        )
        self.assertEqual(self.rows("a.ldtk", file), "#.")

    def test_levels_in_separate_files(self):
        (self.folder / "a").mkdir()
        whole = level(grid("Grid", "012"), name="One", x=160)
        self.write("a/One.ldtkl", json.dumps(whole))
        self.assertIn("values have no names", self.warnings("a/One.ldtkl", json.dumps(whole)))
        self.assertEqual(self.rows("a/One.ldtkl", json.dumps(whole), "--solid", "2"), "..#")
        listed = {**whole, "layerInstances": None, "externalRelPath": "a/One.ldtkl"}
        self.write("0ther.ldtk", project(room("1"), layers=[values("Grid", "a", "wall")]))
        self.assertEqual(
            self.rows("a.ldtk", project(listed, layers=[values("Grid", "wall", "b")])), ".#."
        )
        self.assertEqual(self.rows("a/One.ldtkl", json.dumps(whole)), ".#.")
        self.bad("two levels have the file", project(listed, listed), name="bad.ldtk")
        self.bad(
            '"One": cannot read the LDtk level',
            project({**listed, "externalRelPath": "gone"}),
            name="bad.ldtk",
        )

    def test_older_versions(self):
        walls = instance(
            "IntGrid", "Grid", 3, 2, intGrid=[{"coordId": 4, "v": 1}, {"coordId": 0, "v": 0}]
        )
        names = values("Grid", intGridValues=[{"identifier": "moss"}, {"identifier": "wall"}])
        hero = {
            "uid": 7,
            "identifier": "Hero",
            "width": 16,
            "height": 16,
            "pivotX": 0.5,
            "pivotY": 1,
        }
        for place in ({"px": [40, 16]}, {"x": 40, "y": 16}):
            old = level(walls, entities({"defUid": 7, **place}))
            del old["worldX"], old["worldY"]
            file = project(old, old, layers=[names], entities=[hero], worldLayout=None)
            self.assertEqual(
                self.rows("a.json", "\ufeff" + file.replace("\n", "\r\n")), "...... .#..#."
            )
            self.assertEqual(self.ask("objects", "a.json", "Hero")["objects"][0]["cell"], [2, 0])

    def test_auto_tiles_before_0_4(self):
        stamp = [{"tileId": 3, "__x": 16, "__y": 0}, {"tileId": 4, "__x": 32, "__y": 0}]
        for rule in (
            {"tiles": [{"coordId": 1, "tileId": 3, "flips": 1}, {"coordId": 2, "tileId": 4}]},
            {"results": [{"coordId": 1, "flips": 1, "tiles": stamp}]},
        ):
            art = instance("AutoLayer", "Walls", 3, 1, autoTiles=[rule])
            layers = [{"uid": 4, "tilesetDefUid": None, "autoTilesetDefUid": 8}]
            file = project(level(art), layers=layers, tilesets=[{"uid": 8, "identifier": "Cave"}])
            self.assertEqual(self.rows("a.json", file), ".##")
            self.assertEqual(self.rows("a.json", file, "--solid", "tile:Cave:4"), "..#")

    def test_a_project_whose_keys_a_tool_has_sorted(self):
        file = project(room("01"), layers=[values("Collisions", *"abcdefghijklmnopqrstuvwxyz")])
        self.assertEqual(self.rows("a.json", json.dumps(json.loads(file), sort_keys=True)), ".#")


class BadInput(Case):
    def test_a_level_with_no_layers_and_no_file(self):
        file = project({**room("01"), "layerInstances": None})
        self.bad('a.ldtk: "L": the level has no layers', file, name="a.ldtk")

    def test_each_refusal_names_its_cause(self):
        def changed(**more):
            return project({**room("10"), "layerInstances": [{**grid("Collisions", "10"), **more}]})

        for cause, content in (
            ("bad.ldtk: the project has no levels", project()),
            ("not an LDtk project, but an LDtk level", json.dumps(room("1"))),
            ("line 2: bad JSON", '{"defs":\n?'),
            ('"Collisions": the data has the wrong length', changed(intGridCsv=[1])),
            ("value 2 is not", changed(intGridCsv=[1, -1])),
            ("more than 65535", changed(intGridCsv=[1, 65536])),
            ("too many tiles", changed(__cWid=99999, __cHei=99999)),
            ("__gridSize must be", changed(__gridSize=0)),
            ('unknown type of layer "Voxels"', changed(__type="Voxels")),
            ("px must be a pair", project(level(entities({"px": [1]})))),
            (
                "coordId must be",
                project(level(instance("IntGrid", "Grid", 1, 1, intGrid=[{"coordId": 1, "v": 0}]))),
            ),
            ('unknown worldLayout "Spiral"', project(room("1"), worldLayout="Spiral")),
            ("pxWid must be", project(room("1", pxWid=0))),
            ("2^28 cells", project(room("1"), room("1", x=10**6, y=10**6))),
            ("2^28 tile ids", project(room("1"), tilesets=[{}] * 4096)),
        ):
            self.bad(cause, content, name="bad.ldtk")


harness.main()
