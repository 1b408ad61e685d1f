"""Tiled as games use it: names, terrains, sensors, edge walls, project files and worlds."""

import json
import random

import harness
from tiled_files import Case, layer, tmx


def properties(**values):
    """A flag's type is bool, and anything else is a string."""
    return "<properties>{}</properties>".format(
        "".join(
            f'<property name="{name}" type="bool" value="{str(value).lower()}"/>'
            if isinstance(value, bool)
            else f'<property name="{name}" value="{value}"/>'
            for name, value in values.items()
        )
    )


def tileset(*tiles, more="", name="t", first=1):
    listed = "".join(f'<tile id="{at}">{tile}</tile>' for at, tile in enumerate(tiles))
    return f'<tileset firstgid="{first}" name="{name}">{listed}{more}</tileset>'


def strip(*tiles, name="ground", more=""):
    """A map of one row, with each of the tiles once."""
    return tmx(tileset(*tiles, more=more) + layer(name, range(1, len(tiles) + 1)), len(tiles), 1)


def box(column, attributes="", inside=""):
    return f'<object x="{16 * column}" width="16" height="16" {attributes}>{inside}</object>'


def objects(*each, name="things"):
    return f'<objectgroup name="{name}">{"".join(each)}</objectgroup>'


def line(points, attributes=""):
    return f'<object {attributes}><polyline points="{points}"/></object>'


