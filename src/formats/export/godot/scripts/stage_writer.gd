@tool
extends RefCounted
## From Chaselab. Writes a scene as a stage, in the scene's own coordinates, so that logged traces line up.

const Ground := preload("chaselab_plane.gd")
const Cast := preload("scene_cast.gd")
const Shapes := preload("scene_shapes.gd")
const SMALLEST_CELL: float = 0.25
const MOST_CELLS: float = 1020.0
const BUNDLED: PackedStringArray = ["normal", "anticipater", "wander", "guard", "sentry", "roamer", "turret", "soldier", "brute", "archer", "pacer"]

## A ChaselabLink in the scene gives its own.
var pixels_a_metre: float = 32.0

var _shapes: Shapes


## Returns what went wrong, or "". A file that is there already is kept as a .bak.
func write(root: Node, path: String) -> String:
	var nodes: Array = [root] + root.find_children("*", "", true, false)
	var player: Node = null
	var listed: Array = []
	for node: Node in nodes:
		if node.get(&"state_variable") != null:
			pixels_a_metre = node.pixels_a_metre
			listed = node.enemies
			player = node.player if node.player else player
	var found := Cast.new(nodes, listed, player)
	player = found.player
	if player == null:
		return "Name the player's node \"Player\", or put it in the group \"player\"."
	_gather(nodes, found)
	if _shapes.walls.is_empty() and _shapes.lines.is_empty() and _shapes.floors.is_empty():
		return "Nothing in the scene collides with the player or an enemy, and it has no baked navigation region."
	var names: Array = []
	var lines: PackedStringArray = []
	for body: Node in found.enemies:
		names.append(Ground.unique_name(body, names))
		lines.append("        (name: %s, %s, %s),\n" % [_quoted(names[-1]), _pose(body), _rules(body)])
	var text: String = _stage(root, player, lines)
	if FileAccess.file_exists(path):
		DirAccess.copy_absolute(path, path + ".bak")
	var file := FileAccess.open(path, FileAccess.WRITE)
	return "" if file and file.store_string(text) else "Cannot write %s." % path


## A stage with no chasers, whose map holds at least [param room].
func bare_level(root: Node, found: Cast, room: Rect2) -> String:
	_gather([root] + root.find_children("*", "", true, false), found)
	_shapes.extent.append_array([room.position, room.end])
	return _stage(root, found.player, [])


func _gather(nodes: Array, found: Cast) -> void:
	var actors: Array = found.enemies + [found.player]
	var is_scenery := func(node: Node) -> bool: return not actors.any(func(actor: Node) -> bool: return actor.is_ancestor_of(node))
	_shapes = Shapes.new(nodes.filter(is_scenery), found.mask(), found.player.global_position, pixels_a_metre)


func _stage(root: Node, player: Node, chasers: PackedStringArray) -> String:
	var cast: String = "    player: (%s),\n    chasers: [\n%s    ],\n" % [_pose(player), "".join(chasers)]
	return "Stage(\n    format: 3,\n    name: %s,\n%s%s)\n" % [_quoted(root.name), _map(), cast]


## Chaselab reads an enemy's own script, and takes its exported values by the script's names.
func _rules(body: Node) -> String:
	var rules: Node = Ground.rules_of(body)
	var holder: Node = rules if rules else body
	var script: Script = holder.get_script()
	var preset: String = "guard"
	var values: PackedStringArray = []
	var route: PackedStringArray = []
	if rules:
		var own: String = script.get_script_constant_map().get("PRESET_NAME", "").to_lower()
		preset = own if own in BUNDLED else preset
	elif script:
		preset = ProjectSettings.globalize_path(script.resource_path) + ("#%s" % pixels_a_metre if body is Node2D else "")
	for property: Dictionary in script.get_script_property_list() if script else []:
		var value: Variant = holder.get(property.name) if property.usage & PROPERTY_USAGE_EDITOR else null
		if not rules and (value is float or value is int or value is bool):
			values.append("%s: %s" % [_quoted(property.name), float(value)])
		elif value is Array and route.is_empty() and property.name != "zones":
			for item: Variant in value:
				var point: Variant = holder.get_node_or_null(item) if item is NodePath else item
				if point is Node2D or point is Node3D:
					route.append(_point(point))
	return "preset: %s, set: {%s}, route: [%s]" % [_quoted(preset), ", ".join(values), ", ".join(route)]


