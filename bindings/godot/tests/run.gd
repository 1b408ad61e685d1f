## Runs each test_* function of each test_*.gd, or of the files that follow "--".
## An error or a warning that the test did not expect fails it.
extends SceneTree

const Case = preload("res://case.gd")


func _initialize() -> void:
	await process_frame
	var errors := Case.ErrorLog.new()
	OS.add_logger(errors)
	var files := OS.get_cmdline_user_args()
	var failed := 0
	var count := 0
	for file in files if files else DirAccess.get_files_at("res://"):
		if not file.match("test_*.gd"):
			continue
		var script: GDScript = load("res://" + file)
		for method in script.get_script_method_list():
			if method.name.begins_with("test_"):
				count += 1
				failed += int(not await run_test(script, method.name, errors))
	failed += errors.take().size()
	OS.remove_logger(errors)
	print("RESULT: %d tests, %d failed" % [count, failed])
	quit(1 if failed or not count else 0)


func run_test(script: GDScript, method: String, errors: Case.ErrorLog) -> bool:
	var case: Case = script.new()
	case.errors = errors
	root.add_child(case)
	await case.call(method)
	var faults := case.faults + errors.take()
	if not case.checks:
		faults.append("it checked nothing")
	case.free()
	for fault in faults.slice(0, 5):
		print("FAILED: %s: %s" % [method, fault])
	return faults.is_empty()