class WhatBlocks(Case):
    def test_objects_by_name(self):
        names = ("wall", "Blocker 2", "wall_left", "Sign on the wall", "wall torch", "crate")
        things = [box(at, f'name="{name}"') for at, name in enumerate(names)]
        things.append(box(6, 'name="north wall" type="warp"'))
        things.append('<object name="wall" x="120" y="8"><point/></object>')
        map_ = tmx(objects(*things), 8, 1)
        self.assertEqual(self.rows("a.tmx", map_), "###.....")
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "CRATE"), ".....#..")
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "name:wall"), "#......#")
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "not:name:wall"), ".##.....")

    def test_spellings_of_properties(self):
        names = "isSolid is_solid IS_WALL ge_collide hasCollision block can-walk isOpaque island"
        tiles = [properties(**{name: name != "can-walk"}) for name in names.split()]
        tiles += [properties(barrier="brick"), properties(isSolid=False)]
        self.assertEqual(self.rows("a.tmx", strip(*tiles)), "######ms...")

    def test_letters_for_false(self):
        tiles = [properties(Passable="F"), properties(Passable="T"), properties(solid="n")]
        self.assertEqual(self.rows("a.tmx", strip(*tiles)), "m..")

    def test_a_property_that_stands_for_a_class(self):
        tiles = [properties(type="wall"), properties(tileType="Solid"), properties(type="grass")]
        tiles.append(properties(kind="poster on a wall"))
        self.assertEqual(self.rows("a.tmx", strip(*tiles)), "##..")
        beside = tmx(tileset(*tiles) + layer("art", [1, 3]) + layer("collision", [0, 3]), 2, 1)
        self.assertEqual(self.rows("a.tmx", beside), ".#")

    def test_flags_inside_a_class_property(self):
        body = '<properties><property name="body" type="class" propertytype="B">{}</property></properties>'
        members = ({"isSolid": True}, {"isSolid": False}, {"wet": True, "cost": "9"}, {})
        map_ = strip(*(body.format(properties(**each)) for each in members))
        self.assertEqual(self.rows("a.tmx", map_), "#...")
        self.assertEqual(self.cells[2]["cost"], 1)
        self.assertIn("property:body.wet", str(self.ask("info", "a.tmx")["choices"]))
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "property:body.wet"), "..#.")
        self.write("a.tiled-project", project(B=[member("isSolid", True)]))
        self.assertEqual(self.rows("a.tmx", map_), "#.##")

    def test_more_selectors_and_spellings_than_bits(self):
        tiles = [
            properties(**{"solid" + "_" * (at % 20): True, f"p{at}": True}) for at in range(70)
        ]
        map_ = strip(*tiles, properties(opaque=True), properties(collide_up=True), "")
        flags = [word for at in range(2, 70) for word in ("--solid", f"p{at}")]
        self.assertEqual(self.rows("a.tmx", map_, *flags), ".." + "#" * 68 + "s..")
        flags += ["--solid", "usual", "--solid", "not:p5"]
        self.assertEqual(self.rows("a.tmx", map_, *flags), "#####." + "#" * 64 + "s..")

    def test_tiles_by_id(self):
        body = tileset() + tileset(name="u", first=11) + layer("a", [1, 2, 3, 4, 12, 13])
        for what, rows in (("tile:1", ".#. .#."), ("tile:t:0,2..3", "#.# #.."), ("U:2", "... ..#")):
            self.assertEqual(self.rows("a.tmx", tmx(body), "--solid", what), rows)
        self.assertEqual(self.rows("a.tmx", tmx(body), "--solid", "tile:t:99"), "... ...")
        self.bad('nothing in the map matches "tile:v:1"', tmx(body), "--solid", "tile:v:1")

    def test_terrains(self):
        ids = ("0,1,0,1,0,1,0,1", "0,1,0,1,0,2,0,2", "0,1,0,2,0,2,0,2", "0,1,0,0,0,0,0,0")
        tiles = "".join(f'<wangtile tileid="{at}" wangid="{each}"/>' for at, each in enumerate(ids))
        sets = (
            f'<wangsets><wangset name="land" type="corner"><wangcolor name="Water">'
            f'{properties(impassable=True)}</wangcolor><wangcolor name="Grass"/>{tiles}</wangset>'
            '<wangset name="fences" type="edge"><wangcolor name="Stone wall"/>'
            '<wangtile tileid="4" wangid="1,0,0,0,0,0,0,0"/></wangset></wangsets>'
        )
        map_ = tmx(tileset(more=sets) + layer("a", range(1, 7)), 6, 1)
        self.assertEqual(self.rows("a.tmx", map_), "mm..#.")
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "terrain:grass"), "m##...")
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "land"), "###...")

    def test_terrains_in_json_and_before_1_5(self):
        wet = [{"name": "walkable", "type": "bool", "value": False}]
        for tiles in (
            {
                "wangsets": [
                    {
                        "colors": [{"name": "Sea", "properties": wet}],
                        "wangtiles": [{"tileid": 1, "wangid": [1] * 8}],
                    }
                ]
            },
            {
                "terrains": [{"name": "Sea", "properties": wet}],
                "tiles": [{"id": 1, "terrain": [0, 0, -1, -1]}],
            },
            {
                "terrains": [{"name": "Sea", "properties": {"walkable": False}}],
                "tiles": {"1": {"terrain": [0] * 4}},
            },
        ):
            self.write("t.tsj", json.dumps({"tilewidth": 16, **tiles}))
            body = '<tileset firstgid="1" source="t.tsj"/>' + layer("a", [1, 2, 3])
            self.assertEqual(self.rows("a.tmx", tmx(body, 3, 1)), ".m.")
        old = '<terraintypes><terrain name="Sea"/></terraintypes><tile id="1" terrain=",,0,0"/>'
        map_ = tmx(tileset(more=old) + layer("a", [1, 2, 3]), 3, 1)
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "sea"), ".#.")

    def test_wang_sets_before_1_5(self):
        ids = ("0x10101010", "0x20201010", "0x20202010", "0x1")
        tiles = "".join(f'<wangtile tileid="{at}" wangid="{each}"/>' for at, each in enumerate(ids))
        colours = '<wangedgecolor name="Wall"/><wangcornercolor name="Sea"/><wangcornercolor/>'
        sets = f"<wangsets><wangset>{colours}{tiles}</wangset></wangsets>"
        map_ = tmx(tileset(more=sets) + layer("a", range(1, 6)), 5, 1)
        self.assertEqual(self.rows("a.tmx", map_, "--impassable", "terrain:sea"), "mm.#.")
        slots = ([0, 1] * 4, [0, 1] + [0] * 6)
        tiles = [{"tileid": at, "wangid": each} for at, each in enumerate(slots)]
        sets = [{"cornercolors": [{"name": "Sea"}], "edgecolors": [], "wangtiles": tiles}]
        self.write("t.tsj", json.dumps({"tilewidth": 16, "wangsets": sets}))
        map_ = tmx('<tileset firstgid="1" source="t.tsj"/>' + layer("a", [1, 2]), 2, 1)
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "sea"), "#.")

    def test_sensors(self):
        shapes = (
            box(0, inside=properties(solid=False)),
            box(0, inside=properties(isSensor=True)),
            box(0, 'type="Trigger"'),
            box(0, 'type="trigger"') + box(0),
            box(0, 'type="sensor"', properties(opaque=True)),
        )
        map_ = strip(*map(objects, shapes))
        self.assertEqual(self.rows("a.tmx", map_), "...#s")
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "shapes"), "...#s")
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "class:trigger"), "..##s")
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "not:shapes"), "....s")
        solid = strip(properties(solid=True) + objects(shapes[0]))
        self.assertEqual(self.rows("a.tmx", solid, "--subdivide", 2), "## ##")
        things = objects(box(0), box(1, 'type="trigger"'), name="collision")
        self.assertEqual(self.rows("a.tmx", tmx(things, 2, 1)), "#.")

    def test_a_map_that_marks_only_what_is_walkable(self):
        map_ = strip(properties(walkable=True), "")
        self.assertEqual(self.rows("a.tmx", map_), ".m")
        self.assertIn("marks only what is walkable", self.warnings("a.tmx", map_))
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "none"), "..")
        mixed = strip(properties(walkable=True), "", properties(walkable=False))
        self.assertEqual(self.rows("a.tmx", mixed), "..m")

    def test_a_missing_file_is_a_warning(self):
        body = '<tileset firstgid="1" source="../art/t.tsx"/>' + layer("Collision", [0, 2, 0])
        map_ = tmx(body + objects('<object template="gone.tx"/>' * 3), 3, 1)
        self.assertEqual(self.rows("a.tmx", map_), ".#.")
        first, second = self.warnings("a.tmx", map_).splitlines()
        self.assertIn("tileset ../art/t.tsx", first)
        self.assertIn("template gone.tx", second)

    def test_the_choices_are_listed_and_each_selects_its_cells(self):
        body = tileset(properties(kind="rock"), properties(hard=True)) + layer(
            "Ground", [1, 1, 2, 3]
        )
        map_ = tmx(body + objects(box(3, 'name="oak" type="Tree"')), 4, 1)
        done = self.call("path", self.write("a.tmx", map_), "0,0", "3,0")
        for word in ("nothing blocks", '"Ground"', '"Tree"', '"kind=rock"', '"oak"'):
            self.assertIn(word, done.stderr)
        choices = self.ask("info", "a.tmx")["choices"]
        self.assertEqual(len(choices), 9)
        for choice in choices:
            for what in (choice["selector"], choice["text"]):
                info = self.ask("info", "a.tmx", "--solid", what)
                self.assertEqual(info["blocked"], choice["cells"], what)
                self.assertIn(
                    {**choice, "blocks_move": True, "blocks_sight": True}, info["choices"]
                )
        self.assertIn("every cell blocks", self.warnings("a.tmx", strip("", name="collision")))


