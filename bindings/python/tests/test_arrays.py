"""Cells are (x, y), and arrays are [y, x], going in and coming out."""

import numpy as np
import pytest

import tilelore as tl


def test_a_cell_is_x_y_and_an_array_is_y_x(world, walls):
    assert (world.width, world.height, world.array_shape) == (20, 12, (12, 20))
    assert world.blocks((8, 3)) == tl.BLOCKS_BOTH and world.blocks((3, 8)) == 0
    assert np.array_equal(world.get_layer("blocks_sight"), walls)
    assert world.number((3, 2)) == 43 and world.cell(43) == (3, 2)
    assert world.find_field((3, 1)).values()[1, 3] == 0
    assert tuple(world.find_field((3, 1)).flow()[1, 4]) == (3, 1)


@pytest.mark.parametrize(
    "make",
    [
        lambda world: world.find_path((1, 2), (15, 3)),
        lambda world: world.field_of_view((6, 4), 5),
        lambda world: world.find_range((6, 4), 3),
        lambda world: world.find_area((6, 4), 3),
        lambda world: tl.CellSet(world, [(4, 1), (19, 11)]),
    ],
)
def test_every_form_of_a_list_of_cells_agrees(world, make):
    answer = make(world)
    cells = list(answer)
    assert len(answer) == len(cells) > 1
    assert answer.cells.tolist() == np.asarray(answer).tolist() == [list(each) for each in cells]
    assert answer.numbers.tolist() == [y * 20 + x for x, y in cells]
    grid = np.arange(240).reshape(12, 20)
    assert grid[answer.where].tolist() == answer.numbers.tolist()
    for y, x in np.ndindex(12, 20):
        assert answer.mask[y, x] == ((x, y) in answer) == ((x, y) in cells)
    assert (-1, 0) not in answer
    for form in answer, cells, set(cells), iter(cells), answer.cells, answer.mask:
        assert set(tl.CellSet(world, form)) == set(cells)
    assert set(tl.CellSet(world, np.asfortranarray(answer.mask))) == set(cells)
    assert set(tl.CellSet(world.copy(), answer)) == set(cells)


def test_a_path_is_a_sequence(world):
    path = world.find_path((0, 0), (3, 0))
    assert (path[0], path[-1], path[1:3]) == ((0, 0), (3, 0), [(1, 0), (2, 0)])
    assert list(reversed(path))[0] == (3, 0)
    for index in 4, -5:
        with pytest.raises(IndexError):
            path[index]
    none = world.find_path((0, 0), (8, 0))
    assert not none and none.cost == np.inf and none.cells.shape == (0, 2)


def test_one_cell_in_any_form(world):
    for cell in (3, 4), [3, 4], (3, 4, 0), np.array([3, 4], np.uint8), (np.int64(3), 4):
        assert world.number(cell) == 83
        assert list(tl.CellSet(world, cell)) == [(3, 4)]


def test_levels():
    walls = np.zeros((2, 3, 4), bool)
    walls[1, 2, 3] = True
    world = tl.World.from_arrays(walls)
    assert world.blocks((3, 2, 1)) and not world.blocks((3, 2))
    world.set_link((0, 0, 0), (0, 0, 1))
    path = world.find_path((1, 0), (1, 0, 1))
    assert path.cells.tolist() == [[1, 0, 0], [0, 0, 0], [0, 0, 1], [1, 0, 1]]
    assert path.mask[path.where].all() and path.mask.shape == (2, 3, 4)
    assert list(tl.CellSet(world, np.array([[1, 2]]))) == [(1, 2, 0)]
    assert np.array_equal(world.get_layer("blocks_move"), walls)


def test_the_cells_of_a_globe_are_numbers():
    globe = tl.World(shape="sphere", radius=3, pattern="hex")
    path = globe.find_path(0, 50)
    assert (path[0], path[-1]) == (0, 50) and path.cells.ndim == 1
    assert globe.find_field([0, 5]).values().shape == (globe.cell_count,)
    globe.set_layer("walls", path.mask)
    assert globe.blocks(50)
    with pytest.raises(TypeError, match="not flat"):
        globe.blocks((1, 2))


def test_coordinates_wrap_only_where_the_world_does():
    ring = tl.World(5, 4, shape="cylinder")
    assert ring.number((-1, 0)) == 4
    with pytest.raises(tl.OffMapError):
        ring.number((0, -1))


@pytest.mark.parametrize("dtype", "u1 i1 u2 >i2 u4 i4 i8 u8 f2 f4 f8".split())
def test_layers_of_any_type_and_strides(world, dtype):
    values = (np.arange(240).reshape(12, 20) % 100 + 1).astype(dtype)
    spaced = np.repeat(values, 2, axis=1)[:, ::2]
    for form in values, np.asfortranarray(values), values[::-1, ::-1], spaced, values.tolist():
        world.set_layer("elevation", form)
        assert np.array_equal(world.get_layer("elevation", dtype), form)
    world.set_layer("cost", np.broadcast_to(values[0], (12, 20)))
    assert world.cost((4, 7)) == 5


def test_named_layers_and_refusals(world, walls):
    world.add_layer("owner")
    world.set_layer("owner", 7)
    assert world.value("owner", (1, 1)) == 7 and world.get_layer("owner", bool).all()
    with pytest.raises(tl.ArgumentError, match="transpose"):
        world.set_layer("walls", walls.T)
    with pytest.raises(tl.ArgumentError, match="no layer named"):
        world.get_layer("town")
    with pytest.raises(tl.Error):
        world.set_layer("cost", 0)
    assert world.cost((1, 1)) == 1


def test_sets(world):
    cells = same = tl.CellSet(world, [(0, 0), (1, 0)])
    assert list(cells & [(1, 0), (2, 0)]) == [(1, 0)] and list(cells - (1, 0)) == [(0, 0)]
    cells |= (5, 5)
    assert cells is same and len(cells | (6, 6)) == 4
    restored = tl.CellSet(world)
    restored.load_words(cells.words())
    assert list(restored) == list(cells)


def test_arrays_of_an_answer_share_its_memory_and_keep_it(world):
    owners = world.find_field([(0, 0), (19, 0)], owners=True).owners()
    of_cell = owners.of_cell
    assert np.shares_memory(of_cell, owners.of_cell) and not of_cell.flags.writeable
    del owners
    assert (of_cell[0, 1], of_cell[0, 18], of_cell[0, 8]) == (0, 1, -1)


def test_numpy_scalars_and_rows_serve_as_arguments(world, walls):
    world.set_blocks(np.array([1, 1], np.uint8), walls[0, 8])
    assert world.blocks((np.int64(1), np.uint8(1))) == tl.BLOCKS_BOTH
    assert world.line_of_sight_3d(np.array([2, 2]), np.array([5, 5]))
    with pytest.raises(TypeError, match="True, False"):
        world.set_blocks((1, 1), np.float32(1))


@pytest.mark.parametrize("dtype", ["u1", "u8", ">u2"])
def test_a_layer_is_not_wrapped_into_a_small_dtype(world, dtype):
    world.set_elevation((0, 0), -3)
    with pytest.raises(tl.LimitError, match="dtype"):
        world.get_layer("elevation", dtype)


@pytest.mark.parametrize("elevation", [2049, 100000])
def test_whole_numbers_are_not_rounded_into_a_small_float(world, elevation):
    world.set_elevation((0, 0), elevation)
    with pytest.raises(tl.LimitError, match="dtype"):
        world.get_layer("elevation", "f2")
