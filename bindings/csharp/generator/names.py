"""The C# name of each C declaration, and the few choices that api.json cannot make."""

from model import Api, camel_case, pascal_case

API = Api()

# These differ from the C names, mostly so as not to clash with .NET, MonoGame or Unity.
TYPES = {
    "tlr_coords": "Cell",
    "tlr_encoding": "MapEncoding",
    "tlr_format": "MapFormat",
    "tlr_light": "LightDef",
    "tlr_mask": "TileMask",
    "tlr_mesh": "SurfaceMesh",
    "tlr_objects": "ObjectList",
    "tlr_path": "CellPath",
    "tlr_point": "Point2",
    "tlr_projector": "ViewProjector",
    "tlr_range": "MoveRange",
    "tlr_screen": "ScreenLayout",
    "tlr_sixths": "SixthLine",
    "tlr_span": "HeightSpan",
    "tlr_tile": "ViewTile",
    "tlr_turns": "TurnPath",
    "tlr_vector": "Point3",
    "tlr_view": "SurfaceView",
}

METHODS = {
    "tlr_cell_set_has": "Contains",
    "tlr_cell_set_list": "GetCells",
    "tlr_cell_set_words": "GetWords",
    "tlr_check_reach": "CanReach",
    "tlr_field_cells": "GetCells",
    "tlr_field_owners": "GetOwners",
    "tlr_field_value": "GetValue",
    "tlr_field_values": "GetValues",
    "tlr_query_kernel": "LastKernel",
    "tlr_query_searched_cells": "LastSearchedCells",
    "tlr_range_cells": "GetCells",
    "tlr_range_cost": "CostTo",
    "tlr_range_path": "PathTo",
    "tlr_refine_route": "Refine",
    "tlr_surface_describe": "Info",
}

# The start of the constants of each unnamed C enum, its C# name, and whether they are bits.
UNNAMED_ENUMS = {
    "TLR_BLOCKS_": ("Blocks", True),
    "TLR_EFFECT_": ("Effects", True),
    "TLR_FEATURE_": ("FeatureKind", False),
    "TLR_FIELD_": ("FieldFlags", True),
    "TLR_GEN_": ("GenStages", True),
    "TLR_IGNORE_": ("IgnoredSolids", True),
    "TLR_LAYER_": ("Layer", False),
    "TLR_SPAN_": ("SpanFlags", True),
    "TLR_TERRAIN_": ("TerrainFlags", True),
}

# The C# types of integers that mean more than a number, by C type, name, or owner and name.
INTEGERS = {
    "tlr_item": "uint",
    "tlr_layer": "Layer",
    "tlr_object": "ObjectId",
    "blocks": "Blocks",
    "colours": "uint",
    "effects": "Effects",
    "flips": "uint",
    "gid": "uint",
    "gids": "uint",
    "ignore": "IgnoredSolids",
    "masks": "uint",
    "span_flags": "SpanFlags",
    "stages": "GenStages",
    "tlr_feature.kind": "FeatureKind",
    "tlr_feature_name.kind": "FeatureKind",
    "tlr_field_options.flags": "FieldFlags",
    "tlr_prefab_span.flags": "SpanFlags",
    "tlr_span.flags": "SpanFlags",
    "tlr_world_blocks.returns": "Blocks",
    "tlr_world_define_terrain.flags": "TerrainFlags",
    "tlr_world_edge_blocks.returns": "Blocks",
    "tlr_world_ground_blocks.returns": "Blocks",
    "tlr_world_terrain_flags.returns": "TerrainFlags",
    # A surface that is still being defined has only numbers for its cells.
    "tlr_edge_list_def.ends": "int",
    "tlr_graph_def.neighbours": "int",
}

# Users never see these types. The code in ../src uses some of them.
HIDDEN_TYPES = {
    f"tlr_{name}"
    for name in "allocator batch coords element error host jobs line_step line_walk meeting "
    "mover_cache object_call object_kind path_answers print_options query reply save_options "
    "scenario scene_names threads trip".split()
}

# The code in ../src sets these members, or they have no use in C#.
HIDDEN_MEMBERS = {
    "allocator",
    "culprit",
    "struct_size",
    "tlr_fov.in_sight",
    "tlr_fov.set",
    "tlr_fov_options.list",
    "tlr_image_options.force",
    "tlr_load_options.details",
    "tlr_load_options.host",
    "tlr_object_def.kind",
    "tlr_path_options.pause_after",
}

# The code in ../src calls these functions, so they get no generated method.
BY_HAND = [
    "tlr_*_destroy",
    "tlr_*_error",
    "tlr_*_init",
    "tlr_batch_*",
    "tlr_cost*_steps",
    "tlr_crowd_load",
    "tlr_crowd_save",
    "tlr_escape_text",
    "tlr_find_paths",
    "tlr_load",
    "tlr_mover_cache_*",
    "tlr_query_create",
    "tlr_reply_*",
    "tlr_resume_path",
    "tlr_route_clone",
    "tlr_scene_add",
    "tlr_scene_clone",
    "tlr_scene_load",
    "tlr_scene_save",
    "tlr_world_?et_layer",
    "tlr_world_scroll",
]

KEYWORDS = {"base", "class", "default", "event", "fixed", "in", "object", "out", "ref", "string"}


def pascal(name: str) -> str:
    return pascal_case(name).replace("3d", "3D").replace("Astar", "AStar").replace("astar", "AStar")


def type_name(name: str) -> str:
    return TYPES.get(name) or pascal(name)


def identifier(name: str) -> str:
    return f"@{name}" if name in KEYWORDS else name


def parameter_name(name: str) -> str:
    return "target" if name == "object" else identifier(camel_case(name))


def enum_member(word: str) -> str:
    return pascal(word.removeprefix("3d-"))


def unnamed_enum_of(constant: str) -> tuple[str, str] | None:
    """The C# enum and member for a constant of an unnamed C enum."""
    for prefix, (name, _) in UNNAMED_ENUMS.items():
        if constant.startswith(prefix) and constant not in API.raw["macros"]:
            return name, pascal(constant.removeprefix(prefix))
    return ("Layer", "None") if constant == "TLR_NO_LAYER" else None
