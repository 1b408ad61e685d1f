"""Where the Python API departs from what the generator would make of api.json by itself.

A new function or option needs a line here only if it wants another name, default or result.
"""

from dataclasses import dataclass, field

from model import pascal_case

# The code in native/ or the generated tables call these, and Python has no method for each.
INTERNAL = """
    *_init *_destroy *_error tlr_status_text tlr_cost_*_steps tlr_costs_*_steps tlr_query_create
    tlr_mover_cache_get tlr_mover_cache_hold tlr_batch_create tlr_find_paths tlr_load tlr_reply_*
    tlr_world_[gs]et_layer tlr_range_count tlr_range_cells tlr_cell_set_has tlr_cell_set_count
    tlr_cell_set_list tlr_cell_set_*_mask tlr_cell_set_word_count tlr_crowd_next
""".split()

# These may run for milliseconds and change no layer, so other threads run meanwhile.
RELEASE_THE_GIL = """
    tlr_lines_of_sight tlr_lines_of_sight_3d tlr_plan_crowd tlr_mover_prepare_index tlr_find_field
    tlr_find_wall_distances tlr_field_flow tlr_field_settle tlr_field_flee tlr_count_threats
    tlr_merge_fields_of_view
""".split()

PROPERTIES = """
    tlr_world_cell_count tlr_world_surface tlr_surface_describe tlr_surface_topology tlr_fog_visible
    tlr_fog_explored tlr_crowd_occupied tlr_field_is_current tlr_range_is_current
""".split()

# Members that Python does not show, as MEMBER or STRUCT.MEMBER.
HIDDEN = """
    struct_size error allocator context culprit cut_edges
    path_options.mover path_options.diagonals path_options.straight path_options.diagonal
    path_options.pause_after field_options.flags fov_options.list fov.set fov.in_sight cover.extents
    object_def.kind object_def.data object_info.kind object_info.data scene_names.kinds
    scene_names.kind_count scene_names.number_of scene_names.data_of image_options.force
    load_options.details load_options.files load_options.file_count load_options.host
""".split()

# Pointers to options whose keywords stand beside those of the struct itself.
FLATTENED = """
    fov_options.sight light.options unit_def.rules walk_options.rules object_def.body
    scene_camera.screen load_options.grid load_options.tiled
""".split()

# The members of options that are parameters, each with its default or None if it is required.
POSITIONAL: dict[str, dict[str, str | None]] = {
    "tlr_surface_def": {"width": "None", "height": "None"},
    "tlr_light": {"cell": None, "radius": "None"},
    "tlr_object_def": {"cell": "None"},
}

# How many members a named tuple must be given, where that is not the usual number.
REQUIRED_MEMBERS = {"tlr_hex": 2, "tlr_viewer": 2}

# These answers and objects have a `status`.
HAVE_A_STATUS = (
    "tlr_path tlr_waypoints tlr_turns tlr_crowd_plan tlr_line tlr_range tlr_route".split()
)

# The methods of these objects take rules, which start from the mover that the object was made for.
REMEMBER_A_MOVER = ("field", "route")
# These search again, so their field remembers their mover.
REFILL_THEIR_FIELD = ("tlr_field_settle", "tlr_field_flee")

PARAMETER_NAMES = {
    "from": "start",
    "to": "end",
    "from_level": "start_level",
    "to_level": "end_level",
    "bytes": "data",
}

# Defaults of parameters, by name: in C, and in Python.
DEFAULTS = {
    "level": ("0", "0"),
    "from_level": ("0", "0"),
    "to_level": ("0", "0"),
    "flags": ("0", "0"),
    "clamp": ("false", "False"),
    "ink": ("TLR_INK_BLUE", '"blue"'),
    "formation": ("TLR_FORMATION_GATHER", '"gather"'),
    "spread": ("TLR_SPREAD_IN_SIGHT", '"in-sight"'),
    "metric": ("TLR_METRIC_DEFAULT", '"default"'),
    "daring": ("1.2", "1.2"),
    "weight": ("1", "1.0"),
    "length": ("1", "1.0"),
    "one_way": ("true", "True"),
    "pause_after": ("0", "0"),
}

# The function in native/rules.c for each kind of callback, and the type of the Python function.
CALLBACKS = {
    "step_cost": ("py_call_step_cost", "Callable[[Cell, Cell, float], float | None]"),
    "score": ("py_call_score", "Callable[[Cell], float | None]"),
    "choose": ("py_call_choose", "Callable[[Cell, Cell], bool]"),
    "progress": ("py_call_progress", "Callable[[int, int], bool | None]"),
}


