## A followed layer in the life of a scene: saved, loaded, moved, retiled and asked from threads.
extends "res://case.gd"

const ROOM := Rect2i(-3, -3, 7, 7)
const HERE := Vector2i(1, -1)
const OUTSIDE := Vector2i(4, 0)


func make_level() -> Node2D:
	var level := Node2D.new()
	add_child(level)
	var layer := make_layer(make_tiles(), ROOM)
	layer.name = "Ground"
	layer.reparent(level)
	layer.owner = level
	return level


func packed(node: Node) -> PackedScene:
	var scene := PackedScene.new()
	same(scene.pack(node), OK)
	return scene


func saved(resource: Resource, path: String) -> String:
	same(ResourceSaver.save(resource, path), OK)
	return FileAccess.get_file_as_bytes(path).hex_encode()


func on_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


func test_a_saved_scene_has_no_trace_of_the_add_on() -> void:
	var level := make_level()
	var before := saved(packed(level), "res://level.tscn")
	var world := TileloreWorld.from_tile_map(level.get_node("Ground"))
	same(saved(packed(level), "res://level.tscn"), before)
	var copy := level.duplicate()
	copy.get_node("Ground").owner = copy
	var game := Resource.new()
	game.set_meta("levels", {"cave": [packed(level)]})
	for found: String in [
		saved(packed(level), "res://level.scn"),
		saved(packed(copy), "res://copy.tscn"),
		saved(game, "res://game.tres"),
	]:
		check("TileMapLayer".to_ascii_buffer().hex_encode() in found)
		check("Tilelore".to_ascii_buffer().hex_encode() not in found)
	copy.free()
	level.get_node("Ground").set_cell(HERE, 0, WALL)
	await get_tree().process_frame
	same(world.blocks(HERE), 3)


func test_a_saved_scene_is_played_and_reloaded() -> void:
	var level := make_level()
	var worlds := [TileloreWorld.from_tile_map(level.get_node("Ground"))]
	saved(packed(level), "res://played.tscn")
	get_tree().change_scene_to_file("res://played.tscn")
	for x in 3:
		await get_tree().scene_changed
		var layer: TileMapLayer = get_tree().current_scene.get_node("Ground")
		worlds.append(TileloreWorld.from_tile_map(layer))
		layer.set_cell(Vector2i(x, 0), 0, WALL)
		await get_tree().process_frame
		get_tree().reload_current_scene()
	await get_tree().scene_changed
	get_tree().unload_current_scene()
	for x in 3:
		same(cells_of(ROOM).filter(worlds[x + 1].blocks), [Vector2i(x, 0)])


func test_a_crowd_and_a_fog_see_a_wall_that_is_painted_and_erased() -> void:
	var layer := make_layer(make_tiles(), ROOM)
	var world := TileloreWorld.from_tile_map(layer)
	var fog := world.create_fog()
	var crowd := world.create_crowd({"ticks_per_second": 4})
	var unit := crowd.add(Vector2i(-3, 0), {"speed": 2})
	var goal := Vector2i(3, 0)
	fog.set_viewer(0, Vector2i(-3, 0), 9)
	for kind: Vector2i in [WALL, FLOOR]:
		crowd.send(unit, goal)
		crowd.tick()
		for y in range(-3, 4):
			layer.set_cell(Vector2i(0, y), 0, kind)
		layer.update_internals()
		for tick in 60:
			crowd.tick()
		fog.update()
		same([crowd.unit(unit).cell == goal, fog.is_visible(goal)], [kind == FLOOR, kind == FLOOR])


func test_a_layer_with_a_script_builds_its_own_world_and_is_saved() -> void:
	var source := """extends TileMapLayer
@export var health := 5
@onready var world := TileloreWorld.from_tile_map(self)
"""
	FileAccess.open("res://ground.gd", FileAccess.WRITE).store_string(source)
	var layer := make_layer(make_tiles(), ROOM)
	layer.set_script(load("res://ground.gd"))
	layer.set("health", 7)
	for generation in 2:
		saved(packed(layer), "res://ground.tscn")
		layer = ResourceLoader.load("res://ground.tscn", "", 0).instantiate()
		same([layer.get_class(), layer.get("health")], ["TileMapLayer", 7])
		add_child(layer)
		layer.set_cell(Vector2i(generation, 0), 0, WALL)
		await get_tree().process_frame
		same(cells_of(ROOM).filter(layer.get("world").blocks).size(), generation + 1)


func test_a_layer_brings_its_changes_into_the_tree() -> void:
	var layer := make_layer(make_tiles(), ROOM)
	remove_child(layer)
	var world := TileloreWorld.from_tile_map(layer)
	layer.set_cell(HERE, 0, WALL)
	await get_tree().process_frame
	add_child(layer)
	same(world.blocks(HERE), 3)


