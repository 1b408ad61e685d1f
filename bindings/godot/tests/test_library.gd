## The parts of the library that have code of their own in the add-on.
extends "res://case.gd"

const A := Vector2i(1, 1)
const B := Vector2i(9, 7)


func write(path: String, bytes: PackedByteArray) -> String:
	FileAccess.open("res://" + path, FileAccess.WRITE).store_buffer(bytes)
	return "res://" + path


func test_a_globe_faces_outward() -> void:
	var globe := TileloreWorld.load_map("sphere:radius=4,pattern=hex")
	var colors := PackedColorArray()
	colors.resize(globe.cell_count())
	colors[5] = Color.RED
	var mesh := globe.to_array_mesh(colors)
	var arrays := mesh.surface_get_arrays(0)
	var faces := mesh.get_faces()
	same(faces.size() / 3, 4 * globe.cell_count() - 12)
	for i in range(0, faces.size(), 3):
		check(Plane(faces[i], faces[i + 1], faces[i + 2]).normal.dot(faces[i].normalized()) > 0.9)
	for i in arrays[Mesh.ARRAY_VERTEX].size():
		var cell := globe.cell_of_index(int(arrays[Mesh.ARRAY_TEX_UV][i].x))
		check(arrays[Mesh.ARRAY_NORMAL][i].dot(globe.position(cell).normalized()) > 0.99)
		same(arrays[Mesh.ARRAY_COLOR][i] == Color.RED, cell.x == 5)
		same(globe.cell_near(globe.position(cell)), cell)


func test_a_search_in_slices_ignores_other_questions() -> void:
	var world := open_world()
	var rules := {"step_cost": func(_from, to, usual): return usual * (1 + to.x % 3)}
	var search := world.create_search(A, B, rules)
	var slices := 1
	var path := search.advance(5)
	while path.status == Tilelore.PAUSED:
		world.find_path(B, A)
		path = search.advance(5)
		slices += 1
	check(slices > 3)
	same(path.cost, world.find_path_details(A, B, rules).cost)


func test_a_batch_gives_the_single_answers() -> void:
	var world := open_world(40)
	world.generate_dungeon({"seed": 3})
	var requests := []
	for i in 60:
		var from := random_cell(Rect2i(0, 0, 40, 40))
		requests.append({"from": from, "to": B, "rules": {"nearest": true, "max_climb": i}})
	var paths: Array = world.find_paths(requests).paths
	for i in 60:
		same(paths[i].cells, world.find_path(requests[i].from, B, requests[i].rules))


func test_options_beside_the_rules_of_movement_are_obeyed() -> void:
	var world := TileloreWorld.from_region(Rect2i(0, 0, 9, 1))
	var field := world.find_field([Vector2i.ZERO], {"limit": 2, "flags": Tilelore.FIELD_OWNERS})
	same([field.cells().size(), field.owners().source_count], [3, 1])
	same(world.find_range(Vector2i.ZERO, 2, {"turns": 2}).cells().size(), 5)
	same(world.find_turns(Vector2i.ZERO, Vector2i(4, 0), 2, {"spent": 1}).turns, 3)


func test_a_field_or_a_route_keeps_its_kind_of_unit() -> void:
	var world := TileloreWorld.from_region(Rect2i(0, 0, 6, 6))
	var rules := {"diagonals": "none", "terrain_costs": [2]}
	var corner := Vector2i(5, 5)
	var diagonal := Vector2i(4, 4)
	var field := world.find_field([Vector2i.ZERO], rules)
	check(field.step(corner) != diagonal and field.flow()[35] != diagonal)
	same(field.step(corner, {"occupied": [Vector2i(4, 5)]}), Vector2i(5, 4))
	same(field.step(corner, {"diagonals": "strict"}), diagonal)
	field.settle()
	same(field.value(corner), 20.0)
	same(world.find_field([Vector2i.ZERO], {}, field).step(corner), diagonal)
	field.scale(3)
	field.settle({"diagonals": "none"})
	check(field.step(corner) in [Vector2i(4, 5), Vector2i(5, 4)])
	var route := world.find_route(Vector2i.ZERO, Vector2i(3, 3), rules)
	for each: TileloreRoute in [route.clone(world), route]:
		same(world.refine_route(each, Vector2i.ZERO).size(), 7)


func test_a_crowd_moves_in_pixels_and_is_saved() -> void:
	var world := TileloreWorld.from_region(Rect2i(-4, -4, 20, 20), Vector2(16, 16))
	var crowd := world.create_crowd({"ticks_per_second": 8})
	var rules := {"diagonals": "none", "in_sight": true, "sight": {"peek": true}}
	var unit := crowd.add(Vector2i.ZERO, {"speed": 2, "rules": rules})
	crowd.send([unit], Vector2i(5, 0))
	for tick in 10:
		if crowd.position(unit) == Vector2(8, 8):
			crowd.tick()
	same([crowd.position(unit), crowd.position(unit, 0.5)], [Vector2(12, 8), Vector2(10, 8)])
	var copy := TileloreWorld.from_bytes(world.save()).load_crowd(crowd.save([rules]), [rules])
	for tick in 10:
		crowd.tick()
		copy.tick()
	same(copy.hash(), crowd.hash())


