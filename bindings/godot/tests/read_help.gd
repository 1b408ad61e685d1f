## Runs in the editor. Waits for the import, and then reads each class's page of the help.
extends SceneTree

const SENTENCES := {
	"TileloreWorld": "Finds a cheapest path from",
	"Tilelore": "When the unit may step diagonally.",
	"TileloreCrowd": "Lets one tick pass.",
}


func _initialize() -> void:
	await process_frame
	var files := EditorInterface.get_resource_filesystem()
	while files.is_scanning() or not ResourceLoader.exists("res://tiles.svg"):
		await process_frame
	# Opening a page waits for the thread that builds the help. An add-on's pages come later.
	EditorInterface.get_script_editor().goto_help("class_name:Resource")
	for frame in 3:
		await process_frame
	var undocumented := []
	for type in ClassDB.get_class_list():
		if type.begins_with("Tilelore") and not is_documented(type):
			undocumented.append(type)
	print("undocumented: ", undocumented)
	await process_frame
	quit()


func is_documented(type: String) -> bool:
	var editor := EditorInterface.get_script_editor()
	editor.goto_help("class_name:" + type)
	for page in editor.find_children(type, "EditorHelp", true, false):
		var label: RichTextLabel = page.find_children("*", "RichTextLabel", true, false)[0]
		while not label.is_finished():
			OS.delay_msec(5)
		var text := label.get_parsed_text()
		return SENTENCES.get(type, type) in text and not "currently no description" in text
	return false