@dataclass(frozen=True)
class Plan:
    """One method that a C function becomes. In its C code, the parameter x is the variable a_x."""

    name: str = ""  # "Class.method", or the usual name if empty
    doc: str = ""  # replaces the C comment
    fixed: dict[str, str] = field(default_factory=dict)  # C values of parameters that Python lacks
    defaults: dict[str, tuple[str, str]] = field(default_factory=dict)
    extra: dict[str, str] = field(default_factory=dict)  # more optional parameters, with C types
    lifetime: str = ""  # a py_lifetime, if it is not the usual one
    is_grid: bool = False  # the array that the call writes has a value for each cell
    guard: str = ""  # a condition that is tested as soon as the world is locked
    before: str = ""
    after: str = ""
    result: tuple[str, str] | None = None  # a C expression, and its type in Python


ANY_RADIUS = {"radius": ("TLR_ANY_RADIUS", "None")}
IN_SIGHT = "py_copy_in_sight(call.space, a_{})"
SEARCH_STATUS = "if (!PyErr_Occurred()) call.self->status = status;"
OPTIONAL_TILE = ("py_make(NULL, NULL, &py_type_index, &returned)", "int | None")


def items_of(answer: str, member: str, key: str) -> tuple[str, str]:
    """An answer that is nothing but a list becomes a tuple."""
    items = f"&py_type_{key}, {answer}->{member}, py_list_shape({answer}->count)"
    return f"py_make_many(call.space, NULL, {items})", f"tuple[{pascal_case(key)}, ...]"


def sight_plans(name: str, between: str) -> list[Plan]:
    """A question of sight becomes a quick test, and a slower method that explains."""
    return [
        Plan(doc=f"Returns whether there is line of sight {between}.", fixed={"why": "NULL"}),
        Plan(f"World.{name}", f"Returns the ray {between}, and the first obstacle on it."),
    ]


# These functions' C comments are mostly about their buffers.
DOCS = {
    "tlr_lines_of_sight": "Returns whether each start sees its end. Either may be a single cell.",
    "tlr_lines_of_sight_3d": "Returns whether there is line of sight for each pair of spans.",
    "tlr_count_threats": "Returns how many of the enemies, which are Viewers, see each cell.",
    "tlr_find_shot": "Tests sight between two Combatants, and finds the target's cover.",
    "tlr_find_route": "Plans a route along a cheapest path. Its status is that of find_path().",
    "tlr_world_item_spans": "Returns an item's spans, by cell and then by z.",
    "tlr_world_attachment": "Returns the named attachment, or no bytes if there is none.",
    "tlr_scene_way": "Returns the waypoints that lie ahead of a walking object, with the end.",
    "tlr_range_path": "Returns the path to a cell, with both ends. It is empty outside the range.",
    "tlr_tiled_footprint": "Returns the cells that an object covers.",
    "tlr_cell_set_words": "Returns the bits of the set, for load_words().",
}