class Edges(Case):
    def lengths(self, map_, *trips, flags=()):
        self.call("convert", self.write("a.tmx", map_), "made.tlw", *flags)
        self.assertEqual(self.ask("info", "made.tlw")["blocked"], 0)
        return [path["length"] for path in self.batch("made.tlw", *(f"path {t}" for t in trips))]

    def test_a_line_along_edges_blocks_no_cell(self):
        for shape in (
            line("0,16 64,16"),
            line("0.4,15.3 30,16.8 63.5,16"),
            line("0,16 64,16") + line("66,32 69,32"),
            '<object y="16" width="64"/>',
        ):
            map_ = tmx(objects(shape, name="Collisions"), 5, 3)
            self.assertEqual(self.lengths(map_, "0,1 0,2", "0,0 0,1"), [1, 9], shape)
            self.assertEqual(self.ask("info", "a.tmx")["edge_walls"], 4)
            self.assertFalse(self.ask("los", "a.tmx", "1,0", "1,2")["visible"])

    def test_a_line_round_the_map_blocks_nothing(self):
        map_ = tmx(objects(line("0,0 64,0 64,64 0,64 0,0"), name="Collisions"), 4, 4)
        self.assertEqual(self.lengths(map_, "0,0 3,0", "0,0 0,3"), [3, 3])
        self.assertNotIn(", blocks", self.warnings("a.tmx", map_))

    def test_a_line_that_leaves_the_edges_leaves_no_gap(self):
        map_ = tmx(objects(line("0,16 32,16 64,48 96,48"), name="collision"), 6, 4)
        info = self.ask("info", self.write("a.tmx", map_))
        self.assertEqual((info["blocked"], info["islands"]), (2, 2))

    def test_a_tile_s_line_turns_with_it(self):
        fence = tileset(objects(line("16,0 16,16")))
        map_ = tmx(fence + layer("a", [0, 1, 0, 0, 0x80000001]), 5, 1)
        self.assertEqual(
            self.lengths(map_, "0,0 1,0", "1,0 2,0", "2,0 3,0", "3,0 4,0"), [1, None, 1, None]
        )
        self.assertEqual(
            self.lengths(map_, "0,0 3,0", "3,1 4,1", flags=("--subdivide", 2)), [3, None]
        )

    def test_a_fence_lets_sight_through_and_a_bridge_crosses_it(self):
        gate = '<object name="gate" x="32" width="16" height="32"/>'
        map_ = tmx(objects(line("0,16 48,16", 'name="fence"'), gate))
        self.assertEqual(self.lengths(map_, "0,0 0,1", flags=("--impassable", "fence")), [None])
        self.assertTrue(self.ask("los", "made.tlw", "0,0", "0,1")["visible"])
        flags = ("--solid", "fence", "--passable", "gate")
        self.assertEqual(self.lengths(map_, "2,0 2,1", "0,0 0,1", flags=flags), [1, 5])

    def test_a_ledge_is_shut_from_one_side(self):
        left, right = properties(ge_collide_left=True), properties(collideRight=True)
        trips = ("0,0 1,0", "1,0 0,0", "1,0 2,0", "2,0 3,0", "3,0 2,0")
        self.assertEqual(
            self.lengths(strip("", left, right, left), *trips), [None, 1, 1, None, None]
        )


