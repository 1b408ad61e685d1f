## What tiles mean, and how a world follows its layers.
extends "res://case.gd"

const ROOM := Rect2i(-3, -3, 7, 7)
const HERE := Vector2i(1, -1)


func script_from(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = "extends TileMapLayer\n" + source
	script.reload()
	return script


func test_fences_match_physics_in_each_flip_and_shape() -> void:
	for shape in 4:
		var tiles := make_tiles(Vector2i(64, 48))
		tiles.tile_shape = shape as TileSet.TileShape
		add_polygon(tile(tiles, SPARE), box(Rect2(11, -19, 3, 23)))
		var layer := make_layer(tiles, ROOM)
		var world := TileloreWorld.from_tile_map(layer)
		var barred := 0
		for flips in 8:
			layer.set_cell(HERE, 0, SPARE, flips * TileSetAtlasSource.TRANSFORM_FLIP_H)
			for frame in 2:
				await get_tree().physics_frame
			same(world.blocks(HERE), 0)
			for next in layer.get_surrounding_cells(HERE):
				var ray := PhysicsRayQueryParameters2D.create(
					layer.map_to_local(HERE), layer.map_to_local(next)
				)
				var is_hit := not get_world_2d().direct_space_state.intersect_ray(ray).is_empty()
				barred += int(is_hit)
				same(world.check_step(HERE, next) == INF, is_hit, str([shape, flips, next]))
				same(world.check_step(next, HERE) == INF, is_hit)
		check(barred >= 4, "some edges are barred")
		layer.free()


func test_a_big_tile_blocks_the_cells_that_it_covers() -> void:
	var tiles := make_tiles()
	add_polygon(tile(tiles, SPARE), box(Rect2(-16, -16, 96, 64)))
	var ground := make_layer(tiles, ROOM)
	var houses := make_layer(tiles)
	var world := TileloreWorld.from_tile_map([houses, ground])
	houses.set_cell(Vector2i.ZERO, 0, SPARE, TileSetAtlasSource.TRANSFORM_FLIP_H)
	houses.update_internals()
	same(cells_of(ROOM).filter(world.blocks), cells_of(Rect2i(-2, 0, 3, 2)))
	houses.clear()
	houses.update_internals()
	same(cells_of(ROOM).filter(world.blocks), [])


func test_custom_data_and_alternative_tiles() -> void:
	var tiles := make_tiles()
	for data_name: String in ["solid", "opaque"]:
		add_data(tiles, data_name, TYPE_BOOL)
	for data_name: String in ["terrain", "height"]:
		add_data(tiles, data_name, TYPE_INT)
	var other := (tiles.get_source(0) as TileSetAtlasSource).create_alternative_tile(FLOOR)
	tile(tiles, FLOOR, other).set_custom_data("solid", true)
	for entry: Array in [["opaque", true], ["terrain", 7], ["height", -4]]:
		tile(tiles, SPARE).set_custom_data(entry[0], entry[1])
	var layer := make_layer(tiles, ROOM)
	layer.set_cell(Vector2i.ZERO, 0, FLOOR, other | TileSetAtlasSource.TRANSFORM_FLIP_V)
	layer.set_cell(HERE, 0, SPARE)
	var world := TileloreWorld.from_tile_map(layer, {"elevation_data": "Height"})
	same(world.blocks(Vector2i.ZERO), Tilelore.BLOCKS_MOVE)
	same([world.blocks(HERE), world.terrain(HERE), world.elevation(HERE)], [2, 7, -4])
	same(TileloreWorld.from_tile_map(layer, {"solid_data": ""}).blocks(Vector2i.ZERO), 0)
	same(TileloreWorld.from_tile_map(layer, {"cost_data": "price"}), null)
	reported('no TileSet has the custom data "price"')
	tile(tiles, SPARE).set_custom_data("terrain", 300)
	same(TileloreWorld.from_tile_map(layer), null)
	reported("the tile at (1, -1) has the terrain 300")


func test_custom_data_of_text_is_no_number() -> void:
	var tiles := make_tiles()
	add_data(tiles, "walkable", TYPE_STRING)
	var layer := make_layer(tiles, ROOM)
	same(TileloreWorld.from_tile_map(layer).blocks(HERE), 0)
	same(TileloreWorld.from_tile_map(layer, {"terrain_data": "walkable"}), null)
	reported("as a bool or a number")


func test_occluders_and_collision_masks() -> void:
	var tiles := make_tiles()
	tiles.add_occlusion_layer()
	tiles.add_physics_layer()
	tiles.set_physics_layer_collision_layer(1, 4)
	var occluder := OccluderPolygon2D.new()
	occluder.polygon = box(Rect2(-16, -16, 32, 32))
	tile(tiles, SPARE).add_occluder_polygon(0)
	tile(tiles, SPARE).set_occluder_polygon(0, 0, occluder)
	add_polygon(tile(tiles, MUD), occluder.polygon, 1)
	var layer := make_layer(tiles, ROOM)
	var row := [WALL, MUD, SPARE]
	for kind: Vector2i in row:
		layer.set_cell(kind, 0, kind)
	same(row.map(TileloreWorld.from_tile_map(layer).blocks), [1, 1, 2])
	var world := TileloreWorld.from_tile_map(layer, {"collision_mask": 4})
	same(row.map(world.blocks), [0, 1, 2])
	layer.collision_enabled = false
	same(row.map(world.blocks), [0, 0, 2])


func test_layers_add_up_and_a_bridge_crosses_water() -> void:
	var tiles := make_tiles()
	add_data(tiles, "walkable", TYPE_BOOL)
	tile(tiles, MUD).set_custom_data("walkable", true)
	var water := make_layer(tiles, ROOM)
	var bridges := make_layer(tiles)
	bridges.set_cell(HERE, 0, MUD)
	var walls := make_layer(make_tiles())
	var world := TileloreWorld.from_tile_map([water, bridges, walls])
	same([world.blocks(Vector2i.ZERO), world.blocks(HERE), world.cost(HERE)], [1, 0, 3.0])
	walls.set_cell(HERE, 0, WALL)
	world.sync(HERE)
	same(world.blocks(HERE), 3)
	walls.free()
	same(world.blocks(HERE), 0)
	bridges.enabled = false
	same([world.blocks(HERE), world.cost(HERE)], [1, 1.0])
	same(TileloreWorld.from_tile_map([water, make_layer(make_tiles(Vector2i(8, 8)))]), null)
	reported("differ")


func test_a_layer_of_walls_alone() -> void:
	var layer := make_layer(make_tiles())
	layer.set_cell(HERE, 0, WALL)
	TileloreWorld.from_tile_map(layer, {"region": ROOM})
	reported("empty_blocks")
	var world := TileloreWorld.from_tile_map(layer, {"region": ROOM, "empty_blocks": false})
	layer.set_cell(Vector2i(50, 50), 0, FLOOR)
	layer.update_internals()
	same([cells_of(ROOM).filter(world.blocks), world.cell_count()], [[HERE], 49])


func test_every_kind_of_layer_is_followed_by_the_next_frame() -> void:
	var layers: Array[TileMapLayer] = []
	for i in 5:
		layers.append(make_layer(make_tiles(), ROOM))
	layers[1].set_script(script_from("var health := 5"))
	layers[2].set_script(script_from("func _update_cells(_cells, _cleanup): pass"))
	remove_child(layers[3])
	layers[4].hide()
	var worlds := layers.map(TileloreWorld.from_tile_map)
	layers.append(layers[1].duplicate())
	add_child(layers[-1])
	worlds.append(TileloreWorld.from_tile_map(layers[-1]))
	var frozen := TileloreWorld.from_tile_map(layers[0], {"follows": false})
	for kind: Vector2i in [WALL, MUD, WALL]:
		for layer in layers:
			layer.set_cell(HERE, 0, kind)
		await get_tree().process_frame
		for world: TileloreWorld in worlds:
			same([world.blocks(HERE), world.cost(HERE)], [3, 1.0] if kind == WALL else [0, 3.0])
	same([frozen.blocks(HERE), layers[1].get("health")], [0, 5])
	frozen.sync()
	same(frozen.blocks(HERE), 3)
	for layer in layers:
		layer.free()
	same(worlds[0].blocks(HERE), 3, "a world outlives its layer")


func test_more_changes_than_the_log_holds() -> void:
	var rect := Rect2i(0, 0, 80, 80)
	var layer := make_layer(make_tiles(), rect)
	var world := TileloreWorld.from_tile_map(layer)
	for cell in cells_of(rect):
		layer.set_cell(cell, 0, MUD)
	layer.update_internals()
	same(world.count_in_layer(Tilelore.LAYER_COST), 6400)


func test_a_changed_tile_set_is_read_and_own_edits_stay() -> void:
	var layer := make_layer(make_tiles(), ROOM)
	var world := TileloreWorld.from_tile_map(layer)
	world.set_blocks(HERE, Tilelore.BLOCKS_MOVE)
	world.set_link(HERE, Vector2i.ZERO, 2)
	tile(layer.tile_set, FLOOR).set_custom_data("Cost", 0.5)
	layer.set_cell(Vector2i(-9, 0), 0, FLOOR)
	layer.update_internals()
	same([world.cost(HERE), world.blocks(HERE), world.blocks(Vector2i(-9, 0))], [0.5, 1, 0])
	same(world.links(HERE), [{"to": Vector2i.ZERO, "length": 2.0}])


func test_a_world_grows_once_nothing_depends_on_its_size() -> void:
	var layer := make_layer(make_tiles())
	var world := TileloreWorld.from_tile_map(layer)
	var fog := world.create_fog()
	layer.set_cell(HERE, 0, FLOOR)
	layer.update_internals()
	same([world.has_cell(HERE), fog.is_visible(HERE)], [false, false])
	reported("cannot grow")
	fog = null
	same(world.blocks(HERE), 0)


func test_what_is_no_layer_is_refused() -> void:
	var freed := TileMapLayer.new()
	var wrong := [null, 3, self, [[]], [freed]]
	freed.free()
	for layers: Variant in wrong:
		same(TileloreWorld.from_tile_map(layers), null)
		reported("must be a TileMapLayer")
	same(TileloreWorld.from_tile_map(make_layer(null)), null)
	reported("no TileSet")
