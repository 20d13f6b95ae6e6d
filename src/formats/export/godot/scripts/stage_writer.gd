@tool
extends RefCounted
## From Chaselab. Writes a scene as a stage, in the scene's own coordinates, so that logged traces line up.
##
## Walls are the collision shapes of tiles and of static bodies. Where there is a navigation region, nobody walks off it.

const Ground := preload("chaselab_plane.gd")
const SMALLEST_CELL: float = 0.25
const MOST_CELLS: float = 1020.0
## In 3D, a shape is a wall if it reaches this far above the player's origin.
const EYE_HEIGHT: float = 0.5
const BUNDLED: PackedStringArray = ["normal", "anticipater", "wander", "guard", "sentry", "roamer", "turret", "soldier", "brute", "archer", "pacer"]

## A ChaselabLink in the scene gives its own.
var pixels_a_metre: float = 32.0

var _walls: Array[PackedVector2Array] = []
var _floors: Array[PackedVector2Array] = []
var _extent: Array[Vector2] = []
var _clearance: float = 0.25
var _eye: float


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
		elif player == null and (node is Node2D or node is Node3D) and (node.is_in_group(&"player") or node.name.to_lower() == "player"):
			player = node
	if player == null:
		return "Name the player's node \"Player\", or put it in the group \"player\"."
	_eye = player.global_position.y + EYE_HEIGHT
	nodes.map(_take_shapes)
	if _walls.is_empty() and _floors.is_empty():
		return "The scene has no tile with a collision shape, no static body and no baked navigation region."
	var chasers: Array = nodes.filter(func(node: Node) -> bool: return node != player and (node in listed or _is_enemy(node)))
	var names: Array = []
	var lines: PackedStringArray = []
	for body: Node in chasers:
		names.append(Ground.unique_name(body, names))
		lines.append("        (name: %s, %s, %s),\n" % [_quoted(names[-1]), _pose(body), _rules(body)])
	var cast: String = "    player: (%s),\n    chasers: [\n%s    ],\n" % [_pose(player), "".join(lines)]
	var text: String = "Stage(\n    format: 2,\n    name: %s,\n%s%s)\n" % [_quoted(root.name), _map(), cast]
	if FileAccess.file_exists(path):
		DirAccess.copy_absolute(path, path + ".bak")
	var file := FileAccess.open(path, FileAccess.WRITE)
	return "" if file and file.store_string(text) else "Cannot write %s." % path


func _is_enemy(node: Node) -> bool:
	return (node is Node2D or node is Node3D) and (node.is_in_group(&"enemies") or Ground.agent_of(node) or Ground.rules_of(node))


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
			for point: Variant in value.filter(func(own: Variant) -> bool: return own is Node2D or own is Node3D):
				route.append(_point(point))
	return "preset: %s, set: {%s}, route: [%s]" % [_quoted(preset), ", ".join(values), ", ".join(route)]


func _take_shapes(node: Node) -> void:
	var is_static: bool = (node.get_parent() is StaticBody2D or node.get_parent() is StaticBody3D) and not node.get(&"disabled")
	if node is TileMapLayer and node.tile_set:
		_take_tiles(node)
	elif node is CollisionPolygon2D and is_static:
		_walls.append(_flat(node.global_transform * node.polygon))
	elif node is CollisionShape2D and is_static and node.shape:
		_walls.append(_flat(node.global_transform * _outline(node.shape)))
	elif node is CollisionShape3D and is_static and node.shape is ConcavePolygonShape3D:
		var faces: PackedVector3Array = node.global_transform * node.shape.get_faces()
		for first: int in range(0, faces.size(), 3):
			_take_solid(faces.slice(first, first + 3))
	elif node is CollisionShape3D and is_static and node.shape:
		_take_solid(node.global_transform * node.shape.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX])
	elif node is NavigationRegion3D and node.navigation_mesh:
		_take_floor(node, node.navigation_mesh, node.navigation_mesh.agent_radius)
	elif node is NavigationRegion2D and node.navigation_polygon:
		_take_floor(node, node.navigation_polygon, node.navigation_polygon.agent_radius / pixels_a_metre)


func _take_tiles(layer: TileMapLayer) -> void:
	var size: Vector2 = layer.tile_set.tile_size
	var used: Rect2i = layer.get_used_rect()
	_extent.append_array(Array(_flat(layer.global_transform * PackedVector2Array([Vector2(used.position) * size, Vector2(used.end) * size]))))
	for cell: Vector2i in layer.get_used_cells():
		var data: TileData = layer.get_cell_tile_data(cell)
		var flips := Vector2(-1 if layer.is_cell_flipped_h(cell) else 1, -1 if layer.is_cell_flipped_v(cell) else 1)
		var turning := Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) if layer.is_cell_transposed(cell) else Transform2D.IDENTITY
		var placing: Transform2D = layer.global_transform * turning.scaled(flips).translated(layer.map_to_local(cell))
		for physics: int in layer.tile_set.get_physics_layers_count() if data and layer.collision_enabled else 0:
			for polygon: int in data.get_collision_polygons_count(physics):
				_walls.append(_flat(placing * data.get_collision_polygon_points(physics, polygon)))