class InfiniteMaps(Case):
    def box_of(self, *things, **more):
        tiles = '<layer><data encoding="csv"><chunk x="0" y="0" width="2" height="2">1,1,1,1</chunk></data></layer>'
        info = self.ask(
            "info", self.write("a.tmx", tmx(tiles + objects(*things), infinite=1, **more))
        )
        return (*info["origin"], info["width"], info["height"])

    def test_the_map_takes_in_its_objects(self):
        point = '<object name="exit" x="{}" y="{}"><point/></object>'
        self.assertEqual(self.box_of(point.format(88, 8)), (0, 0, 6, 2))
        self.assertEqual(self.box_of(box(-3, 'name="door"')), (-3, 0, 5, 2))
        self.assertEqual(self.box_of(box(4, inside=properties(solid=True))), (0, 0, 5, 2))
        for orientation in ("orthogonal", "isometric", "staggered", "hexagonal"):
            for x, y in ((96, 64), (-51, -37), (3, -90), (-64, 16)):
                self.box_of(point.format(x, y), orientation=orientation, hexsidelength=8)
                self.assertIsNotNone(self.ask("objects", "a.tmx")["objects"][0]["cell"])

    def test_some_shapes_do_not_widen_it(self):
        kill_zone = '<object name="kill" x="-99" y="40" width="300" height="16"/>'
        self.assertEqual(self.box_of(box(4), kill_zone), (0, 0, 2, 2))
        self.assertEqual(self.box_of('<object x="4e9" y="4e9"/>'), (0, 0, 2, 2))
        self.assertIn("too far", self.ask("info", "a.tmx")["warnings"][0])

    def test_a_field_between_far_chunks_has_only_the_cells_that_it_reaches(self):
        chunk = '<chunk x="{0}" y="{0}" width="1" height="1">1</chunk>'
        tiles = f'<layer><data encoding="csv">{chunk.format(0)}{chunk.format(16000)}</data></layer>'
        field = self.ask("field", self.write("a.tmx", tmx(tiles, infinite=1)), "0,0", "--limit", 1)
        self.assertEqual(field["cells"], [[0, 0], [1, 0], [0, 1]])

    def test_a_few_walls_between_far_chunks(self):
        chunk = '<chunk x="{0}" y="{0}" width="2" height="2">{1}</chunk>'
        chunks = chunk.format(0, "4,1,2,3") + chunk.format(4000, "4,1,1,4")
        tiles = tileset(*(properties(**{key: True}) for key in ("solid", "impassable", "opaque")))
        name = self.write(
            "a.tmx", tmx(f'{tiles}<layer><data encoding="csv">{chunks}</data></layer>', infinite=1)
        )
        info = self.ask("info", name)
        self.assertEqual((info["blocked"], info["islands"]), (4, 3))
        cells = self.batch(name, "cell 0,0", "cell 1,0", "cell 0,1", "cell 1,1")
        self.assertEqual(
            [cell["blocks_move"] + 2 * cell["blocks_sight"] for cell in cells], [0, 3, 1, 2]
        )

    def test_the_islands_of_far_chunks_are_those_of_the_whole_map(self):
        """`info` leaves out the open rows, except in a batch."""
        draw = random.Random(1)
        counts = set()
        for _ in range(25):
            chunks = "".join(
                f'<chunk x="0" y="{y}" width="4" height="3">{",".join(draw.choices("011", k=12))}</chunk>'
                for y in (-7, draw.randrange(-4, 9), 200, 500)
            )
            offset = f'offsety="{draw.choice((0, 0, 16, 32, 48))}"'
            tiles = f'<layer name="walls" {offset}><data encoding="csv">{chunks}</data></layer>'
            thing = objects('<object name="wall" y="1600" width="64" height="40"/>')
            name = self.write("a.tmx", tmx(tiles + thing, infinite=1))
            islands = self.batch(name, "info")[0]["islands"]
            self.assertEqual(self.ask("info", name)["islands"], islands, tiles)
            counts.add(islands)
        self.assertGreater(len(counts), 3)


