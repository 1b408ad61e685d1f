## No misuse from a script may crash Godot.
extends "res://case.gd"

const A := Vector2i(1, 1)
const B := Vector2i(9, 7)

var world := open_world()
var doomed: RefCounted


func test_wrong_arguments_name_their_cause() -> void:
	for entry: Array in [
		[[Vector2(1, 1), B], "from must be a cell, which is a Vector2i, not Vector2"],
		[[A, Vector2i(-1, 50)], "to: the cell (-1, 50) is off the map"],
		[[A, B, {"sise": 2}], 'there is no key "sise"; the keys are: diagonals'],
		[[A, B, {"size": "big"}], "size must be an int, not String"],
		[[A, B, {"size": -1}], "size must be from 0 to 4294967295"],
		[[A, B, {"size": 99}], "99"],
		[[A, B, {"look": 77}], "look must be a Tilelore.Look"],
		[[A, B, {"turn_cost": NAN}], "turn_cost cannot be"],
		[[A, B, {"occupied": world}], "must be TileloreCellSet, not TileloreWorld"],
		[[A, B, {"occupied": open_world(5).create_cell_set()}], "a world of another size"],
		[[A, B, {"opens": [{"kind": 1}, 4]}], "opens must be a Dictionary, not int"],
	]:
		same(world.callv("find_path", entry[0]), [])
		check(Tilelore.last_status() < 0 and entry[1] in Tilelore.last_error())
		reported(entry[1])
	same(world.check_step(A, Vector2i(-1, 1)), INF)
	reported("off the map")
	same(world.find_path(A, A), [A])
	same([Tilelore.last_status(), Tilelore.last_error()], [Tilelore.FOUND, ""])


func test_wrong_sizes_and_other_worlds() -> void:
	same(world.set_layer(Tilelore.LAYER_COST, [1, 2]), Tilelore.ERROR_ARGUMENT)
	reported("values must have 144 items, not 2")
	world.create_field().set_values([1.0])
	reported("must have 144 items")
	world.find_field([A, B], {"head_starts": [1]})
	reported("head_starts must have 2 items")
	TileloreWorld.create_graph({"cell_count": 2, "first_slot": [0, 1, 9], "neighbours": [1, 0]})
	reported("neighbours must have 9 items")
	world.find_range(A, 3, {}, open_world().create_range())
	reported("another world")
	world.create_fog().visible().fill()
	reported("read-only")
	world.create_crowd().add(A, {"rules": {"occupied": [B]}})
	reported("TileloreCellSet in rules that are kept")
	check(not ClassDB.can_instantiate("TileloreWorld"))


func test_results_and_objects_outlive_their_makers() -> void:
	var seen := world.field_of_view_details(A, 1)
	var fog := world.create_fog()
	var explored := fog.explored()
	var crowd := world.create_crowd()
	var rules := {"size": 2, "explored": explored, "unknown": "open", "sight": {"heights": {}}}
	rules.step_cost = func(_from, _to, usual): return usual
	var unit := crowd.add(A, {"rules": rules})
	for climb in 40:
		world.find_path(A, B, {"max_climb": climb})
	rules.clear()
	fog = null
	explored = null
	world = null
	crowd.send(unit, B)
	for tick in 100:
		crowd.tick()
	same([crowd.unit(unit).cell, seen.cells.size(), seen["set"].count()], [B, 5, 5])


func test_a_callback_may_only_read() -> void:
	var crowd := world.create_crowd()
	var weak_crowd: WeakRef = weakref(crowd)
	var statuses := {}
	var meddle := func(_from: Vector2i, to: Vector2i, usual: float) -> float:
		if statuses.is_empty():
			statuses.edit = world.set_blocks(to, 3)
			statuses.search = world.find_path(A, B)
			statuses.at_work = weak_crowd.get_ref().count(Tilelore.UNIT_MOVING)
		doomed = null
		return usual * world.cost(to)
	doomed = world.create_fog()
	crowd.send(crowd.add(A, {"rules": {"step_cost": meddle}}), B)
	statuses.clear()
	same(crowd.tick(), Tilelore.OK)
	same(statuses, {"edit": -1, "search": [], "at_work": -1})
	reported("a callback may read cells")


