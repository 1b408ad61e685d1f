"""Each kind of parameter and result, through the features that use it."""

import inspect
import json
from xml.etree import ElementTree

import numpy as np
import pytest

import tilelore as tl


def test_rules(world):
    a, b = (7, 0), (9, 0)
    assert world.find_path(a, b, diagonals="none").cost == 22
    assert world.find_path(a, b, diagonals="none", straight=10, diagonal=14).cost == 220
    assert world.find_path(a, b, **json.loads('{"diagonals": "none"}')).cost == 22
    assert not world.find_path(a, b, size=3, look=None)
    assert not world.check_reach(a, b, occupied=[(8, 10), (8, 11)])
    assert world.find_path(a, b, within=2).cost == 0
    assert world.find_path(a, b, within=2, in_sight=True, sight={"peek": True}).cost > 10
    world.set_door((8, 0), tl.WHOLE_CELL, 1)
    thief = tl.Rules(opens=[(1, 2.5)])
    path = world.find_path(a, b, **thief)
    assert path.cost == 4.5
    assert [door.cell for door in world.find_opened_doors(path, **thief)] == [(8, 0)]
    assert world.check_step((0, 0), (1, 0)) == 1 and world.check_step((0, 0), (2, 0)) is None


def test_callbacks(world):
    path = world.find_path(
        (0, 0), (2, 0), step_cost=lambda a, b, usual: None if b[0] == 1 else usual
    )
    assert not path
    best = world.find_best((0, 0), lambda cell: 9.0 if cell == (3, 3) else None, 9)
    assert best[-1] == (3, 3)
    ties = []
    hexes = tl.World(6, 6, pattern="hex")
    hexes.find_line((0, 1), (2, 1), choose=lambda a, b: ties.append((a, b)) or True)
    assert ties == [((1, 0), (1, 1))]


def test_batches_give_the_answers_of_single_calls():
    random = np.random.default_rng(1)
    world = tl.World.from_arrays(
        random.random((80, 90)) < 0.2, cost=random.integers(1, 4, (80, 90))
    )
    starts, ends = random.integers(0, 80, (2, 300, 2))
    single = [world.find_path(a, b) for a, b in zip(starts, ends, strict=True)]
    for workers in 1, 3:
        paths = world.copy().find_paths(starts, ends, workers=workers)
        assert [(p.status, list(p)) for p in paths] == [(p.status, list(p)) for p in single]
        costs = world.find_path_costs(starts, ends, workers=workers)
        assert costs.tolist() == [path.cost for path in single]
    assert world.cached_index_bytes() > 0
    world.limit_cache(max_index_bytes=0)
    assert world.cached_index_bytes() == 0
    clear = world.lines_of_sight(starts, (40, 40))
    assert clear.tolist() == [world.line_of_sight(a, (40, 40)) for a in starts]
    assert world.find_paths([], []) == []


def test_an_index_stays_until_it_is_dropped(world):
    world.prepare_index(size=2, progress=lambda done, total: None)
    saved = world.save_index(size=2)
    for climb in range(20):
        world.find_path((0, 0), (1, 1), max_climb=climb)
    with world.edits():
        world.set_cost((3, 3), 2)
        world.set_cost((3, 3), 1)
    assert world.index_bytes(size=2) > 0
    world.drop_index(size=2)
    assert world.index_bytes(size=2) == 0
    world.load_index(saved, size=2)
    assert world.index_bytes(size=2) > 0


def test_a_search_pauses(world):
    world.set_cost((3, 3), 2)
    search, occupied = tl.Search(world), tl.CellSet(world, (8, 10))
    expected = world.find_path((0, 0), (19, 0), occupied=occupied)
    path = search.find_path((0, 0), (19, 0), 1, occupied=occupied)
    assert path.status == "paused" and [0, 0] in search.searched_cells().tolist()
    occupied.fill()
    del occupied
    assert search.resume().cost == expected.cost
    with pytest.raises(tl.StaleError):
        search.resume()


