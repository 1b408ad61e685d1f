## Replays the answers that every binding must give. api/README.md describes the file.
extends "res://case.gd"

const COST_ONE := 2908152000
const STATUSES := {
	Tilelore.FOUND: "found", Tilelore.PARTIAL: "partial", Tilelore.UNREACHABLE: "unreachable"
}
const LAYERS := {
	"blocks_move": Tilelore.LAYER_BLOCKS_MOVE,
	"elevation": Tilelore.LAYER_ELEVATION,
	"terrain": Tilelore.LAYER_TERRAIN,
}

var world: TileloreWorld
var fog: TileloreFog
var crowd: TileloreCrowd


func test_golden_answers() -> void:
	for case: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://golden.json")):
		var files := []
		for path: String in case.files:
			files.append({"path": path, "bytes": case.files[path].to_utf8_buffer()})
		world = TileloreWorld.load_map(case.load, {"files": files})
		for warning: String in world.file_details().warnings:
			reported(warning)
		fog = world.create_fog()
		crowd = world.create_crowd()
		for step: Dictionary in case.steps:
			var found: Variant = take(with_cells(step))
			if step.has("answer"):
				same(JSON.parse_string(JSON.stringify(found)), step.answer, case.load + step.do)
	check(checks >= 100)


func with_cells(step: Dictionary) -> Dictionary:
	var copy := step.duplicate()
	for key: String in step:
		if key in ["cell", "from", "to", "goal"]:
			copy[key] = world.cell_of_index(step[key])
		elif key in ["cells", "sources", "occupied", "explored"]:
			copy[key] = step[key].map(world.cell_of_index)
		elif key == "rules":
			copy[key] = with_cells(step[key])
		elif key == "terrain_costs":
			copy[key] = step[key].map(func(cost): return cost if cost else Tilelore.IMPASSABLE)
		elif key == "heights":
			copy[key] = {}
	return copy


func numbers(cells: Array) -> Array:
	return cells.map(func(cell): return null if cell == Vector2i.MIN else world.cell_index(cell))


func whole(cost: float) -> Variant:
	return null if cost == INF else roundi(cost * COST_ONE)


func take(step: Dictionary) -> Variant:
	step.get_or_add("rules", {})
	if step.do in ["set_blocks", "set_cost", "set_terrain", "set_elevation"]:
		return step.cells.map(func(cell): return world.call(step.do, cell, step.value))
	return call("do_" + step.do, step)


func do_set_edge_blocks(step: Dictionary) -> void:
	world.set_edge_blocks(step.cell, step.slot, step.value)


func do_set_link(step: Dictionary) -> void:
	world.set_link(step.from, step.to, step.get("length", 1))


func do_generate_world(step: Dictionary) -> void:
	world.generate_world({"seed": step.seed, "land_percent": step.land_percent})


func do_generate_dungeon(step: Dictionary) -> void:
	world.generate_dungeon({"seed": step.seed, "style": step.style})


func do_layer(step: Dictionary) -> Array:
	return Array(world.get_layer(LAYERS[step.name]))


func do_path(step: Dictionary) -> Dictionary:
	var path := world.find_path_details(step.from, step.to, step.rules)
	return {status = STATUSES[path.status], cost = whole(path.cost), cells = numbers(path.cells)}


func do_range(step: Dictionary) -> Dictionary:
	var reach := world.find_range(step.from, step.points, step.rules)
	return {cells = numbers(reach.cells()), costs = reach.cells().map(reach.cost).map(whole)}


func do_turns(step: Dictionary) -> Dictionary:
	var turns := world.find_turns(step.from, step.to, step.points, step.rules)
	return {
		status = STATUSES[turns.status],
		points_left = whole(turns.points_left),
		cells = numbers(turns.cells),
		turn_of = Array(turns.turn_of),
	}


func do_field(step: Dictionary) -> Dictionary:
	var field := world.find_field(step.sources, step.rules)
	return {"values": Array(field.values()).map(whole), "flow": numbers(field.flow(step.rules))}


func do_line_of_sight(step: Dictionary) -> bool:
	return world.line_of_sight(step.from, step.to, step.rules)


func do_field_of_view(step: Dictionary) -> Array:
	var options := {"sight": {}}
	for key: String in step.rules:
		(options if key in ["facing", "arc", "metric"] else options.sight)[key] = step.rules[key]
	return numbers(world.field_of_view(step.from, step.radius, options))


func do_set_viewer(step: Dictionary) -> void:
	fog.set_viewer(step.id, step.cell, step.radius)


func do_update_fog(_step: Dictionary) -> Dictionary:
	fog.update()
	return {visible = numbers(fog.visible().list()), explored = numbers(fog.explored().list())}


func do_add_unit(step: Dictionary) -> void:
	crowd.send(crowd.add(step.cell), step.goal)


func do_tick(step: Dictionary) -> Dictionary:
	for tick in step.count:
		crowd.tick()
	var cells := []
	var unit := crowd.next(0)
	while unit != Tilelore.NO_UNIT:
		cells.append(crowd.unit(unit).cell)
		unit = crowd.next(unit + 1)
	return {"cells": numbers(cells), "hash": String.num_uint64(crowd.hash(), 16).lpad(16, "0")}
