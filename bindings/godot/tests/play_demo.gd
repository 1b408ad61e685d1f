## Plays the demo for a moment. With a folder after "--", it saves screenshots there.
extends SceneTree


func _initialize() -> void:
	change_scene_to_file("res://dungeon.tscn")
	await scene_changed
	var start: Vector2 = current_scene.crowd.position(0)
	click(Vector2(12, 12), MOUSE_BUTTON_RIGHT)
	click(Vector2(640, 330), MOUSE_BUTTON_LEFT)
	await wait(200)
	var has_dug: bool = current_scene.world.blocks(Vector2i.ZERO) == 0
	var has_walked: bool = current_scene.crowd.position(0).distance_to(start) > 100
	await shoot("dungeon")
	change_scene_to_file("res://globe.tscn")
	await scene_changed
	await shoot("globe")
	var mesh: Mesh = current_scene.globe.mesh
	click(root.get_visible_rect().get_center(), MOUSE_BUTTON_LEFT)
	print("dug, walked and sailed: ", [has_dug, has_walked, current_scene.globe.mesh != mesh])
	quit()


func wait(ticks: int) -> void:
	for tick in ticks:
		await physics_frame


func click(where: Vector2, button: MouseButton) -> void:
	var event := InputEventMouseButton.new()
	event.position = where
	event.button_index = button
	event.pressed = true
	root.push_input(event, true)


func shoot(title: String) -> void:
	for folder in OS.get_cmdline_user_args():
		root.warp_mouse(Vector2(1000, 200))
		await wait(3)
		await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png(folder.path_join(title + ".png"))