def test_fields_ranges_and_routes(world):
    field = world.find_field([(0, 0), (5, 0)], head_starts=[0, 10], diagonals="none")
    assert field.value((5, 0)) == 5 and field.step((8, 0)) is None
    assert world.find_field((1, 1), limit=1, out=field) is field and len(field.cells()) == 5
    field.set_values(np.full((12, 20), 2))
    field.add(field, 0.5)
    assert (np.asarray(field) == 3).all()
    turns = world.find_turns((0, 0), (5, 0), 2, zones=world.find_zones((3, 1)))
    assert turns.turns >= 3 and len(turns.turn_of) == len(turns)
    route = world.find_route((0, 0), (19, 0))
    assert route.status == "found" and route.outline()[-1] == (19, 0)
    for same in tl.Route.from_bytes(world, route.to_bytes()), route.copy(world.copy()):
        assert list(same.refine((0, 0))) == list(route.copy().refine((0, 0)))
    assert world.find_waypoints((0, 0), (5, 3)).points.tolist() == [[0.5, 0.5], [5.5, 3.5]]
    assert not world.find_waypoints((0, 0), (8, 3))


def test_sight(world):
    why = world.explain_sight((5, 0), (12, 0))
    assert not why and (why.obstacle, why.blocker, why.cover) == ("cell", (8, 0), None)
    world.set_features((3, 5), [tl.Feature(tl.FEATURE_WOODS, height=2, obscurance=1)])
    why = world.explain_sight((1, 5), (5, 5), heights={"eye": 2})
    assert why and why.cover.intervening[0].feature == world.features((3, 5))[0]
    world.add_spans([tl.Span((2, 2), 0, 5, tl.SPAN_OPAQUE)])
    low, high = (((1, 2), 1), ((3, 2), 1)), (((1, 2), 9), ((3, 2), 9))
    assert world.lines_of_sight_3d([low, high]).tolist() == [False, True]
    why = world.explain_sight_3d(*low)
    assert not why and why.span.cell == (2, 2) and len(why.passages) == len(why.sight)
    assert world.find_shot((1, 1), (5, 1)) and not world.find_shot((5, 1), (12, 1))
    assert world.count_threats([((1, 1), 3), ((2, 1), 9, {"arc": 360})], (6, 1)).tolist() == [1]
    in_sight = {c for c in world.field_of_view((7, 2)) if world.line_of_sight((7, 2), c)}
    assert set(world.cells_in_sight((7, 2))) == in_sight < set(world.field_of_view((7, 2)))


def test_fog_and_light(world):
    fog = tl.Fog(world)
    visible = fog.visible
    fog.set_viewer(3, (2, 2), 1)
    assert len(fog.update().discovered) == len(visible) == 5
    fog.remove_viewer(3)
    fog.update()
    assert not visible and len(tl.Fog.from_bytes(world, fog.to_bytes()).explored) == 5
    lights = tl.LightMap(world)
    lights.set_light(0, (4, 2), 3, red=90, arc=360)
    lights.update()
    assert lights.at((4, 2)) == (90, 255, 255) == tuple(lights.colours()[2, 4])


def test_a_crowd_is_saved_with_its_rules(world):
    def price(a, b, usual):
        return usual

    rules = [{"size": 2}, {"occupied": tl.CellSet(world, (5, 5)), "step_cost": price}]
    crowd = tl.Crowd(world, ticks_per_second=4)
    units = [crowd.add((0, 3 * i), **each) for i, each in enumerate(rules)]
    crowd.send(units, (15, 5))
    crowd.tick()
    loaded = tl.Crowd.from_bytes(world.copy(), tl.Crowd(world).to_bytes())
    assert len(loaded.units()["unit"]) == 0
    loaded = tl.Crowd.from_bytes(world, crowd.to_bytes(rules), rules)
    del rules
    for _ in range(60):
        crowd.tick(), loaded.tick()
    assert crowd.hash() == loaded.hash() and crowd.units()["state"] == ("arrived", "arrived")
    assert crowd.unit_at(crowd.unit(1).cell) == 1 and crowd.unit_at((0, 0)) is None


def test_a_plan_of_mixed_units(world):
    plan = world.plan_crowd([(0, 0), (5, 0)], [(5, 0), (0, 0)], each=[{"size": 2}, {}], seed=3)
    assert plan and [path[-1] for path in plan.paths] == [(5, 0), (0, 0)]
    assert not world.plan_crowd((0, 0), (8, 0))


def test_a_scene(world):
    scene = tl.Scene(world)
    rock, hero = scene.add((2, 2), blocks=True), scene.add(position=(0.5, 0.5))
    assert world.blocks((2, 2)) and scene.pick((80, 80)) == rock and scene.pick((600, 9)) is None
    assert scene.walk_to(hero, (5.5, 5.5), speed=10, diagonals="none") == "found"
    saved = scene.to_bytes(rules=[{"diagonals": "none"}])
    scene.update(5)
    assert scene.describe(hero).cell == (5, 5) and scene.order().objects.tolist() == [rock, hero]
    del scene
    assert not world.blocks((2, 2))
    assert tl.Scene.from_bytes(world, saved, rules=[{"diagonals": "none"}]).count() == 2