func test_levels_wrapping_and_graphs() -> void:
	var tower := TileloreWorld.create({"width": 4, "height": 3, "levels": 2, "shape": "cylinder"})
	same(tower.cell_at_level(1, 1, 1), Vector2i(1, 4))
	same(tower.cell_coords(Vector2i(1, 4)), Vector3i(1, 1, 1))
	same(tower.find_path(Vector2i(0, 0), Vector2i(-1, 0)), [Vector2i(0, 0), Vector2i(3, 0)])
	var graph := TileloreWorld.create_edge_list({"edge_count": 2, "ends": [0, 1, 1, 2]})
	same(graph.find_path(Vector2i(0, 0), Vector2i(2, 0)).size(), 3)


func test_parties_have_the_worlds_coordinates() -> void:
	var world := TileloreWorld.from_region(Rect2i(-2, -2, 12, 12))
	world.add_spans({"cell": Vector2i(3, 1), "z": 0, "height": 5, "flags": Tilelore.SPAN_OPAQUE})
	for z: int in [2, 9]:
		var target := world.party_at(Vector2i(5, 1), z)
		same(world.line_of_sight_3d(world.party_at(A, z), target), z == 9)


func test_scenes_lights_and_pictures() -> void:
	var world := TileloreWorld.from_region(Rect2i(-2, -2, 12, 12), Vector2(10, 10))
	var scene := world.create_scene()
	var walker := scene.add({"position": Vector2(-5, -5)})
	scene.walk_to(walker, Vector2(45, 25))
	scene.update(10)
	check(scene.describe(walker).position.distance_to(Vector2(45, 25)) < 0.01)
	var lights := world.create_light_map()
	lights.set_light(0, {"cell": A, "radius": 3})
	check(A in lights.update().cells and lights.at(A).red > 0 and lights.at(B).red == 0)
	var picture := world.create_picture()
	picture.route(world.find_path(A, B), Tilelore.INK_BLUE)
	same(Image.new().load_svg_from_string(picture.to_svg({"size": 200})), OK)


func test_map_files_go_through_godots_decoders() -> void:
	var gids := PackedInt32Array([0, 1, 0, 0, 0, 1]).to_byte_array()
	var modes := {
		"zlib": FileAccess.COMPRESSION_DEFLATE,
		"gzip": FileAccess.COMPRESSION_GZIP,
		"zstd": FileAccess.COMPRESSION_ZSTD,
	}
	var text := """<?xml version="1.0"?><!-- a map -->
<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1"/>
<layer name="Walls" width="3" height="2"><data encoding="base64" compression="%s">%s</data></layer>
<objectgroup name="o"><object id="1" name="a &amp; b" x="0" y="8" width="16" height="8"/>
</objectgroup></map>"""
	var expected := PackedFloat64Array([0, 1, 0, 0, 0, 1])
	for mode: String in modes:
		var map := text % [mode, Marshalls.raw_to_base64(gids.compress(modes[mode]))]
		for bytes: PackedByteArray in [map.to_utf8_buffer(), ("\ufeff" + map).to_utf16_buffer()]:
			var world := TileloreWorld.load_map(write("map.tmx", bytes))
			same(world.get_layer(Tilelore.LAYER_BLOCKS_MOVE), expected)
			same(world.tiled_find_object("a & b").id, 1)
			same(world.tiled_footprint(0), [Vector2i(0, 1), Vector2i(1, 1)])
	var image := Image.create_from_data(3, 2, false, Image.FORMAT_L8, [255, 0, 255, 255, 255, 0])
	var drawn := TileloreWorld.load_map(write("map.png", image.save_png_to_buffer()))
	same(drawn.get_layer(Tilelore.LAYER_BLOCKS_MOVE), expected)
	for entry: Array in [
		["bad.tmx", text % ["zlib", "AAAA"], "damaged"],
		["bad.tmx", text.replace("</layer>", "</lair>"), "bad.tmx: line 4"],
		["bad.tmx", '<!DOCTYPE map [<!ENTITY a "b">]><map/>', "entity"],
		["bad.tmj", '{\n"width": }', "bad.tmj: line 2"],
	]:
		same(TileloreWorld.load_map(write(entry[0], entry[1].to_utf8_buffer())), null)
		reported(entry[2])
	same(TileloreWorld.load_map("res://absent.tmx"), null)
	reported("no such file")


func test_a_world_file_may_name_its_maps_by_a_pattern() -> void:
	var map := {"type": "map", "orientation": "orthogonal", "tilewidth": 8, "tileheight": 8}
	var layer := {"type": "tilelayer", "name": "Walls", "width": 2, "height": 1, "data": [0, 1]}
	var tiles := {"firstgid": 1, "name": "t", "tilewidth": 8, "tileheight": 8, "tilecount": 1}
	map.merge({"width": 2, "height": 1, "layers": [layer], "tilesets": [tiles]})
	for x in 2:
		write("part_%d_0.tmj" % x, JSON.stringify(map).to_utf8_buffer())
	var pattern := {"regexp": r"part_(\d+)_(\d+)\.tmj", "multiplierX": 16, "multiplierY": 8}
	var text := JSON.stringify({"type": "world", "patterns": [pattern]})
	var world := TileloreWorld.load_map(write("all.world", text.to_utf8_buffer()))
	same(world.get_layer(Tilelore.LAYER_BLOCKS_MOVE), PackedFloat64Array([0, 1, 0, 1]))
