## What every test has: checks, a log of errors, and tile sets to paint with.
extends Node2D

const FLOOR := Vector2i(0, 0)
const WALL := Vector2i(1, 0)
const MUD := Vector2i(2, 0)
const SPARE := Vector2i(3, 0)

var errors: ErrorLog
var faults := PackedStringArray()
var checks := 0
var random := RandomNumberGenerator.new()


class ErrorLog:
	extends Logger
	var mutex := Mutex.new()
	var lines := PackedStringArray()
	var last_message := ""

	func _log_message(message: String, _is_error: bool) -> void:
		last_message = message

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _traces) -> void:
		mutex.lock()
		lines.append(code + rationale)
		mutex.unlock()

	func take() -> PackedStringArray:
		var taken := lines
		lines = PackedStringArray()
		return taken


func _init() -> void:
	random.seed = 1


func check(truth: bool, what := "a check") -> void:
	checks += 1
	if not truth:
		var trace := Engine.capture_script_backtraces()[0]
		var lines := range(1, mini(3, trace.get_frame_count())).map(trace.get_frame_line)
		faults.append("%s, at the lines %s" % [what, lines])


func same(found: Variant, expected: Variant, what := "") -> void:
	if found == expected:
		checks += 1
	else:
		check(false, "%s %s is not %s" % [what, str(found).left(300), str(expected).left(300)])


## Checks that the last error or warning has this text, and forgets all of them.
func reported(text: String) -> void:
	var lines := errors.take()
	check(lines.size() > 0 and text in lines[-1], "%s lacks '%s'" % [lines, text])


func sorted(items: Array) -> Array:
	var copy := items.duplicate()
	copy.sort()
	return copy


func cells_of(rect: Rect2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y in range(rect.position.y, rect.end.y):
		for x in range(rect.position.x, rect.end.x):
			cells.append(Vector2i(x, y))
	return cells


func random_cell(rect: Rect2i) -> Vector2i:
	return rect.position + Vector2i(random.randi() % rect.size.x, random.randi() % rect.size.y)


func box(rect: Rect2) -> PackedVector2Array:
	var start := rect.position
	return [start, Vector2(rect.end.x, start.y), rect.end, Vector2(start.x, rect.end.y)]


func tile(tiles: TileSet, coords: Vector2i, alternative := 0) -> TileData:
	return (tiles.get_source(0) as TileSetAtlasSource).get_tile_data(coords, alternative)


func add_data(tiles: TileSet, data_name: String, type: Variant.Type) -> void:
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(tiles.get_custom_data_layers_count() - 1, data_name)
	tiles.set_custom_data_layer_type(tiles.get_custom_data_layers_count() - 1, type)


func add_polygon(data: TileData, points: PackedVector2Array, physics_layer := 0) -> void:
	data.add_collision_polygon(physics_layer)
	var index := data.get_collision_polygons_count(physics_layer) - 1
	data.set_collision_polygon_points(physics_layer, index, points)


## WALL has a collision polygon, and MUD costs 3.
func make_tiles(size := Vector2i(32, 32)) -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_size = size
	tiles.add_physics_layer()
	add_data(tiles, "Cost", TYPE_FLOAT)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(64, 16, false, Image.FORMAT_L8))
	tiles.add_source(atlas, 0)
	for coords: Vector2i in [FLOOR, WALL, MUD, SPARE]:
		atlas.create_tile(coords)
	add_polygon(tile(tiles, WALL), box(Rect2(-size / 4, size / 2)))
	tile(tiles, MUD).set_custom_data("Cost", 3.0)
	return tiles


func make_layer(tiles: TileSet, floor_rect := Rect2i()) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	for cell in cells_of(floor_rect):
		layer.set_cell(cell, 0, FLOOR)
	add_child(layer)
	return layer


func open_world(side := 12) -> TileloreWorld:
	return TileloreWorld.from_region(Rect2i(0, 0, side, side))
