## Every tile shape, layout and offset axis, with TileMapLayer as the oracle.
extends "res://case.gd"


func test_every_layout() -> void:
	for shape in 4:
		for layout in 6:
			for axis in 2:
				var tiles := make_tiles(Vector2i(48, 30))
				tiles.tile_shape = shape as TileSet.TileShape
				tiles.tile_layout = layout as TileSet.TileLayout
				tiles.tile_offset_axis = axis as TileSet.TileOffsetAxis
				for corner: Vector2i in [Vector2i(-3, -4), Vector2i(-4, -1), Vector2i(101, -57)]:
					check_layout(tiles, Rect2i(corner, Vector2i(7, 6)), str([shape, layout, axis]))


func check_layout(tiles: TileSet, rect: Rect2i, what: String) -> void:
	var layer := make_layer(tiles)
	for cell in cells_of(rect):
		layer.set_cell(cell, 0, [FLOOR, FLOOR, FLOOR, MUD, WALL][random.randi() % 5])
	var world := TileloreWorld.from_tile_map(layer)
	check_geometry(world, layer, rect, what)
	check_paths(world, layer, rect, what)
	var far := rect.position - Vector2i(3, 2)
	layer.set_cell(far, 0, FLOOR)
	layer.update_internals()
	check_geometry(world, layer, rect.expand(far), what + " grown")
	check_paths(world, layer, rect, what + " grown")
	layer.free()


func check_geometry(world: TileloreWorld, layer: TileMapLayer, rect: Rect2i, what: String) -> void:
	for cell in cells_of(rect):
		same(world.map_to_local(cell), layer.map_to_local(cell), what)
		same(world.cell_of_index(world.cell_index(cell)), cell, what)
		var expected := layer.get_surrounding_cells(cell).filter(world.has_cell)
		same(sorted(world.neighbours(cell)), sorted(expected), what)
		var pixel := layer.map_to_local(cell) + Vector2(random.randfn(0, 14), random.randfn(0, 9))
		var under := layer.local_to_map(pixel)
		same(world.local_to_map(pixel), under if world.has_cell(under) else Vector2i.MIN, what)
	for cell in cells_of(rect.grow(3)):
		var is_open := layer.get_cell_atlas_coords(cell) in [FLOOR, MUD]
		same(world.blocks(cell) & Tilelore.BLOCKS_MOVE == 0, is_open, what)


func check_paths(world: TileloreWorld, layer: TileMapLayer, rect: Rect2i, what: String) -> void:
	var open := cells_of(rect).filter(func(cell): return layer.get_cell_atlas_coords(cell) != WALL)
	var costs := {open[0]: 0.0}
	var queue := [open[0]]
	while queue:
		var cell: Vector2i = queue.pop_front()
		for next in layer.get_surrounding_cells(cell):
			var cost: float = costs[cell] + (3 if layer.get_cell_atlas_coords(next) == MUD else 1)
			if next in open and cost < costs.get(next, INF):
				costs[next] = cost
				queue.append(next)
	for goal: Vector2i in open:
		var rules := {"diagonals": Tilelore.DIAGONALS_NONE}
		var path := world.find_path_details(open[0], goal, rules)
		same(path.cost, costs.get(goal, INF), what)
		var points := PackedVector2Array(path.cells.map(layer.map_to_local))
		same(world.find_point_path(open[0], goal, rules), points, what)
		if points:
			var start := points[0] + Vector2(2, -1)
			var waypoints := world.find_waypoints_between(start, points[-1], rules)
			check(waypoints[0].distance_to(start) < 0.1, what)
			check(waypoints[-1].distance_to(points[-1]) < 0.1, what)


func test_coordinates_past_16_bits() -> void:
	var rect := Rect2i(32765, -70000, 6, 2)
	var layer := make_layer(make_tiles(), rect)
	var world := TileloreWorld.from_tile_map(layer)
	same(world.find_path(rect.position, rect.end - Vector2i.ONE).size(), 6)
	layer.set_cell(Vector2i.ZERO, 0, FLOOR)
	same(TileloreWorld.from_tile_map(layer), null)
	reported("region")
