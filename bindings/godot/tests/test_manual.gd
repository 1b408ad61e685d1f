## Runs the manual's examples in a scene that has the nodes which they name.
extends "res://case.gd"

const PREAMBLE := """extends Node2D
var world: TileloreWorld
var from := Vector2i(1, 1)
var to := Vector2i(9, 4)
func _ready() -> void:
	world = TileloreWorld.from_tile_map($Ground)
"""


func test_the_examples_run_and_print_what_the_pages_say() -> void:
	var pattern := RegEx.create_from_string(r"(?s)```gdscript\n(.*?)```(?:\s+It prints `(.*?)`)?")
	for page: String in ["README.md", "godot.md", "from-astargrid2d.md"]:
		var blocks := pattern.search_all(FileAccess.get_file_as_string("res://" + page))
		check(not blocks.is_empty(), page)
		for block in blocks:
			await run_example(block.get_string(1))
			if block.get_string(2):
				same(errors.last_message.strip_edges(), block.get_string(2))


func run_example(code: String) -> void:
	var script := GDScript.new()
	script.source_code = code if code.begins_with("extends") else PREAMBLE + code.indent("\t")
	same(script.reload(), OK, code)
	var scene := Node2D.new()
	var tiles := make_tiles()
	var placement := Transform2D(0.5, Vector2(2, 3), 0, Vector2(900, -400))
	for child_name: String in ["Ground", "Walls", "Fog"]:
		var layer := make_layer(tiles, Rect2i(0, 0, 16, 12) if child_name == "Ground" else Rect2i())
		layer.name = child_name
		layer.transform = placement
		layer.reparent(scene, false)
	var sprites := {"Player": Vector2(112, 112), "Enemy": Vector2(48, 48)}
	for child_name: String in sprites:
		var sprite := Sprite2D.new()
		sprite.name = child_name
		sprite.position = placement * sprites[child_name]
		scene.add_child(sprite)
	scene.set_script(script)
	add_child(scene)
	var is_chase := "$Enemy" in code
	for frame in 70 if is_chase else 3:
		await get_tree().physics_frame
	if is_chase:
		var gap: Vector2 = scene.get_node("Enemy").position - scene.get_node("Player").position
		check(gap.length() < 1, "the enemy stops %s from the player" % gap)
	scene.free()


func test_the_pages_name_real_methods() -> void:
	var known := PackedStringArray()
	for type in ClassDB.get_class_list():
		if type.begins_with("Tilelore") or type in ["AStarGrid2D", "Image", "Mesh", "TileMapLayer"]:
			for method in ClassDB.class_get_method_list(type):
				known.append(method.name)
	for page: String in ["godot.md", "from-astargrid2d.md"]:
		var text := FileAccess.get_file_as_string("res://" + page)
		for found in RegEx.create_from_string(r"`(?:\w+\.)?([a-z]\w+)\(").search_all(text):
			var method := found.get_string(1)
			check(method in known or method.begins_with("tlr_") or method == "weakref", method)