func _outline(shape: Shape2D) -> PackedVector2Array:
	var box: Rect2 = shape.get_rect()
	if shape is ConvexPolygonShape2D:
		return shape.points
	if shape is CircleShape2D:
		return PackedVector2Array(range(16).map(func(corner: int) -> Vector2: return Vector2.from_angle(corner * TAU / 16.0) * shape.radius))
	return PackedVector2Array([box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)])


func _take_solid(corners: PackedVector3Array) -> void:
	var heights: Array = Array(corners).map(func(corner: Vector3) -> float: return corner.y)
	if heights.min() <= _eye and _eye <= heights.max():
		# An upright face has no area from above.
		var widened: PackedVector2Array = _flat(corners) + Transform2D(0.0, Vector2(0.01, 0.003)) * _flat(corners)
		_walls.append(Geometry2D.convex_hull(widened))


## A navigation mesh stops one radius short of each wall, and Chaselab keeps that radius itself.
func _take_floor(region: Node, mesh: Resource, radius: float) -> void:
	var corners: PackedVector2Array = _flat(region.global_transform * mesh.get_vertices())
	_clearance = maxf(0.05, radius)
	for polygon: int in mesh.get_polygon_count():
		var own := PackedVector2Array(Array(mesh.get_polygon(polygon)).map(corners.get))
		_floors.append_array(Geometry2D.offset_polygon(own, radius, Geometry2D.JOIN_MITER))


func _map() -> String:
	var box := Rect2(_extent[0], Vector2.ZERO)
	for points: PackedVector2Array in _walls + _floors + [PackedVector2Array(_extent)]:
		box = Array(points).reduce(func(own: Rect2, point: Vector2) -> Rect2: return own.expand(point), box)
	var cell: float = SMALLEST_CELL * maxf(1.0, ceilf(maxf(box.size.x, box.size.y) / MOST_CELLS / SMALLEST_CELL))
	var low: Vector2 = (box.position / cell + Vector2.ONE * 0.1).floor()
	var size := Vector2i(((box.end / cell - Vector2.ONE * 0.1).ceil() - low).max(Vector2.ONE))
	var letters := PackedByteArray(("." if _floors.is_empty() else "=").repeat(size.x * size.y).to_ascii_buffer())
	var to_cells := Transform2D(0.0, Vector2.ONE / cell, 0.0, -low)
	# A wall takes a cell that it reaches well into, so that a thin one is not lost.
	for kind: Array in [[_floors, ".", 0.0], [_walls, "#", 0.4]]:
		for polygon: PackedVector2Array in kind[0]:
			for grown: PackedVector2Array in Geometry2D.offset_polygon(to_cells * polygon, kind[2] + 0.01, Geometry2D.JOIN_MITER):
				_paint(letters, size, grown, kind[1].unicode_at(0))
	var rows: PackedStringArray = []
	for row: int in range(size.y - 1, -1, -1):
		rows.append('        "%s",\n' % letters.slice(row * size.x, (row + 1) * size.x).get_string_from_ascii())
	return "    cell_size: %s,\n    origin: (%s, %s),\n    clearance: %s,\n    map: [\n%s    ],\n" % [cell, low.x * cell, (low.y + size.y) * cell, _clearance, "".join(rows)]


func _paint(letters: PackedByteArray, size: Vector2i, polygon: PackedVector2Array, letter: int) -> void:
	var box: Rect2 = Array(polygon).reduce(func(own: Rect2, point: Vector2) -> Rect2: return own.expand(point), Rect2(polygon[0], Vector2.ZERO))
	for row: int in range(maxi(0, floori(box.position.y)), mini(size.y, ceili(box.end.y))):
		for column: int in range(maxi(0, floori(box.position.x)), mini(size.x, ceili(box.end.x))):
			if Geometry2D.is_point_in_polygon(Vector2(column + 0.5, row + 0.5), polygon):
				letters[row * size.x + column] = letter


func _flat(points: Variant) -> PackedVector2Array:
	return PackedVector2Array(Array(points).map(Ground.flat.bind(pixels_a_metre)))


func _point(node: Node) -> String:
	_extent.append(Ground.place_of(node, pixels_a_metre))
	return "(%s, %s)" % [String.num(_extent[-1].x, 5), String.num(_extent[-1].y, 5)]


func _pose(node: Node) -> String:
	return "at: %s, heading: %s" % [_point(node), Ground.heading_of(node)]


func _quoted(text: String) -> String:
	return '"%s"' % text.replace("\\", "\\\\").replace('"', '\\"')