def member(name, value, kind="bool", **more):
    return {"name": name, "type": kind, "value": value, **more}


def project(**classes):
    types = [{"name": name, "type": "class", "members": each} for name, each in classes.items()]
    return json.dumps({"propertyTypes": [{"name": "Rock", "type": "enum"}, *types]})


class Projects(Case):
    ROCKS = tmx(
        '<tileset firstgid="1"><tile id="1" type="Rock"/><tile id="2" class="Mud"/>'
        f'<tile id="3" type="Rock">{properties(solid=False)}</tile></tileset>'
        + layer("a", [1, 2, 3, 4, 0, 0])
        + layer("b", [0, 0, 0, 0, 1, 0], 'class="Rock"')
        + objects(box(5, 'type="Rock"')),
        6,
        1,
    )

    def test_defaults_come_from_the_nearest_project(self):
        (self.folder / "maps/deep").mkdir(parents=True)
        mud = [member("cost", 5, "float"), member("collision", "", "string")]
        self.write("game.tiled-project", project(Rock=[member("solid", True)], Mud=mud))
        self.assertEqual(self.rows("maps/deep/a.tmx", self.ROCKS), ".#..##")
        self.assertEqual(self.cells[2]["cost"], 5)
        self.write("maps/near.tiled-project", project(Rock=[member("opaque", True)]))
        self.assertEqual(self.rows("maps/deep/a.tmx", self.ROCKS), ".s.sss")

    def test_object_types_from_before_1_9(self):
        self.write(
            "types.xml",
            '<objecttypes><objecttype name="Rock"><property name="solid" type="bool" '
            'default="true"/></objecttype></objecttypes>',
        )
        self.write(
            "types.json", json.dumps([{"name": "Rock", "properties": [member("solid", True)]}])
        )
        for name in ("types.xml", "types.json"):
            self.write("game.tiled-project", json.dumps({"objectTypesFile": name}))
            self.assertEqual(self.rows("a.tmx", self.ROCKS), ".#..##")

    def test_classes_within_classes_come_to_an_end(self):
        def inner(name, kind):
            return member(name, {}, "class", propertyType=kind)

        doubling = {
            f"D{at}": [inner("a", f"D{at + 1}"), inner("b", f"D{at + 1}")] for at in range(60)
        }
        body = [member("hard", True), member("mass", 2, "int"), inner("self", "Body")]
        self.write("game.tiled-project", project(Body=body, **doubling))
        own = (
            '<properties><property name="body" type="class" propertytype="Body"><properties>'
            '<property name="mass" type="int" value="9"/></properties></property></properties>'
        )
        map_ = tmx(objects(box(0, 'name="a"', own), box(1, 'name="b" type="D0"')), 2, 1)
        self.assertEqual(self.rows("a.tmx", map_, "--solid", "body.hard"), "#.")
        (found,) = self.ask("objects", "a.tmx", "a")["objects"]
        self.assertEqual(found["properties"], {"body": {"mass": 9, "hard": True, "self": {}}})
        self.assertEqual(
            set(self.ask("objects", "a.tmx", "b")["objects"][0]["properties"]), {"a", "b"}
        )

    def test_a_damaged_project_is_a_warning(self):
        self.write("game.tiled-project", '{"propertyTypes": [\n?')
        self.assertIn("game.tiled-project: line 2", self.warnings("a.tmx", self.ROCKS))