PLANS: dict[str, list[Plan]] = {
    **{name: [Plan(doc=doc)] for name, doc in DOCS.items()},
    "tlr_world_create_on": [Plan("World.from_surface")],
    "tlr_world_set_blocks": [Plan(defaults={"blocks": ("TLR_BLOCKS_BOTH", "True")})],
    "tlr_world_set_edge_blocks": [Plan(defaults={"blocks": ("TLR_BLOCKS_BOTH", "True")})],
    "tlr_surface_create_graph": [Plan("Surface.from_graph")],
    "tlr_surface_create_edge_list": [Plan("Surface.from_edge_list")],
    "tlr_surface_create_mesh": [Plan("Surface.from_mesh")],
    "tlr_surface_describe": [Plan("Surface.info")],
    "tlr_mesh_create": [Plan("Surface.to_mesh")],
    "tlr_view_create": [Plan("Projector.view")],
    "tlr_view_tile_of": [Plan(result=OPTIONAL_TILE)],
    "tlr_view_tile_at": [Plan(result=OPTIONAL_TILE)],
    "tlr_view_tile_at_pixel": [Plan(result=OPTIONAL_TILE)],
    "tlr_cell_set_create": [
        Plan(
            doc="Creates a set of these cells, which takes one bit for each cell of the world.",
            extra={"cells": "const tlr_cell_set *"},
            after="if (a_cells) (void)tlr_cell_set_copy(a_set, a_cells);",
        )
    ],
    "tlr_cell_set_copy": [Plan("CellSet.assign")],
    "tlr_query_searched_cells": [
        Plan(f"{owner}.searched_cells", "Returns the cells that the last find_path() has reached.")
        for owner in ("World", "Search")
    ],
    "tlr_query_kernel": [
        Plan("World.last_kernel", "Returns the last search's algorithm, and the nodes it expanded.")
    ],
    "tlr_check_reach": [
        Plan(
            doc="Returns whether a path exists. Without fog, occupied cells, a callback or "
            "one-way ledges, it needs no search.",
            result=("PyBool_FromLong(status == TLR_FOUND)", "bool"),
        )
    ],
    "tlr_check_step": [
        Plan(doc="Returns the cost of one step or link, or None if the rules forbid it.")
    ],
    "tlr_find_path": [
        Plan(
            doc="Finds a cheapest path, with its start and its end. The path is empty, and so "
            'false, if its status is "unreachable". With `nearest`, the status may be "partial".'
        ),
        Plan(
            "Search.find_path",
            'Starts a search. After `pause_after` nodes it returns a path that is "paused".',
            extra={"pause_after": "uint64_t"},
            lifetime="LIFETIME_NEXT_CALL",
            guard="py_run_search(call.self, false)",
            before="a_rules.options.pause_after = a_pause_after;",
            after=SEARCH_STATUS,
        ),
    ],
    "tlr_resume_path": [
        Plan(
            "Search.resume",
            "Goes on with the paused search for `pause_after` more nodes, or to its end if that "
            "is 0. After an edit of the world the search starts again.",
            guard="py_run_search(call.self, true)",
            after=SEARCH_STATUS,
        )
    ],
    "tlr_query_create": [Plan("Search.__new__", "Creates a search for paths that can pause.")],
    "tlr_find_field": [
        Plan(extra={"owners": "bool"}, before="if (a_owners) a_options.flags = TLR_FIELD_OWNERS;")
    ],
    "tlr_field_owners": [
        Plan(doc="Returns each source's territory, or None unless the search had `owners=True`.")
    ],
    "tlr_field_values": [
        Plan(doc="Returns a new array of the values, indexed [y, x]. A cell with none has inf.")
    ],
    "tlr_field_step": [
        Plan(
            doc="Returns the next cell on the steepest legal way down. That is `cell` itself if "
            "the unit has arrived or something is in its way, and None if it is cut off."
        )
    ],
    "tlr_find_opened_doors": [Plan(result=items_of("a_doors", "items", "opened_door"))],
    "tlr_find_sixths": [Plan(result=items_of("a_line", "sixths", "sixth"))],
    "tlr_refine_route": [Plan("Route.refine")],
    "tlr_mover_drop_index": [Plan(after="py_release_mover(&call.self->held, a_mover);")],
    "tlr_mover_cache_create": [
        Plan(
            "World.limit_cache",
            "Forgets the movers and indexes that the world has cached, and sets new limits.",
            result=("py_replace_mover_cache(&call, a_cache)", "None"),
        )
    ],
    "tlr_mover_cache_index_bytes": [Plan("World.cached_index_bytes")],
    "tlr_line_of_sight": sight_plans("explain_sight", "between two cells"),
    "tlr_line_of_sight_between": sight_plans("explain_sight_between", "between two points"),
    "tlr_line_of_sight_3d": sight_plans("explain_sight_3d", "between two spans"),
    "tlr_field_of_view": [
        Plan(
            doc="Finds the cells that have line of sight, and the walls that the viewer's light "
            "falls on. A radius of 0 gives the viewer's cell alone, and None has no limit.",
            defaults=ANY_RADIUS,
        ),
        Plan(
            "World.cells_in_sight",
            "Finds a field of view without the lit walls that have no line of sight.",
            defaults=ANY_RADIUS,
            result=(IN_SIGHT.format("seen"), "Fov"),
        ),
    ],
    "tlr_find_exposure": [
        Plan(
            doc="Finds the cells within a radius from which a unit on `cell` can be seen.",
            defaults=ANY_RADIUS,
            result=(IN_SIGHT.format("exposed"), "Fov"),
        )
    ],
    "tlr_find_neighbour_masks": [
        Plan(
            doc="Returns a mask for each cell, for autotiling. With n edges, bit s is set if the "
            "neighbour across slot s matches, and bit n + s if all round the next corner match."
        ),
        Plan(
            "World.neighbour_masks",
            "Returns what find_neighbour_masks() gives for every cell, indexed [y, x].",
            fixed={"cells": "NULL", "count": "call.space->info.cell_count"},
            is_grid=True,
        ),
    ],
    "tlr_fog_set_viewer": [
        Plan(
            doc="Adds or moves the viewer with this id. The change shows after update().",
            defaults=ANY_RADIUS,
        ),
        Plan("Fog.remove_viewer", "Removes the viewer with this id.", fixed={"viewer": "NULL"}),
    ],
    "tlr_light_map_set": [
        Plan("LightMap.set_light", "Adds or changes the light with this id, as of update()."),
        Plan("LightMap.remove_light", "Removes the light with this id.", fixed={"light": "NULL"}),
    ],
    "tlr_scene_order": [
        Plan(doc="Lists the objects that show in the camera's rectangle, back to front."),
        Plan("Scene.objects", "Lists all objects, by level, y and x.", fixed={"camera": "NULL"}),
    ],
    "tlr_scene_pick": [
        Plan(
            doc="Returns the frontmost object whose box covers the pointer's pixel, or None.",
            result=("a_object ? PyLong_FromUnsignedLongLong(a_object) : py_none()", "int | None"),
        )
    ],
    "tlr_picture_set_view": [Plan(lifetime="LIFETIME_NEXT_CALL")],
    "tlr_picture_to_svg": [Plan(doc="Draws the picture as SVG text.")],
}


