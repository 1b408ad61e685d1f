## A squad explores a cave: a crowd, fog of war, a movement range and a path, on one TileMapLayer.
extends Node2D

const SIZE := Vector2i(48, 27)
const FLOOR := Vector2i(0, 0)
const WALL := Vector2i(1, 0)
const MUD := Vector2i(2, 0)
const SQUAD := 14

var world: TileloreWorld
var crowd: TileloreCrowd
var fog: TileloreFog
var units: Array[int] = []

@onready var tiles: TileMapLayer = $Tiles


func _ready() -> void:
	paint_cave()
	world = TileloreWorld.from_tile_map(tiles)
	fog = world.create_fog()
	crowd = world.create_crowd({"ticks_per_second": Engine.physics_ticks_per_second})
	var start := world.find_nearest_open(Vector2i(4, SIZE.y >> 1))
	for cell in world.find_range(start, 20).cells().slice(0, SQUAD):
		units.append(crowd.add(cell, {"speed": randf_range(4, 7)}))
	crowd.send(units, world.find_nearest_open(SIZE / 2))


## A real game paints its tiles in the editor.
func paint_cave() -> void:
	var cave := TileloreWorld.from_region(Rect2i(Vector2i.ZERO, SIZE))
	cave.generate_dungeon({"seed": 7, "style": "caves"})
	var noise := FastNoiseLite.new()
	noise.frequency = 0.12
	for index in cave.cell_count():
		var cell := cave.cell_of_index(index)
		var ground := MUD if noise.get_noise_2dv(cell) > 0.3 else FLOOR
		tiles.set_cell(cell, 0, WALL if cave.blocks(cell) else ground)


func _physics_process(_delta: float) -> void:
	crowd.tick()
	for unit in units:
		fog.set_viewer(unit, crowd.unit(unit).cell, 7)
	fog.update()
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_focus_next"):
		get_tree().change_scene_to_file("res://globe.tscn")
	if not (event is InputEventMouseButton and event.pressed):
		return
	var cell := world.local_to_map(tiles.to_local(event.position))
	if not world.has_cell(cell):
		return
	if event.button_index == MOUSE_BUTTON_LEFT:
		crowd.send(units, cell)
	elif event.button_index == MOUSE_BUTTON_RIGHT and crowd.unit_at(cell) == Tilelore.NO_UNIT:
		tiles.set_cell(cell, 0, FLOOR if world.blocks(cell) else WALL)


func _draw() -> void:
	var leader: Vector2i = crowd.unit(units[0]).cell
	for cell in world.find_range(leader, 5).cells():
		fill(cell, Color(0.2, 0.6, 1, 0.25))
	for cell in tiles.get_used_cells():
		if not fog.is_visible(cell):
			fill(cell, Color(0.03, 0.04, 0.08, 0.5 if fog.is_explored(cell) else 0.85))
	var goal := tiles.get_local_mouse_position()
	var start := crowd.position(units[0])
	var path := world.find_waypoints_between(start, goal, {"nearest": true})
	if path.size() > 1:
		draw_polyline(path, Color.GOLD, 2, true)
	for unit in units:
		var color := Color.GOLD if unit == units[0] else Color.ORANGE_RED
		draw_circle(crowd.position(unit), 8, color, true, -1, true)


func fill(cell: Vector2i, color: Color) -> void:
	var size := Vector2(tiles.tile_set.tile_size)
	draw_rect(Rect2(world.map_to_local(cell) - size / 2, size), color)