def world(*maps, **more):
    return json.dumps({"maps": [{"fileName": f, "x": x, "y": y} for f, x, y in maps], **more})


class Worlds(Case):
    def setUp(self):
        super().setUp()
        door = objects('<object name="door" x="24" y="8"><point/></object>')
        self.write("a.tmx", tmx(layer("walls", [1, 0, 0, 0]) + door, 2, 2))
        tiles = (
            tileset("", properties(solid=True))
            + layer("walls", [1, 1])
            + layer("collision", [0, 0])
        )
        self.write("b.tmx", tmx(tiles + layer("a", [1, 2]) + door, 2, 1))

    def test_maps_keep_their_own_tiles_and_what_is_between_them_blocks(self):
        both = world(("a.tmx", -32, 0), ("b.tmx", 0, 16), ("./a.tmx", 99, 99))
        self.assertEqual(self.rows("w.world", both), "#.## ...#")
        info, first, second = self.batch("w.world", "info", "objects door", "objects b/door")
        self.assertEqual([each["origin"] for each in info["maps"]], [[-2, 0], [0, 1]])
        self.assertEqual(first["objects"][0]["cell"], [-1, 0])
        self.assertEqual((second["objects"][0]["cell"], second["objects"][0]["map"]), ([1, 1], "b"))
        self.assertEqual(self.rows("w.world", both, "--solid", "layer:b"), "..## ..##")
        self.assertEqual(self.ask("info", "w.world", "--subdivide", 3)["blocked"], 36)

    def test_patterns(self):
        for name in ("p0_0.tmx", "p-1_01.tmx", "p0_0.tmx.bak"):
            self.write(name, (self.folder / "a.tmx").read_text())
        pattern = {
            "regexp": r"p(-?\d+)_(\d+)\.tmx",
            "multiplierX": 32,
            "multiplierY": 16,
            "offsetX": 64,
        }
        self.assertEqual(self.rows("w.world", world(patterns=[pattern])), "###. #... ..##")
        self.assertEqual(self.ask("info", "w.world")["origin"], [2, 0])

    def test_what_is_amiss_is_named(self):
        self.assertIn("overlap", self.warnings("w.world", world(("a.tmx", 0, 0), ("b.tmx", 16, 0))))
        self.assertIn(
            "gone.tmx", self.warnings("w.world", world(("a.tmx", 0, 0), ("gone.tmx", 32, 0)))
        )
        self.assertEqual(
            self.rows("w.world", world(("a.tmx", 0, 0), ("b.tmx", 35, -2))), "#..# ..##"
        )
        self.assertIn("moved 1 of the maps", self.ask("info", "w.world")["notes"][0])

    def test_bad_worlds(self):
        self.write("big.tmx", tmx("", tilewidth=32))
        self.write("cut.tmx", tmx(layer("a", [1])))
        for cause, content in (
            ("has no maps", world()),
            ("no maps: cannot read the map gone.tmx", world(("gone.tmx", 0, 0))),
            (
                "big.tmx: the maps of a world need one grid",
                world(("a.tmx", 0, 0), ("big.tmx", 0, 0)),
            ),
            ("cut.tmx: line 2", world(("cut.tmx", 0, 0))),
            ("not a Tiled map, but a world", world(("w.world", 0, 0))),
            ("has no fileName", '{"maps": [{}]}'),
            ("not a Tiled world", "<sdf><world/></sdf>"),
            ('the pattern "("', world(patterns=[{"regexp": "("}])),
            ("two numbers", world(patterns=[{"regexp": "(a)(.)tmx"}])),
            ("more than 64 patterns", world(patterns=[{"regexp": "x"}] * 65)),
            ("2^24 tiles", world(("a.tmx", 4e9, 0))),
            ("2^28 cells", world(("a.tmx", 0, 0), ("b.tmx", 1e6, 1e6))),
        ):
            self.bad(cause, content, name="w.world")


harness.main()
