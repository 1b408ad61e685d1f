## A generated planet of hexes as an ArrayMesh, with a sea route to wherever you click.
extends Node3D

var world := TileloreWorld.load_map("sphere:radius=18,pattern=hex")
var sailing := {"terrain_costs": [], "nearest": true}
var port: Vector2i

@onready var globe: MeshInstance3D = $Mesh
@onready var camera: Camera3D = $Camera


func _ready() -> void:
	world.generate_world({"seed": 5, "water_blocks": false})
	for terrain in Tilelore.MAX_TERRAINS:
		sailing.terrain_costs.append(1 if is_water(terrain) else Tilelore.IMPASSABLE)
	port = world.find_nearest_open(world.sphere_cell_at(20, -45), sailing)
	sail_to(world.sphere_cell_at(-20, 40))


func _process(delta: float) -> void:
	globe.rotate_y(delta * 0.1)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_focus_next"):
		get_tree().change_scene_to_file("res://dungeon.tscn")
	if event is InputEventMouseButton and event.pressed:
		var far := camera.project_position(event.position, camera.position.z)
		var radius := world.position(port).length()
		var hits := Geometry3D.segment_intersects_sphere(camera.position, far, Vector3.ZERO, radius)
		if hits:
			sail_to(world.cell_near(globe.to_local(hits[0])))


func is_water(terrain: int) -> bool:
	return world.terrain_flags(terrain) & Tilelore.TERRAIN_WATER != 0


func sail_to(goal: Vector2i) -> void:
	var colors := PackedColorArray()
	for index in world.cell_count():
		var terrain := world.terrain(world.cell_of_index(index))
		var base := Color.STEEL_BLUE if is_water(terrain) else Color.OLIVE_DRAB
		colors.append(base.lerp(Color.WHEAT, 0.08 * (terrain % 8)).darkened(0.03 * (index % 3)))
	for cell in world.find_path(port, goal, sailing):
		colors[world.cell_index(cell)] = Color.ORANGE_RED
	globe.mesh = world.to_array_mesh(colors)