func test_tiles_may_change_size_but_not_shape() -> void:
	var layer := make_layer(make_tiles(), ROOM)
	layer.set_cell(HERE, 0, WALL)
	var world := TileloreWorld.from_tile_map(layer)
	layer.tile_set = make_tiles(Vector2i(64, 48))
	same(cells_of(ROOM).filter(world.blocks), [HERE])
	same(cells_of(ROOM).map(world.map_to_local), cells_of(ROOM).map(layer.map_to_local))
	layer.tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	world.cell_count()
	reported("needs a new world")


func test_a_world_that_only_threads_ask_is_current() -> void:
	var layer := make_layer(make_tiles(), ROOM)
	var world := TileloreWorld.from_tile_map(layer)
	for cell: Vector2i in [HERE, OUTSIDE]:
		layer.set_cell(cell, 0, MUD)
		await get_tree().process_frame
		same(on_thread(world.cost.bind(cell)), 3.0)
	same(on_thread(world.sync), Tilelore.ERROR_ARGUMENT)
	reported("only the main thread")
	same(on_thread(func(): return TileloreWorld.from_tile_map(layer)), null)
	reported("only the main thread")
	remove_child(layer)
	same(on_thread(func(): return TileloreWorld.from_tile_map(layer).cost(HERE)), 3.0)
	layer.free()


func test_threads_ask_and_free_worlds_while_tiles_change() -> void:
	var layer := make_layer(make_tiles(), ROOM)
	var world := TileloreWorld.from_tile_map(layer)
	var tasks := []
	for x in 30:
		var doomed := [TileloreWorld.from_tile_map(layer)]
		var work := func() -> void:
			for i in 50:
				world.find_path(ROOM.position, HERE)
			doomed.clear()
		tasks.append(WorkerThreadPool.add_task(work))
		layer.set_cell(OUTSIDE + Vector2i(x, 0), 0, FLOOR)
		await get_tree().process_frame
	tasks.map(WorkerThreadPool.wait_for_task_completion)
	same(world.find_path(OUTSIDE, OUTSIDE + Vector2i(29, 0)).size(), 30)


func test_a_tile_off_the_map_is_explained() -> void:
	var layer := make_layer(make_tiles(), ROOM)
	var world := TileloreWorld.from_tile_map(layer)
	var fixed := TileloreWorld.from_tile_map(layer, {"region": ROOM})
	layer.set_cell(OUTSIDE, 0, FLOOR)
	world.find_path(HERE, OUTSIDE)
	reported("call sync() first")
	fixed.find_path(HERE, OUTSIDE)
	reported('outside the "region"')
	var reach := world.find_range(HERE, 1)
	world.sync()
	reported("while it has a TileloreRange")
	world.find_path(HERE, OUTSIDE)
	reported("could not grow")
	reach = null
	same([world.find_path(HERE, OUTSIDE).size(), reach], [4, null])
	same(world.set_origin(5, 5), Tilelore.ERROR_UNSUPPORTED)
	reported("keeps their coordinates")


func test_a_new_tile_drops_a_static_index() -> void:
	var layer := make_layer(make_tiles(), Rect2i(0, 0, 70, 3))
	var world := TileloreWorld.from_tile_map(layer)
	for y in 3:
		world.prepare_index({"table_bytes": 64 * world.cell_count()})
		check(world.index_bytes() > 0)
		layer.set_cell(Vector2i(30, y), 0, WALL)
		await get_tree().process_frame
		same(world.index_bytes(), 0)
		same(world.find_path(Vector2i.ZERO, Vector2i(69, 0)).size(), 70 if y < 2 else 0)


func test_an_index_and_own_edits_outlast_painting_and_growth() -> void:
	var rect := Rect2i(0, 0, 70, 70)
	var layer := make_layer(make_tiles(), rect)
	var world := TileloreWorld.from_tile_map(layer)
	var plain := TileloreWorld.from_tile_map(layer)
	var rules := {"terrain_costs": [1, 2], "opens": [{"kind": 1, "cost": 2}]}
	for each: TileloreWorld in [world, plain]:
		each.set_door(Vector2i(0, 1), Tilelore.WHOLE_CELL, 1)
		each.set_edge_cost(Vector2i(1, 0), Vector2i(2, 0), 0.5)
	world.prepare_index(rules)
	world.prepare_index({"size": 2})
	world.drop_index({"size": 2})
	world.set_cache_limits({"max_movers": 1})
	for turn in 4:
		for i in 300:
			layer.set_cell(random_cell(rect.grow(-4)), 0, [WALL, MUD, FLOOR][i % 3])
		layer.set_cell(Vector2i(-(turn >> 1), 0), 0, FLOOR)
		await get_tree().process_frame
		check(world.index_bytes(rules) > 0 and world.index_bytes({"size": 2}) == 0)
		for i in 20:
			var trip := [random_cell(rect), random_cell(rect), rules]
			same(
				world.callv("find_path_details", trip).cost,
				plain.callv("find_path_details", trip).cost
			)
	same(world.check_step(Vector2i(-1, 0), Vector2i(0, 0)), 1.0)
	same(world.check_step(Vector2i(0, 0), Vector2i(0, 1), rules), 3.0)
	same(world.check_step(Vector2i(1, 0), Vector2i(2, 0)), 0.5)
