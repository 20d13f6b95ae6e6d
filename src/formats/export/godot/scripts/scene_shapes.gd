@tool
extends RefCounted
## From Chaselab. Gathers what blocks the way in a scene, as the engine has it, flat and in metres.
##
## In 3D the level is one flat storey: the floor under the player, and whatever reaches into a body's height above that.

const Ground := preload("chaselab_plane.gd")
## In metres above the floor. What is lower is stepped over, and what is higher is walked under.
const KNEES: float = 0.45
const HEAD: float = 1.4
## In metres. It stands for a boundary that has no end.
const ENDLESS: float = 2000.0

var walls: Array[PackedVector2Array] = []
## Walls of no thickness, as pairs of ends.
var lines: PackedVector2Array = []
## With any, nobody walks off them.
var floors: Array[PackedVector2Array] = []
## Points that the map has to hold.
var extent: PackedVector2Array = []
var clearance: float = 0.25

var _pixels_a_metre: float
var _mask: int
var _hulls: Array[PackedVector3Array] = []
var _faces: PackedVector3Array = []
var _has_endless_floor: bool = false


## [param mask] has the layers that stop the cast, and [param stand] is the player's place.
func _init(nodes: Array, mask: int, stand: Variant, pixels_a_metre: float) -> void:
	_mask = mask
	_pixels_a_metre = pixels_a_metre
	for node: Node in nodes:
		_take(node)
	if stand is Vector3:
		_cut_storey(stand)


func _take(node: Node) -> void:
	var body: Node = node.get_parent()
	var is_static: bool = (body is StaticBody2D or body is StaticBody3D) and body.collision_layer & _mask and not node.get(&"disabled")
	if node is TileMapLayer and node.tile_set and node.enabled:
		_take_tiles(node, [], node.collision_enabled)
	elif node.is_class("TileMap") and node.tile_set:
		for layer: int in node.get_layers_count():
			_take_tiles(node, [layer], node.is_layer_enabled(layer))
	elif node is CollisionPolygon2D and is_static:
		_take_polygon(node.global_transform * node.polygon, node.build_mode == CollisionPolygon2D.BUILD_SEGMENTS)
	elif node is CollisionShape2D and is_static and node.shape:
		_take_flat_shape(node.shape, node.global_transform)
	elif node is CollisionShape3D and is_static and node.shape:
		_take_shape(node.shape, node.global_transform)
	elif node is CollisionPolygon3D and is_static:
		_take_prisms(node)
	elif node is CSGShape3D and node.is_root_shape() and node.use_collision and node.collision_layer & _mask:
		# Its mesh is otherwise made at the end of the frame.
		node.call(&"_update_shape")
		if node.get_meshes().size() > 1:
			_faces.append_array(node.global_transform * node.get_meshes()[1].get_faces())
	elif node is GridMap and node.mesh_library and node.collision_layer & _mask:
		_take_grid_map(node)
	elif node is NavigationRegion3D and node.enabled and node.navigation_mesh:
		_take_region(node, node.navigation_mesh, node.navigation_mesh.agent_radius)
	elif node is NavigationRegion2D and node.enabled and node.navigation_polygon:
		_take_region(node, node.navigation_polygon, node.navigation_polygon.agent_radius / _pixels_a_metre)


## The older TileMap's methods take a layer first, which [param layer] then holds.
func _take_tiles(map: Node2D, layer: Array, collides: bool) -> void:
	var tiles: TileSet = map.tile_set
	var used: Rect2i = map.get_used_rect()
	var corners := PackedVector2Array([used.position * tiles.tile_size, used.end * tiles.tile_size])
	extent.append_array(_flat(map.global_transform * corners))
	for cell: Vector2i in map.callv(&"get_used_cells", layer) if collides else []:
		var data: TileData = map.callv(&"get_cell_tile_data", layer + [cell])
		var flags: int = map.callv(&"get_cell_alternative_tile", layer + [cell])
		var turning := Transform2D.IDENTITY
		if flags & TileSetAtlasSource.TRANSFORM_TRANSPOSE:
			turning = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
		var across: float = -1.0 if flags & TileSetAtlasSource.TRANSFORM_FLIP_H else 1.0
		var down: float = -1.0 if flags & TileSetAtlasSource.TRANSFORM_FLIP_V else 1.0
		var placing: Transform2D = map.global_transform * turning.scaled(Vector2(across, down)).translated(map.map_to_local(cell))
		for physics: int in tiles.get_physics_layers_count() if data else 0:
			for polygon: int in data.get_collision_polygons_count(physics) if tiles.get_physics_layer_collision_layer(physics) & _mask else 0:
				_take_polygon(placing * data.get_collision_polygon_points(physics, polygon), false)


func _take_polygon(points: PackedVector2Array, is_hollow: bool) -> void:
	var corners: PackedVector2Array = _flat(points)
	extent.append_array(corners)
	if is_hollow:
		for corner: int in corners.size():
			lines.append_array([corners[corner - 1], corners[corner]])
	elif corners.size() > 2:
		walls.append(corners)


