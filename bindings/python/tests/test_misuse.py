"""No misuse crashes the process, or leaves a world unusable."""

import dataclasses
import gc
import inspect
import itertools
import random
import sys
import threading
import weakref

import numpy as np
import pytest

import tilelore as tl

A, B = (0, 0), (19, 0)


@pytest.mark.parametrize(
    "error, message, call",
    [
        (TypeError, "lacks its argument 'end'", "world.find_path(A)"),
        (TypeError, "at most 2", "world.find_path(0, 0, 5, 5)"),
        (TypeError, "multiple values", "world.find_path(A, B, start=A)"),
        (TypeError, "multiple values", "tl.World(3, 4, width=5)"),
        (TypeError, "unexpected keyword.*colour", "world.find_path(A, B, colour=1)"),
        (TypeError, "unexpected keyword", "world.find_path(A, B, pause_after=1)"),
        (TypeError, r"end must be a cell \(x, y\)", "world.find_path(A, 5)"),
        (TypeError, "whole numbers", "world.find_path(A, (1.5, 2))"),
        (TypeError, "True or False", "world.find_path(A, B, nearest='no')"),
        (TypeError, "True or False", "world.find_path(A, B, nearest=np.ones(1))"),
        (TypeError, "unexpected key 'nose'", "world.line_of_sight(A, B, heights={'nose': 1})"),
        (TypeError, "whole numbers", "world.find_field(np.ones((3, 2)))"),
        (TypeError, "CellSet of this world", "tl.Crowd(world).add(A, occupied=[B])"),
        (TypeError, "must be a tilelore.Field", "world.find_field(A, out=tl.Fog(world))"),
        (TypeError, "cannot create", "tl.Path()"),
        (TypeError, "not safe", "object.__new__(tl.World)"),
        (AttributeError, "__class__", "setattr(tl.Field(world), '__class__', tl.Fog)"),
        (tl.OffMapError, r"\(20, 0\) is off the map", "world.find_path(A, (20, 0))"),
        (tl.OffMapError, "off the map", "world.set_cost((2**70, 0), 1)"),
        (tl.OffMapError, "off the map", "world.find_field(np.array([[0, 2**32]]))"),
        (tl.ArgumentError, "'few-turns'", "world.find_path(A, B, look='nice')"),
        (tl.ArgumentError, "size is out of range", "world.find_path(A, B, size=-1)"),
        (tl.ArgumentError, "out of range", "world.find_path(A, B, turn_cost=np.nan)"),
        (tl.ArgumentError, "transpose", "world.find_path(A, B, occupied=np.ones((20, 12), bool))"),
        (tl.ArgumentError, "mask of booleans", "world.find_field(np.ones((12, 20), int))"),
        (tl.ArgumentError, "head_starts needs 2", "world.find_field([A, B], head_starts=[1])"),
        (tl.ArgumentError, "ends needs 2", "world.find_paths([A, B], [A, B, A])"),
        (tl.ArgumentError, "values needs 2", "tl.Picture(world).shade([A, B], [1])"),
        (tl.ArgumentError, "shape", "tl.Field(world).set_values([1, 2])"),
        (tl.ArgumentError, "needs 9", "tl.Surface.from_graph(first_slot=[0, 9], neighbours=[0])"),
        (tl.ArgumentError, "first_slot needs 1", "tl.Surface.from_graph()"),
        (tl.ArgumentError, "another world", "world.find_field(A, out=tl.Field(world.copy()))"),
        (tl.ArgumentError, "another world", "tl.Field(world).add(tl.Field(tl.World(2, 2)))"),
        (tl.ArgumentError, "cannot be changed", "tl.Fog(world).visible.fill()"),
        (
            tl.ArgumentError,
            "cannot be changed",
            "world.find_zones(A, out=tl.Crowd(world).occupied)",
        ),
        (tl.ArgumentError, "above 0, or None", "world.find_path(A, B, step_cost=lambda *_: 0)"),
        (TypeError, "base type", "type('Dungeon', (tl.World,), {})"),
        (tl.ArgumentError, "NUL", "world.add_layer('a\\0b')"),
        (tl.Error, "the cost is -4", "world.set_cost(A, -4)"),
        (tl.StaleError, "unit", "tl.Crowd(world).stop(7)"),
        (tl.FormatError, ".", "tl.World.from_bytes(world.to_bytes()[:-1])"),
        (tl.UnsupportedError, ".", "world.surface.sphere_longitude(A)"),
    ],
)
def test_refusals(world, error, message, call):
    with pytest.raises(error, match=message):
        eval(call)
    assert world.find_path(A, B)


def test_a_view_of_another_surface_is_refused(world):
    view = tl.Projector(tl.Surface(90, 90)).view((80, 80))
    with pytest.raises(tl.ArgumentError, match="another surface"):
        tl.Picture(world).set_view(view)


def objects_of(world):
    view = tl.Projector(world.surface).view(world.cell(0), width=4, height=4)
    classes = (tl.Crowd, tl.Scene, tl.Fog, tl.LightMap, tl.Field, tl.Range, tl.Route, tl.CellSet)
    made = [each(world) for each in (*classes, tl.Picture, tl.Search)]
    return [world, world.surface, tl.Projector(world.surface), view, *made]