func _map() -> String:
	var box := Rect2(_shapes.extent[0], Vector2.ZERO)
	for point: Vector2 in _shapes.extent:
		box = box.expand(point)
	var cell: float = SMALLEST_CELL * maxf(1.0, ceilf(maxf(box.size.x, box.size.y) / MOST_CELLS / SMALLEST_CELL))
	var low: Vector2 = (box.position / cell + Vector2.ONE * 0.1).floor()
	var size := Vector2i(((box.end / cell - Vector2.ONE * 0.1).ceil() - low).max(Vector2.ONE))
	var letters := PackedByteArray(("." if _shapes.floors.is_empty() else "=").repeat(size.x * size.y).to_ascii_buffer())
	var to_cells := Transform2D(0.0, Vector2.ONE / cell, 0.0, -low)
	# A wall takes a cell that it reaches well into, so that a thin one is not lost.
	for kind: Array in [[_shapes.floors, ".", 0.0], [_shapes.walls, "#", 0.4]]:
		for polygon: PackedVector2Array in kind[0]:
			for grown: PackedVector2Array in Geometry2D.offset_polygon(to_cells * polygon, kind[2] + 0.01, Geometry2D.JOIN_MITER):
				_paint(letters, size, grown, kind[1].unicode_at(0))
	var ends: PackedVector2Array = to_cells * _shapes.lines
	for wall: PackedVector2Array in _shapes.walls:
		ends.append_array(_spine(to_cells * wall))
	for first: int in range(0, ends.size(), 2):
		_paint_line(letters, size, ends[first], ends[first + 1])
	var rows: PackedStringArray = []
	for row: int in range(size.y - 1, -1, -1):
		rows.append('        "%s",\n' % letters.slice(row * size.x, (row + 1) * size.x).get_string_from_ascii())
	return "    cell_size: %s,\n    origin: (%s, %s),\n    clearance: %s,\n    map: [\n%s    ],\n" % [cell, low.x * cell, (low.y + size.y) * cell, _shapes.clearance, "".join(rows)]


func _paint(letters: PackedByteArray, size: Vector2i, polygon: PackedVector2Array, letter: int) -> void:
	var box: Rect2 = Array(polygon).reduce(func(own: Rect2, point: Vector2) -> Rect2: return own.expand(point), Rect2(polygon[0], Vector2.ZERO))
	for row: int in range(maxi(0, floori(box.position.y)), mini(size.y, ceili(box.end.y))):
		for column: int in range(maxi(0, floori(box.position.x)), mini(size.x, ceili(box.end.x))):
			if Geometry2D.is_point_in_polygon(Vector2(column + 0.5, row + 0.5), polygon):
				letters[row * size.x + column] = letter


## The edges of a wall that is so thin that it could pass between the cells' centres, as pairs of ends.
func _spine(polygon: PackedVector2Array) -> PackedVector2Array:
	var ends: PackedVector2Array = []
	if Geometry2D.offset_polygon(polygon, -0.1).is_empty():
		for corner: int in polygon.size():
			ends.append_array([polygon[corner - 1], polygon[corner]])
	return ends


## No two of its cells meet only at a corner.
func _paint_line(letters: PackedByteArray, size: Vector2i, from: Vector2, to: Vector2) -> void:
	var steps: int = ceili(from.distance_to(to) * 2.0) + 1
	var last := Vector2i(from.floor())
	for step: int in steps + 1:
		var here := Vector2i(from.lerp(to, float(step) / steps).floor())
		for cell: Vector2i in [Vector2i(last.x, here.y), here]:
			if Rect2i(Vector2i.ZERO, size).has_point(cell):
				letters[cell.y * size.x + cell.x] = "#".unicode_at(0)
		last = here


func _point(node: Node) -> String:
	var place: Vector2 = Ground.place_of(node, pixels_a_metre)
	_shapes.extent.append(place)
	return "(%s, %s)" % [String.num(place.x, 5), String.num(place.y, 5)]


func _pose(node: Node) -> String:
	return "at: %s, heading: %s" % [_point(node), Ground.heading_of(node)]


func _quoted(text: String) -> String:
	return '"%s"' % text.replace("\\", "\\\\").replace('"', '\\"')