def test_surfaces_and_views():
    globe = tl.Surface(shape="sphere", radius=3, pattern="hex")
    mesh = globe.to_mesh()
    again = tl.Surface.from_mesh(
        vertices=mesh.vertices, first_index=mesh.first_index, indices=mesh.indices
    )
    assert again.topology.euler == 2 and again.array_shape == globe.array_shape
    chain = tl.Surface.from_edge_list(ends=[(0, 1), (1, 2)])
    assert list(tl.World.from_surface(chain).find_path(0, 2)) == [0, 1, 2]
    pair = tl.Surface.from_graph(first_slot=[0, 2, 3], neighbours=[1, -1, 0])
    assert pair.step(0, 1).cell is None
    view = tl.Projector(globe).view(7, width=5, height=5, pixels_per_step=4)
    assert view.tiles[view.tile_of(7)].cell == 7 and view.tiles is view.tiles
    assert view.masks[0].rows and view.tile_at((99, 99)) is None
    assert tl.hex_distance((0, 0), tl.hex_from_axial(2, -1)) == 2


def test_generation():
    world = tl.World(40, 30)
    world.generate_world(seed=1, rules=tl.default_terrain_rules(), players=2)
    assert world.starts().shape == (2, 2)
    cave = tl.World(40, 30)
    cave.generate_dungeon(seed=1, style="rooms", templates=[("#+#\n#X#\n###", 1)])
    assert (cave.get_layer("marker") == ord("X")).sum() == 1
    assert (cave.find_floor_plan().region_of < 0).sum() == cave.count_in_layer("blocks_move")
    assert cave.neighbour_masks()[4, 5] == cave.find_neighbour_masks((5, 4))[0]


def test_each_answer_is_a_picture(world):
    fog, lights, crowd = tl.Fog(world), tl.LightMap(world), tl.Crowd(world)
    lights.set_light(0, (3, 3))
    lights.update()
    crowd.add((1, 1))
    a, b = (1, 1), (15, 2)
    field = world.find_field([a, b], owners=True)
    answers = [
        *(ask(a, b) for ask in (world.find_path, world.find_waypoints, world.plan_crowd)),
        *(ask(a, b) for ask in (world.explain_sight, world.find_line)),
        *(ask(a, 3) for ask in (world.field_of_view, world.find_range, world.find_area)),
        *(world.find_turns(a, b, 3), world.find_disc(a, 2), tl.CellSet(world, b)),
        *(field, field.owners(), fog, lights, crowd, world.draw([a]), world),
    ]
    pictures = [each._repr_svg_() for each in answers]
    assert len(set(pictures)) == len(pictures)
    assert all(ElementTree.fromstring(each).tag.endswith("svg") for each in pictures)
    assert world.find_path(a, (8, 0))._repr_svg_() == pictures[-1]


def test_each_method_has_a_signature_and_documentation():
    classes = [each for each in vars(tl).values() if hasattr(each, "world") or each is tl.World]
    methods = [getattr(c, name) for c in classes for name in vars(c) if name[0] != "_"]
    methods = list(filter(callable, methods))
    assert len(methods) > 200
    for method in methods:
        assert inspect.signature(method) and method.__doc__, method
        assert "tlr_" not in method.__doc__.lower() and "NULL" not in method.__doc__, method


def test_a_field_or_a_route_keeps_its_kind_of_unit(world):
    world.set_terrain((1, 0), 1)
    costs = [1, None]
    field = world.find_field((0, 0), diagonals="none", terrain_costs=costs)
    costs.clear()
    assert field.step((1, 1)) == (0, 1) and tuple(field.flow()[1, 1]) == (0, 1)
    assert field.step((5, 5), occupied=[(4, 5)]) == (5, 4)
    assert field.step((5, 5), diagonals="strict") == (4, 4)
    before = field.values()
    field.settle()
    assert np.array_equal(field.values(), before)
    assert world.find_field((0, 0), out=field).step((5, 5)) == (4, 4)
    field.scale(3)
    field.settle(diagonals="none")
    assert field.step((5, 5)) in [(4, 5), (5, 4)]

    route = world.find_route((0, 1), (3, 4), diagonals="none")
    assert route.copy().refine((0, 1)).cost == route.refine((0, 1)).cost == 6