@dataclass(frozen=True)
class Written:
    """A method or a property that is written by hand in native/."""

    owner: str
    stub: str  # its declaration, or NAME: TYPE for a property
    function: str
    doc: str


BATCH = "starts: Cells, ends: Cells, *, workers: int = 1, **options: Unpack[Rules]"
WRITTEN = [
    Written(
        "World",
        f"find_paths(self, {BATCH}) -> list[Path]",
        "py_find_paths",
        "Finds a path for each pair of cells, on `workers` threads and without the GIL. Either "
        "list may be a single cell.",
    ),
    Written(
        "World",
        f"find_path_costs(self, {BATCH}) -> NDArray[np.float64]",
        "py_find_path_costs",
        "Works like find_paths(), and returns only the costs. Where there is no path, it is inf.",
    ),
    Written(
        "World",
        "_copy_layer(self, layer: str | int, rows: NDArray[Any], is_edit: bool) -> None",
        "py_copy_layer",
        "Copies between a layer and an array of rows.",
    ),
    Written(
        "World",
        "_restore_path(self, cells: Cells, cost: float, length: float, status: Status) -> Path",
        "py_restore_path",
        "Unpickles a path.",
    ),
    Written(
        "World",
        "_restore_fov(self, cells: Cells) -> Fov",
        "py_restore_fov",
        "Unpickles a field of view.",
    ),
    Written(
        "World",
        "details: FileDetails | None",
        "py_world_details",
        "What load() found in the file besides the world, such as a Tiled map's objects.",
    ),
    Written(
        "LightMap",
        "colours(self, visible: Cells | None = None) -> NDArray[np.uint32]",
        "py_light_colours",
        "Returns what at() gives for every cell, indexed [y, x, channel].",
    ),
    Written(
        "Crowd",
        "units(self) -> dict[str, Any]",
        "py_crowd_units",
        'Returns a column for each member of UnitInfo, and the units\' numbers as "unit".',
    ),
    Written(
        "Range", "costs: NDArray[np.float64]", "py_range_costs", "The cost of each of `cells`."
    ),
    Written("", "_load(source: bytes, _host: object, **options: Any) -> World", "py_load", ""),
    *(
        Written(owner, stub, function, doc)
        for owner in ("World", "Surface")
        for stub, function, doc in (
            (
                "array_shape: tuple[int, ...]",
                "py_space_array_shape",
                "(height, width), or (levels, height, width), or (cells,) if it is not flat.",
            ),
            ("cell(self, number: int) -> Cell", "py_cell_of_number", "Returns a number's cell."),
            (
                "number(self, cell: CellLike) -> int",
                "py_number_of_cell",
                "Returns a cell's number, which is its index in a flattened array.",
            ),
        )
    ),
]

CLASS_DOCS = {
    "World": "A map: a surface with walls, costs and other layers. Questions are its methods.",
    "Surface": "The cells of a world, and which are next to which. It never changes.",
    "CellSet": "A set of one world's cells, such as those that are explored or occupied.",
    "Search": "A search for a path that can pause, so that it can be spread over several frames.",
    "Scene": "The objects of a world: where they stand, what they block, and where they walk.",
    "Field": "A Dijkstra map: a cost for each cell, down which units walk. Its methods default to "
    "the keywords of MoverDef that it was filled with.",
    "Fov": "What a viewer sees, as a list of cells in the order of their numbers.",
}
