## Paths, with Godot's AStarGrid2D as the oracle.
extends "res://case.gd"

const REGION := Rect2i(-9, -5, 30, 22)
const MODES := {
	AStarGrid2D.DIAGONAL_MODE_NEVER: Tilelore.DIAGONALS_NONE,
	AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES: Tilelore.DIAGONALS_STRICT,
	AStarGrid2D.DIAGONAL_MODE_AT_LEAST_ONE_WALKABLE: Tilelore.DIAGONALS_ONE,
	AStarGrid2D.DIAGONAL_MODE_ALWAYS: Tilelore.DIAGONALS_ALWAYS,
}


func test_costs_match_in_each_diagonal_mode_as_tiles_change() -> void:
	for mode: AStarGrid2D.DiagonalMode in MODES:
		var layer := make_layer(make_tiles(), REGION)
		var world := TileloreWorld.from_tile_map(layer)
		var grid := AStarGrid2D.new()
		grid.region = REGION
		grid.diagonal_mode = mode
		grid.update()
		for turn in 20:
			for edit in 25:
				var cell := random_cell(REGION)
				var kinds := [FLOOR, WALL, WALL] if turn < 8 else [FLOOR, WALL, WALL, MUD]
				var kind: Vector2i = kinds[random.randi() % kinds.size()]
				layer.set_cell(cell, 0, kind)
				grid.set_point_solid(cell, kind == WALL)
				grid.set_point_weight_scale(cell, 3.0 if kind == MUD else 1.0)
			layer.update_internals()
			for trip in 10:
				compare(world, grid, random_cell(REGION), random_cell(REGION))


func compare(world: TileloreWorld, grid: AStarGrid2D, from: Vector2i, to: Vector2i) -> void:
	if grid.is_point_solid(from):
		return
	var ours := world.find_path(from, to, {diagonals = MODES[grid.diagonal_mode]})
	var theirs := grid.get_id_path(from, to)
	same(ours.is_empty(), theirs.is_empty())
	check(absf(cost_of(grid, ours) - cost_of(grid, theirs)) < 0.001, "the cost")
	check(not ours.any(grid.is_point_solid), "no wall")


func cost_of(grid: AStarGrid2D, path: Array[Vector2i]) -> float:
	var cost := 0.0
	for i in range(1, path.size()):
		cost += path[i].distance_to(path[i - 1]) * grid.get_point_weight_scale(path[i])
	return cost


func test_a_region_has_the_pixels_of_a_centred_grid() -> void:
	var grid := AStarGrid2D.new()
	grid.region = REGION
	grid.cell_size = Vector2(16, 12)
	grid.offset = grid.cell_size / 2
	grid.update()
	var world := TileloreWorld.from_region(REGION, grid.cell_size)
	for cell in cells_of(REGION.grow(1)):
		same(world.has_cell(cell), grid.is_in_boundsv(cell))
		if world.has_cell(cell):
			same(world.map_to_local(cell), grid.get_point_position(cell))