def read_everything(answer):
    for name in dir(answer) if type(answer).__module__ == "tilelore" else ():
        getattr(answer, name, None)


# Older NumPy versions only warn about some of these misuses of an array.
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
@pytest.mark.parametrize("shape", [{"levels": 2}, {"pattern": "hex"}, {"shape": "klein"}])
def test_every_method_survives_random_arguments(shape):
    """Most calls are refused, and the rest must merely return."""
    chance = random.Random(1)
    world = tl.World(12, 10, **shape)
    things = objects_of(world)
    cell = [world.cell(number) for number in (0, 17, 55)]
    values = [
        *(
            None,
            True,
            -1,
            0,
            1,
            2,
            2**32 - 1,
            2**64,
            0.5,
            np.nan,
            -np.inf,
            "",
            "none",
            "cost",
            b"x",
        ),
        *((), (0.5, 1.5), (np.nan, 1e300), [[]], [0, 1], {}, [{}], [(cell[1], 2)], cell, *cell),
        *(np.ones(world.array_shape), np.ones(world.array_shape, bool), np.zeros((0, 2), int)),
        *(lambda *given: chance.choice([None, 1, 0, -1, 3.5]), [world], *things),
        *objects_of(tl.World(3, 3))[::3],
    ]
    options = [each for each in vars(tl).values() if hasattr(each, "__optional_keys__")]
    likely = {"cell": cell, "start": cell, "end": cell, "centre": cell, "world": [world]}
    answered = 0
    for thing in things:
        for name in vars(type(thing)):
            method = getattr(thing, name) if name[0] != "_" and name != "save" else None
            if not callable(method):
                continue
            parameters = inspect.signature(method).parameters.values()
            names = [p.name for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]
            keys = [k for o in options if o.__name__ in method.__doc__ for k in o.__annotations__]
            for _ in range(150):
                pools = [likely.get(n, [0, 1]) if chance.random() < 0.6 else values for n in names]
                chosen = chance.sample(keys, min(len(keys), chance.randrange(3)))
                try:
                    answer = method(
                        *map(chance.choice, pools), **{k: chance.choice(values) for k in chosen}
                    )
                except (tl.Error, TypeError, ValueError):
                    continue
                answered += 1
                read_everything(answer)
    assert answered > 5000


def test_answers_outlast_questions_and_their_world(walls):
    world = tl.World.from_arrays(walls)
    path, seen = world.find_path(A, B), world.field_of_view(A, 3)
    before = list(path), list(seen)
    world.find_path(B, (5, 5)), world.field_of_view(B, 9), world.set_layer("walls", True)
    del world
    gc.collect()
    assert (list(path), list(seen)) == before


def test_clean_up_in_any_order():
    for order in itertools.islice(itertools.permutations(range(5)), 0, None, 3):
        world = tl.World(9, 9)
        crowd, fog, scene = tl.Crowd(world), tl.Fog(world), tl.Scene(world)
        crowd.send(crowd.add((0, 0), size=2, explored=fog.explored, unknown="open"), (5, 5))
        scene.walk_to(scene.add((1, 7), blocks=True), (7, 7), occupied=crowd.occupied)
        things = {0: world, 1: crowd, 2: fog, 3: scene, 4: fog.visible}
        del world, crowd, fog, scene
        for index in order:
            del things[index]
            if 1 in things:
                things[1].tick()
            if 3 in things:
                things[3].update(0.1)


def test_a_cycle_through_a_callback_is_collected(world):
    class Game:
        def price(self, a, b, usual):
            return usual

    game = Game()
    game.crowd = tl.Crowd(world)
    game.crowd.add(A, step_cost=game.price, allies=game.crowd.occupied)
    alive = weakref.ref(game)
    del game
    gc.collect()
    assert alive() is None


def test_calls_leak_no_references(world):
    cells, field = tl.CellSet(world, (5, 5)), tl.Field(world)
    mask = cells.mask

    def work():
        assert world.find_path(A, B, occupied=mask, allies=cells, terrain_costs=[1]).cells.size
        assert world.find_field([A], out=field, owners=True).owners().of_cell.size
        world.find_paths([A, B], A), list(world.field_of_view(A, 2)), world.links(A)
        tl.Crowd(world).add(A, occupied=cells), world.surface.info
        with pytest.raises(tl.Error):
            world.find_path(A, B, occupied=cells, size=99)

    def counts():
        gc.collect()
        return [sys.getrefcount(each) for each in (world, cells, field, mask, tl.Path, tl.Crowd)]

    work()
    before, blocks = counts(), sys.getallocatedblocks()
    for _ in range(500):
        work()
    assert counts() == before and sys.getallocatedblocks() < blocks + 400


def test_a_crowd_keeps_a_lent_set_only_once(world):
    crowd, fog = tl.Crowd(world), tl.Fog(world)
    unit = crowd.add(A, explored=fog.explored, unknown="open")
    before = sys.getrefcount(fog)
    for _ in range(50):
        crowd.change(unit, explored=fog.explored, unknown="open")
    assert sys.getrefcount(fog) == before


