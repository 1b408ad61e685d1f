"""A game's state can be pickled, copied and compared."""

import copy
import pickle

import pytest

import tilelore as tl

A, B = (0, 0), (19, 0)
CLONERS = [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]


def test_a_world_is_copied_whole(world):
    for clone in *(each(world) for each in CLONERS), copy.copy(world), world.copy():
        assert clone is not world and clone.to_bytes() == world.to_bytes()


@pytest.mark.parametrize("clone", CLONERS)
def test_a_game_goes_on_from_its_copy(world, clone):
    fog, lights, crowd, scene = tl.Fog(world), tl.LightMap(world), tl.Crowd(world), tl.Scene(world)
    scene.add((3, 3), blocks=True)
    fog.set_viewer(0, A), fog.update()
    lights.set_light(0, A, 4), lights.update()
    crowd.send(crowd.add(A), B), crowd.tick()
    answers = [
        world.find_path(A, B),
        world.find_path(A, (8, 0)),
        world.find_path(A, (8, 0), nearest=True),
        world.field_of_view(A, 4),
        tl.CellSet(world, [A, B]),
    ]
    game = world, fog, lights, crowd, scene, answers
    world2, fog2, lights2, crowd2, scene2, answers2 = clone(game)
    assert all(each.world is world2 for each in (fog2, lights2, crowd2, scene2, *answers2))
    assert answers2 == answers and list(map(repr, answers2)) == list(map(repr, answers))
    assert fog2.explored == fog.explored and (lights2.colours() == lights.colours()).all()
    assert world2.blocks((3, 3)) and scene2.hash() == scene.hash()
    for _ in range(30):
        crowd.tick(), crowd2.tick()
    assert crowd2.hash() == crowd.hash()


@pytest.mark.parametrize("clone", CLONERS)
def test_answers_on_a_globe(clone):
    globe = tl.World(shape="sphere", radius=4, pattern="hex")
    answers = [globe.find_path(0, 50), globe.field_of_view(0, 2), tl.CellSet(globe, 7)]
    assert clone(answers) == answers


def test_equality_is_by_value(world):
    path = world.find_path(A, (3, 0))
    assert len({path, world.find_path(A, (3, 0)), world.find_path(A, (4, 0))}) == 2
    assert path != world.find_path(A, (3, 0), straight=2, diagonal=3) and path != list(path)
    assert tl.CellSet(world, path) == tl.CellSet(world, path[::-1]) != tl.CellSet(world, A)
