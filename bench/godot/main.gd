## Times the Godot add-on from GDScript, beside AStarGrid2D. Prints rows of scripts/bench's table.
extends SceneTree

const SIDE := 512
const REGION := Rect2i(0, 0, SIDE, SIDE)
const CALLS := 20000

var random := RandomNumberGenerator.new()


func _initialize() -> void:
	await process_frame
	random.seed = 1
	time_calls()
	time_uniform_maps()
	time_terrain()
	time_tiles()
	quit()


func report(work: String, figure: float, unit: String, target := 0.0) -> void:
	var is_ratio := unit == "times"
	var goal := "%s %d" % ["at least" if is_ratio else "at most", target]
	var verdict := "met" if (figure >= target if is_ratio else figure <= target) else "**missed**"
	var ending := "%s | %s |" % [goal, verdict] if target else "| |"
	print("| %s | %s %s | %s" % [work, String.num(figure, 0 if figure >= 100 else 1), unit, ending])


## This thread's processor time in microseconds, which other work on the machine disturbs least.
func now() -> float:
	OS.delay_usec(1)  # The kernel updates the count when the thread sleeps.
	var counts := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return counts.get_line().get_slice(" ", 0).to_float() / 1000


func least_time(work: Callable, rounds := 3) -> float:
	var least := INF
	for attempt in rounds:
		var start := now()
		work.call()
		least = minf(least, now() - start)
	return least


func make_layer(side: int) -> TileMapLayer:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 16, false, Image.FORMAT_L8))
	atlas.create_tile(Vector2i(0, 0))
	atlas.create_tile(Vector2i(1, 0))
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.add_source(atlas, 0)
	for y in side:
		for x in side:
			layer.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
	root.add_child(layer)
	layer.update_internals()
	return layer


## Each figure is a whole call, with GDScript's loop and the library's own work.
func time_calls() -> void:
	var layer := make_layer(64)
	var world := TileloreWorld.from_tile_map(layer)
	var a := Vector2i(3, 3)
	var b := Vector2i(4, 3)
	var rules := {"diagonals": Tilelore.DIAGONALS_NONE, "nearest": true}
	var works := {}
	works["reading a cell"] = func():
		for i in CALLS:
			world.blocks(a)
	works["a line of sight of one step"] = func():
		for i in CALLS:
			world.line_of_sight(a, b)
	works["a path of one step"] = func():
		for i in CALLS:
			world.find_path(a, b)
	works["a path of one step, with two rules"] = func():
		for i in CALLS:
			world.find_path(a, b, rules)
	for work: String in works:
		report("A whole call: " + work, least_time(works[work], 7) * 1000 / CALLS, "ns", 1000)
	layer.free()


func grid_like(world: TileloreWorld) -> AStarGrid2D:
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, world.describe().width, world.describe().height)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.default_compute_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.update()
	for index in world.cell_count():
		var cell := world.cell_of_index(index)
		grid.set_point_solid(cell, world.blocks(cell) != 0)
		grid.set_point_weight_scale(cell, world.cost(cell))
	return grid


func open_cell(world: TileloreWorld) -> Vector2i:
	var cell := world.cell_of_index(random.randi() % world.cell_count())
	return open_cell(world) if world.blocks(cell) else cell


## Returns the starts and goals of trips that have a path.
func make_trips(world: TileloreWorld, count: int) -> Array[Vector2i]:
	var ends: Array[Vector2i] = []
	while ends.size() < 2 * count:
		var trip: Array[Vector2i] = [open_cell(world), open_cell(world)]
		if world.check_reach(trip[0], trip[1]):
			ends.append_array(trip)
	return ends


func time_trips(find: Callable, ends: Array[Vector2i], rounds: int) -> float:
	var work := func():
		for i in range(0, ends.size(), 2):
			find.call(ends[i], ends[i + 1])
	return least_time(work, rounds) * 2 / ends.size()


func time_uniform(title: String, world: TileloreWorld) -> void:
	var grid := grid_like(world)
	var ends := make_trips(world, 100)
	var ours := time_trips(world.find_path, ends, 5)
	var theirs := time_trips(grid.get_id_path, ends, 1)
	grid.jumping_enabled = true
	var jumping := time_trips(grid.get_id_path, ends, 1)
	world.prepare_index()
	var repairable := time_trips(world.find_path, ends, 5)
	var build := least_time(world.prepare_index.bind({"table_bytes": 64 * world.cell_count()}), 1)
	var prepared := time_trips(world.find_path, ends, 5)
	report("A path in " + title, ours, "µs")
	report("The same, beside AStarGrid2D", theirs / ours, "times", 100)
	report("The same, beside its jumping", jumping / ours, "times")
	report("With the usual index, beside AStarGrid2D", theirs / repairable, "times")
	report("With a static index, beside AStarGrid2D", theirs / prepared, "times", 100)
	report("Building the static index", build / 1000, "ms")


func time_uniform_maps() -> void:
	for style: String in ["caves", "rooms"]:
		var world := TileloreWorld.from_region(REGION)
		world.generate_dungeon({"seed": 1, "style": style})
		time_uniform("generated " + style, world)
	var folder := OS.get_environment("TILELORE_DATA")
	if not folder:
		printerr("skipped: TILELORE_DATA does not name the folder that holds movingai")
		return
	for map: String in ["Aftershock", "brc202d", "16room_000"]:
		time_uniform(map, TileloreWorld.load_map("%s/movingai/%s.map" % [folder, map]))


## A frame changes one cell's cost and finds ten paths.
func play(edit: Callable, find: Callable, ends: Array[Vector2i], weights: int) -> void:
	for i in range(0, ends.size(), 2):
		if i % 20 == 0:
			edit.call(ends[i], 1 + (i + weights) % 7)
		find.call(ends[i], ends[i + 1])


func time_terrain() -> void:
	var world := TileloreWorld.from_region(REGION)
	var noise := FastNoiseLite.new()
	noise.frequency = 0.03
	for index in world.cell_count():
		var cell := world.cell_of_index(index)
		var height := noise.get_noise_2dv(cell)
		world.set_cost(cell, clampf(floorf(2 + height * 6), 1, 5))
		world.set_blocks(cell, Tilelore.BLOCKS_MOVE if height < -0.35 else 0)
	var grid := grid_like(world)
	var ends := make_trips(world, 2000)
	var few := ends.slice(0, 120)
	var their_game := play.bind(grid.set_point_weight_scale, grid.get_id_path, few, 0)
	var theirs := least_time(their_game, 1) / 60
	var cold := least_time(play.bind(world.set_cost, world.find_path, ends, 0), 1) / 2000
	var warm := least_time(play.bind(world.set_cost, world.find_path, ends, 1), 1) / 2000
	report("A path on terrain, with an edit after every ten", warm, "µs")
	report("The same, beside AStarGrid2D", theirs / warm, "times", 30)
	report("The first 2,000, which build the index", theirs / cold, "times", 30)


func time_tiles() -> void:
	var layer := make_layer(SIDE)
	var build := least_time(func(): TileloreWorld.from_tile_map(layer))
	report("Building a world from 512 by 512 tiles", build / 1000, "ms")
	var world := TileloreWorld.from_tile_map(layer)
	for x in SIDE:
		layer.erase_cell(Vector2i(x, 7))
	layer.update_internals()
	report("Following one changed tile", least_time(world.cell_count, 1) / SIDE, "µs")
	layer.free()