# ---- Callbacks ----


def searches(world):
    """Each way to run a `step_cost`."""
    crowd = tl.Crowd(world)
    yield lambda **rules: world.find_path(A, B, **rules)
    yield lambda **rules: world.find_paths([A, A], B, workers=2, **rules)
    yield lambda **rules: world.find_field(A, **rules)
    yield lambda **rules: world.find_range(A, 9, **rules)
    yield lambda **rules: world.find_turns(A, B, 3, **rules)
    yield lambda **rules: world.find_waypoints(A, B, **rules)
    yield lambda **rules: world.plan_crowd(A, B, **rules)
    yield lambda **rules: tl.Search(world).find_path(A, B, **rules)
    yield lambda **rules: (crowd.send(crowd.add(A, **rules), B), crowd.tick(), crowd.tick())


@pytest.mark.parametrize("calls_before", [0, 5, 40])
def test_an_exception_comes_out_of_the_call(world, calls_before):
    for search in searches(world):
        calls = itertools.count()

        def price(a, b, usual, calls=calls):
            return usual if next(calls) < calls_before else 1 // 0

        with pytest.raises(ZeroDivisionError):
            search(step_cost=price)
        assert next(calls) == calls_before + 1
    assert world.find_path(A, B)


def test_a_callback_needs_no_hash(world):
    @dataclasses.dataclass
    class Price:
        factor: int

        def __call__(self, a, b, usual):
            return usual * self.factor

    crowd, price = tl.Crowd(world), Price(2)
    crowd.add(A, step_cost=price)
    assert crowd.to_bytes([{"step_cost": price}])
    assert tl.Search(world).find_path(A, (3, 0), step_cost=price).cost == 6


def test_a_callback_may_read_but_not_edit(world):
    field = world.find_field(B)

    def price(a, b, usual):
        assert world.line_of_sight(a, a) and field.value(B) == 0 and not world.blocks(b)
        return usual

    assert world.find_path(A, B, step_cost=price).cost == world.find_path(A, B).cost
    for misdeed in (
        lambda *_: world.set_blocks((1, 1)),
        lambda *_: world.find_path(A, B),
        lambda *_: tl.Fog(world),
        lambda *_: field.values(),
    ):
        with pytest.raises(RuntimeError, match="callback"):
            world.find_field(A, step_cost=misdeed, out=field)

    hexes = tl.World(6, 6, pattern="hex")

    def recurse(a=None, b=None):
        return hexes.find_line((0, 1), (2, 1), choose=recurse)

    with pytest.raises(RecursionError):
        recurse()


def test_an_object_that_dies_in_a_callback_waits_for_the_call(world):
    scenes = [tl.Scene(world)]
    scenes[0].add((3, 3), blocks=True)

    def price(a, b, usual):
        scenes.clear()
        assert world.blocks((3, 3))
        return usual

    assert world.find_path(A, B, step_cost=price)
    assert not world.blocks((3, 3))


# ---- Threads ----


def test_threads_share_a_world(world):
    expected, failures = world.find_path(A, B).cost, []
    field = tl.Field(world)

    def repeat(work):
        try:
            for _ in range(150):
                assert work()
        except BaseException as error:
            failures.append(error)

    works = [
        lambda: (world.find_path_costs([A] * 40, B, workers=2) == expected).all(),
        lambda: world.find_path(A, B, step_cost=lambda a, b, usual: usual).cost == expected,
        lambda: world.find_field(B, out=field).value(A) == expected,
        lambda: [world.set_cost((0, 11), cost) for cost in (2, 1)],
        lambda: [tl.Fog(world), tl.Crowd(world).add(A, size=2), field.values()],
    ]
    threads = [threading.Thread(target=repeat, args=[work]) for work in works]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    sys.setswitchinterval(interval)
    assert failures == []


def test_callbacks_that_wait_for_each_other_do_not_hang():
    worlds, both_inside, outcomes = [tl.World(2, 1), tl.World(2, 1)], threading.Barrier(2), []

    def search(own, other):
        meetings = [both_inside]

        def price(a, b, usual):
            if meetings:
                meetings.pop().wait()
            return usual * other.cost(b)

        try:
            outcomes.append(own.find_path((0, 0), (1, 0), step_cost=price).status)
        except RuntimeError as error:
            outcomes.append(str(error).partition(":")[0])

    threads = [threading.Thread(target=search, args=w, daemon=True) for w in (worlds, worlds[::-1])]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(30)
    assert sorted(outcomes) == ["deadlock", "found"]


def test_a_batch_releases_the_gil(world):
    """With so long a switch interval, the other thread runs only if this one gives way."""
    gate, ran = threading.Lock(), []
    interval = sys.getswitchinterval()
    gate.acquire()
    sys.setswitchinterval(100)
    thread = threading.Thread(target=lambda: (gate.acquire(), ran.append(True)))
    thread.start()
    gate.release()
    for _ in range(2000):
        if not ran:
            world.find_paths([A] * 100, B)
    did_run = bool(ran)
    sys.setswitchinterval(interval)
    thread.join()
    assert did_run
