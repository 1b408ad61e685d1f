"""What is decided by name: the classes, what each method is called, and the few special cases."""

from model import Function, pascal_case

# Each class by its key, which also starts the names of its C functions, with its C type.
CLASSES = {
    "main": "",
    "world": "tlr_world",
    "cell_set": "tlr_cell_set",
    "range": "tlr_range",
    "field": "tlr_field",
    "search": "tlg_search",
    "route": "tlr_route",
    "fog": "tlr_fog",
    "light_map": "tlr_light_map",
    "crowd": "tlr_crowd",
    "scene": "tlr_scene",
    "projector": "tlr_projector",
    "view": "tlr_view",
    "picture": "tlr_picture",
}
CLASS_OF_TYPE = {c_type: key for key, c_type in CLASSES.items() if c_type}

# What a world owns, so that a script never passes it.
OF_THE_WORLD = {
    "tlr_world": "call->world->world",
    "tlg_world": "call->world",
    "tlr_query": "call->world->query",
    "tlr_surface": "call->world->frame.surface",
    "tlr_mover_cache": "call->world->movers",
    "tlr_batch": "batch",
    "tlr_tiled_map": "(call->world->details ? call->world->details->tiled : NULL)",
}

# The add-on's own code calls these.
INTERNAL = (
    "*_init *_destroy tlr_*_error tlr_reply_* tlr_load tlr_query_create tlr_batch_create "
    "tlr_mover_cache_create tlr_mover_cache_hold tlr_resume_path tlr_world_set_layer "
    "tlr_world_get_layer tlr_tiled_footprint tlr_fog_set_viewer tlr_cost_*_steps "
    "tlr_world_surface"
).split()

RENAMED = {
    "tlr_world_create_on": "create_blank",
    "tlr_world_load": "from_bytes",
    "tlr_surface_cell_at": "cell_at_level",
    "tlr_mesh_create": "to_mesh_arrays",
    "tlr_view_create": "create_view",
    "tlr_light_map_set": "set_light",
    "tlr_mover_cache_index_bytes": "cached_index_bytes",
    "tlr_query_kernel": "last_kernel",
}

# The short name of each of these gives only what most callers want, and NAME_details gives it all.
GIVE_CELLS = {
    f"tlr_{name}"
    for name in "find_path find_path_to_any find_best refine_route field_of_view find_exposure "
    "find_line find_line_between find_disc find_ring find_footprint find_area".split()
}
GIVE_POINTS = {"tlr_find_waypoints", "tlr_find_waypoints_between"}
GIVE_VISIBILITY = {"tlr_line_of_sight", "tlr_line_of_sight_between", "tlr_line_of_sight_3d"}
GIVE_TRUTH = {"tlr_check_reach": "TLR_FOUND"} | dict.fromkeys(GIVE_VISIBILITY, "TLR_VISIBLE")

# Each fills its last parameter. A script may leave that out, and gets a new object.
FILLS = {f"tlr_find_{name}" for name in "range field wall_distances route zones".split()}

# After each of these a field or a route remembers a kind of unit. The values name the two in C.
RESULT = "tlg_handle_of(call->result)"
REMEMBERS = {
    **{f"tlr_find_{n}": f"{RESULT}, call->unit" for n in ("field", "wall_distances", "route")},
    **{f"tlr_field_{n}": "call->self, call->unit" for n in ("settle", "flee")},
    "tlr_route_clone": f"{RESULT}, call->self->unit",
}

# These need the pointers that their object holds, as do the functions that keep their arguments.
KEEPS = {
    "tlr_crowd_save",
    "tlr_scene_save",
    "tlg_world_create_search",
}

# The world keeps the mover to which each of these gives an index.
PREPARES = {"tlr_mover_prepare_index", "tlr_mover_keep_regions", "tlr_mover_load_index"}

# A world that was built from layers refuses these.
MOVES_ORIGIN = {"tlr_world_scroll", "tlr_world_set_origin"}

# These optional parameters come after the Dictionary of options, which is given more often.
RARE = {"from_level", "to_level", "into"}

# Parameters that a script may leave out, with their values.
DEFAULTS = dict.fromkeys("level from_level to_level formation clamp".split(), 0) | {
    "fraction": 1,
    "cell_size": 1,
}
OPTIONAL = {"changed", "colors", "tlr_light_map_at.visible", "tlr_crowd_save.rules"} | {
    "tlr_crowd_load.rules"
}

# Members that the add-on sets itself, or that mean nothing to a script.
HIDDEN = {
    "struct_size",
    "allocator",
    "tlr_load_options.host",
    "tlr_path_options.mover",
    "tlr_path_options.pause_after",
    "tlr_fov_options.list",
    "tlr_object_def.kind",
    "tlr_scene_names.kinds",
    "tlr_scene_names.kind_count",
    "tlr_scene_names.number_of",
    "tlr_scene_names.data_of",
}

# What a callback answers in place of a script that has failed.
FALLBACKS = {"tlr_step_cost_fn": "TLR_COST_INFINITE", "tlr_score_fn": "TLR_NO_SCORE"}


def class_name(key: str) -> str:
    return "Tilelore" + ("" if key == "main" else pascal_case(key))


def enum_name(name: str) -> str:
    """Godot has a type called Projection."""
    return "ScreenProjection" if name == "tlr_projection" else pascal_case(name)


def class_of(function: Function) -> str:
    name = function.name[4:]
    bases = [parameter.type.base for parameter in function.parameters]
    given = [p.type.base for p in function.parameters if p.type.depth == 1]
    for key, c_type in CLASSES.items():
        is_extra = function.name.startswith("tlg_")
        if name.startswith(f"{key}_") and (is_extra or c_type in given):
            return key
    if bases and bases[0] in CLASS_OF_TYPE:
        return CLASS_OF_TYPE[bases[0]]
    needs_world = {*OF_THE_WORLD, "tlr_mover", "tlr_cell", "tlr_item"} & set(bases)
    return "world" if needs_world else "main"


def method_name(function: Function, key: str) -> str:
    if function.name in RENAMED:
        return RENAMED[function.name]
    name = function.name[4:]
    for prefix in (key, "surface", "mover", "query"):
        name = name.removeprefix(f"{prefix}_")
    made, _, verb = name.rpartition("_")
    return f"{verb}_{made}" if made in CLASSES and verb in ("create", "load") else name


def point_kind(header: str, owner: str, name: str) -> str:
    """Whether a tlr_point lies in the world's space, so that a script sees it as a layer's pixel."""
    if name == "leg":
        return "leg"
    is_on_screen = header in ("surface_layout.h", "io_tiled.h") and name != "point"
    is_in_window = header in ("view.h", "scene_draw.h") or owner.startswith("tlr_picture_side")
    is_plain = name in ("pixel", "pixels", "least", "most", "cell_size")
    return "vector2" if is_on_screen or is_in_window or is_plain else "point"