func _take_flat_shape(shape: Shape2D, placing: Transform2D) -> void:
	var box: Rect2 = shape.get_rect()
	if shape is ConvexPolygonShape2D:
		_take_polygon(placing * shape.points, false)
	elif shape is SegmentShape2D or shape is ConcavePolygonShape2D:
		var ends: PackedVector2Array = shape.segments if shape is ConcavePolygonShape2D else PackedVector2Array([shape.a, shape.b])
		lines.append_array(_flat(placing * ends))
		extent.append_array(_flat(placing * ends))
	elif shape is WorldBoundaryShape2D:
		var along: Vector2 = shape.normal.orthogonal() * ENDLESS * _pixels_a_metre
		var edge: Vector2 = shape.normal * shape.distance
		lines.append_array(_flat(placing * PackedVector2Array([edge - along, edge + along])))
	elif shape is CircleShape2D or shape is CapsuleShape2D:
		var outline: PackedVector2Array = []
		for corner: int in 16:
			var direction := Vector2.from_angle((corner + 0.5) * TAU / 16.0)
			outline.append(direction.sign() * (box.size / 2.0 - Vector2.ONE * shape.radius) + direction * shape.radius)
		_take_polygon(placing * outline, false)
	elif shape is RectangleShape2D:
		var outline := PackedVector2Array([box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)])
		_take_polygon(placing * outline, false)


func _take_shape(shape: Shape3D, placing: Transform3D) -> void:
	if shape is ConcavePolygonShape3D:
		_faces.append_array(placing * shape.get_faces())
	elif shape is WorldBoundaryShape3D or shape is HeightMapShape3D:
		_has_endless_floor = true
	elif shape is ConvexPolygonShape3D:
		_hulls.append(placing * shape.points)
	elif not shape is SeparationRayShape3D:
		_hulls.append(placing * PackedVector3Array(shape.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX]))


func _take_prisms(node: CollisionPolygon3D) -> void:
	for piece: PackedVector2Array in Geometry2D.decompose_polygon_in_convex(node.polygon):
		var corners: PackedVector3Array = []
		for corner: Vector2 in piece:
			corners.append_array([Vector3(corner.x, corner.y, -node.depth / 2.0), Vector3(corner.x, corner.y, node.depth / 2.0)])
		_hulls.append(node.global_transform * corners)


func _take_grid_map(map: GridMap) -> void:
	for cell: Vector3i in map.get_used_cells():
		var turning: Basis = map.get_cell_item_basis(cell).scaled(Vector3.ONE * map.cell_scale)
		var placing: Transform3D = map.global_transform * Transform3D(turning, map.map_to_local(cell))
		var item: int = map.get_cell_item(cell)
		var shapes: Array = map.mesh_library.get_item_shapes(item) if item in map.mesh_library.get_item_list() else []
		for first: int in range(0, shapes.size() - 1, 2):
			_take_shape(shapes[first], placing * shapes[first + 1])


## A navigation mesh stops one radius short of each wall, and Chaselab keeps that radius itself.
func _take_region(region: Node, mesh: Resource, radius: float) -> void:
	var corners: PackedVector2Array = _flat(region.global_transform * mesh.get_vertices())
	for polygon: int in mesh.get_polygon_count():
		var outline := PackedVector2Array(Array(mesh.get_polygon(polygon)).map(corners.get))
		clearance = maxf(0.05, radius)
		for grown: PackedVector2Array in Geometry2D.offset_polygon(outline, radius, Geometry2D.JOIN_MITER):
			floors.append(grown)
			extent.append_array(grown)


func _cut_storey(stand: Vector3) -> void:
	var solids: Array[PackedVector3Array] = _hulls.duplicate()
	for first: int in range(0, _faces.size() - 2, 3):
		solids.append(_faces.slice(first, first + 3))
	var level: float = _floor_under(stand, solids)
	var needs_floor: bool = floors.is_empty() and not _has_endless_floor and is_finite(level)
	level = level if is_finite(level) else stand.y
	for solid: PackedVector3Array in solids:
		var box: AABB = _bounds(solid)
		var is_wall: bool = box.end.y > level + KNEES and box.position.y < level + HEAD
		if is_wall or needs_floor and absf(box.end.y - level) <= KNEES:
			var outline: PackedVector2Array = Geometry2D.convex_hull(_flat(solid))
			extent.append_array(outline)
			# An upright face has no area from above. The hull's first point comes again at its end.
			if is_wall and solid.size() == 3:
				for corner: int in outline.size() - 1:
					lines.append_array([outline[corner], outline[corner + 1]])
			if outline.size() > 3:
				(walls if is_wall else floors).append(outline.slice(0, -1))


## The top of the highest thing that is not much above [param stand], or -INF.
func _floor_under(stand: Vector3, solids: Array[PackedVector3Array]) -> float:
	var level: float = -INF
	var point: Vector2 = Ground.flat(stand, _pixels_a_metre)
	for solid: PackedVector3Array in solids:
		var top: float = _bounds(solid).end.y
		if top > level and top < stand.y + KNEES and Geometry2D.is_point_in_polygon(point, Geometry2D.convex_hull(_flat(solid))):
			level = top
	return level


func _bounds(corners: PackedVector3Array) -> AABB:
	var box := AABB(corners[0] if corners.size() else Vector3.ZERO, Vector3.ZERO)
	for corner: Vector3 in corners:
		box = box.expand(corner)
	return box


func _flat(points: Variant) -> PackedVector2Array:
	return PackedVector2Array(Array(points).map(Ground.flat.bind(_pixels_a_metre)))