func test_a_callback_may_fail_or_free_its_own_world() -> void:
	same(world.find_path(A, B, {"step_cost": func(_a, _b, _c): return [].pop_back().x}), [])
	reported("the callback's result must be a number, not Nil")
	same(world.find_path(A, B, {"step_cost": func(): return 1}), [])
	reported("must be a number")
	var drop := func(_from, _to, usual):
		world = null
		return usual
	same(world.find_path(A, B, {"step_cost": drop}).size(), 9)
	open_world().find_paths([{"from": A, "to": B, "rules": {"step_cost": drop}}])
	reported("cannot be called from a batch")


func test_threads_share_a_world() -> void:
	var lengths := PackedInt32Array()
	lengths.resize(400)
	var work := func(index: int) -> void:
		world.set_cost(Vector2i(11, 0), 1 + index % 3)
		world.create_fog().set_viewer(0, A, 3)
		lengths[index] = world.find_path(A, B, {"max_climb": index % 20}).size()
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(work, 400, 4))
	same(lengths.count(9), 400)


func make_objects() -> Array:
	world = TileloreWorld.create({"width": 6, "height": 6, "pattern": random.randi() % 3})
	var objects := [world, world.create_search(A, A), world.create_projector().create_view(A)]
	for kind in "cell_set range field route fog light_map crowd scene projector picture".split(" "):
		objects.append(world.call("create_" + kind))
	return objects


func random_value(type: int, objects: Array) -> Variant:
	var cell: Vector2i = [A, Vector2i(4, 2), Vector2i(-7, 99), Vector2i.MIN][random.randi() % 4]
	var choices := {
		TYPE_BOOL: [true, false],
		TYPE_INT: [0, 0, 1, 1, 2, 3, -1, 255, 2147483647, 4294967295],
		TYPE_FLOAT: [0.0, 1.0, 2.5, -1.0, INF, -INF, NAN, 1e30],
		TYPE_STRING: ["", "a", "é\n"],
		TYPE_VECTOR2: [Vector2(1.5, 1.5), Vector2(-9, 1e30), Vector2(NAN, INF)],
		TYPE_VECTOR2I: [A, cell],
		TYPE_RECT2I: [Rect2i(0, 0, 3, 3), Rect2i(2147483647, -5, 9, 9), Rect2i(0, 0, -1, 1)],
		TYPE_VECTOR3: [Vector3.ONE, Vector3(NAN, 0, INF)],
		TYPE_VECTOR3I: [Vector3i.ONE, Vector3i.MAX],
		TYPE_CALLABLE: [Callable(), func(_cell): return 1],
		TYPE_DICTIONARY: [{}, {}, {}, {"cell": cell}, {"size": 2}, {1: 2}, {"rules": {}}],
		TYPE_PACKED_BYTE_ARRAY: [PackedByteArray(), PackedByteArray([1, 2, 3])],
		TYPE_OBJECT: objects + [null],
		TYPE_NIL: [[], [cell], [A, cell], [0, 1], [{"cell": cell}], {"from": A, "to": cell}, null],
	}
	var values: Array = choices[type] + (objects.slice(0, 4) if type == TYPE_NIL else [])
	return values[random.randi() % values.size()]


func test_every_method_survives_random_arguments() -> void:
	Engine.print_error_messages = false
	var succeeded := {}
	for attempt in 30:
		var objects := make_objects()
		for object: Object in objects + [null]:
			var type := object.get_class() if object else "Tilelore"
			for method in ClassDB.class_get_method_list(type, true):
				var given := []
				for parameter: Dictionary in method.args:
					given.append(random_value(parameter.type, objects))
				if object:
					object.callv(method.name, given)
				else:
					ClassDB.callv("class_call_static", [type, method.name] + given)
				if Tilelore.last_status() >= 0:
					succeeded[type + method.name] = true
	Engine.print_error_messages = true
	check(succeeded.size() > 250, "%d methods succeeded" % succeeded.size())
