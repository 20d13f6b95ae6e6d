# Godot's bodies, areas, rays and agents. Each class that has no 2D or 3D in its name stands for both, on a
# Node2D or a Node3D.

class Shape extends Resource:
	func lab_reaches(node, at, margin): return Lab.in_circle(at, Lab.unknown_reach(node))

class CircleShape2D extends Shape:
	@export var radius: float = 10.0 if Lab.is_flat() else 0.5
	var height: float = 30.0 if Lab.is_flat() else 2.0
	func lab_reaches(node, at, margin): return Lab.in_circle(at, radius * Lab.size(node)[0] + margin)

class SphereShape3D extends CircleShape2D:
	pass

class CapsuleShape2D extends CircleShape2D:
	func lab_reaches(node, at, margin):
		var axis = Lab.reach(node, Vector2.DOWN if Lab.is_flat() else Vector3.UP)
		var round = radius * Lab.size(node)[0] + margin
		if axis.length() < 0.01:
			return Lab.in_circle(at, round)
		return Lab.in_box(at, Lab.rotation_along(axis), max(height / 2.0 - radius,
				0.0) * axis.length(), 0.0, round)

class CapsuleShape3D extends CapsuleShape2D:
	pass

class CylinderShape3D extends CapsuleShape2D:
	pass

class RectangleShape2D extends Shape:
	var size = Vector2(20, 20) if Lab.is_flat() else Vector3.ONE
	func lab_reaches(node, at, margin):
		var across = size.y * Lab.size(node)[1] if Lab.is_flat() else size.z * Lab.size(node)[2]
		return Lab.in_box(at, node.global_basis, size.x * Lab.size(node)[0] / 2.0 + margin,
				across / 2.0 + margin, 0.0)

class BoxShape3D extends RectangleShape2D:
	pass

class ConvexPolygonShape2D extends Shape:
	func lab_reaches(node, at, margin):
		return Lab.in_polygon(node, Lab.saved(self, "points", "Vector2" if Lab.is_flat() else "Vector3"))

class ConvexPolygonShape3D extends ConvexPolygonShape2D:
	pass

class CollisionShape extends LabSpatial:
	var shape
	var disabled: bool = false
	var debug_color
	func lab_reaches(margin):
		if shape is Shape:
			return not disabled and lab_sized(shape.lab_reaches(self, global_position, margin))
		return not disabled and (shape != null or Lab.is_stand_in(self)) \
				and Lab.in_circle(global_position, Lab.unknown_reach(get_parent()))

class CollisionPolygon extends LabSpatial:
	var polygon: PackedVector2Array
	var disabled: bool = false
	func lab_reaches(margin): return not disabled and lab_sized(Lab.in_polygon(self, polygon))

class CollisionObject extends LabSpatial:
	var collision_layer: int = 1
	var collision_mask: int = 1
	var input_pickable
	func set_collision_layer_value(layer, is_on): collision_layer = lab_with(collision_layer, layer, is_on)
	func set_collision_mask_value(layer, is_on): collision_mask = lab_with(collision_mask, layer, is_on)
	func get_collision_layer_value(layer): return collision_layer & 1 << layer - 1 != 0
	func get_collision_mask_value(layer): return collision_mask & 1 << layer - 1 != 0
	static func lab_with(bits, layer, is_on): return bits | 1 << layer - 1 if is_on else bits & ~(1 << layer - 1)
	func lab_shapes():
		return get_children().filter(func(child): return child is CollisionShape or child is CollisionPolygon)

	func lab_reaches(margin):
		if Lab.is_stand_in(self) and not lab_shapes():
			return Lab.in_circle(global_position, Lab.unknown_reach(self) if self is Area
					else 0.5 * Lab.metre() + margin)
		var is_reached = false
		for shape in lab_shapes():
			is_reached = is_reached or shape.lab_reaches(margin)
		return is_reached

class Area extends CollisionObject:
	signal body_entered
	signal body_exited
	signal area_entered
	signal area_exited
	var monitoring: bool = true
	var monitorable: bool = true
	## the player is {not }in {}
	var lab_has_player = false

	func get_overlapping_bodies(): return lab_bodies() if lab_holds_player() else []
	func get_overlapping_areas(): return lab_areas() if lab_holds_player() else []
	func has_overlapping_bodies(): return get_overlapping_bodies().size() > 0
	func has_overlapping_areas(): return get_overlapping_areas().size() > 0
	func overlaps_body(body): return body in get_overlapping_bodies()
	func overlaps_area(area): return area in get_overlapping_areas()
	func lab_holds_player(): return monitoring and lab_is_on() and lab_reaches(0.0)
	func lab_bodies(): return [Lab.player()] if Lab.is_stand_in(self) or Lab.finds_player(collision_mask, self) else []

	# The player's own areas are taken to be as large as the player. What comes into a hurt box is a hit, and no area.
	func lab_areas():
		if Lab.is_hurt_box(self):
			return []
		if Lab.is_stand_in(Lab.player()):
			return [Lab.add_part(Lab.player(), Area2D if Lab.is_flat() else Area3D)]
		return Lab.all_under(Lab.player()).filter(lab_can_find)

	func lab_can_find(area):
		var is_there = area is Area and area.monitorable \
				and area.lab_shapes().any(func(shape): return not shape.disabled)
		return is_there and area.collision_layer & collision_mask != 0

	func lab_sense():
		var bodies = lab_bodies() if body_entered.lab_is_heard() or body_exited.lab_is_heard() else []
		var areas = lab_areas() if area_entered.lab_is_heard() or area_exited.lab_is_heard() else []
		if not bodies and not areas:
			return
		if lab_holds_player():
			if not lab_has_player:
				lab_has_player = true
				lab_tell(body_entered, bodies)
				lab_tell(area_entered, areas)
		elif lab_has_player:
			lab_has_player = false
			lab_tell(body_exited, bodies)
			lab_tell(area_exited, areas)

	func lab_try_bystander():
		if Lab.finds_others(collision_mask):
			body_entered.emit(Lab.bystander())

	func lab_tell(happening, others):
		for other in others:
			happening.emit(other)

class PhysicsBody extends CollisionObject:
	func get_gravity(): return Vector2.ZERO if Lab.is_flat() else Vector3.DOWN * 9.8
	func lab_bump():
		return Lab.record(KinematicCollision, "collider", Lab.player()) if lab_touches() else lab_wall_bump()
	func lab_wall_bump():
		return Lab.record(KinematicCollision, "collider", Lab.wall()) if Lab.wall_ahead(0.35 * Lab.metre()) else null
	# Solid bodies are held apart, so a touch has to count a little early.
	func lab_touches(): return Lab.finds_player(collision_mask, "bump") and lab_reaches(0.1 * Lab.metre())

	func move_and_collide(step, is_test = false):
		if not is_test:
			global_position += Lab.guess("It is taken to slide along a wall, where this stops it dead", step)
		return lab_bump()

class KinematicCollision:
	func get_collider(): return collider
	func get_normal(): return Lab.guess("A wall is taken to be met head on", -Lab.facing())

class CharacterBody extends PhysicsBody:
	const MOTION_MODE_GROUNDED = 0
	const MOTION_MODE_FLOATING = 1
	# One that floats keeps its velocity whatever it meets.
	var motion_mode: int = MOTION_MODE_GROUNDED
	# The order is given as the velocity is set, so that it stands under the script's own tests.
	var velocity = Vector2.ZERO if Lab.is_flat() else Vector3.ZERO:
		set(wanted):
			if Lab.is_same(wanted, velocity):
				return
			if collision_mask != 0 and motion_mode == MOTION_MODE_GROUNDED and Lab.eases_from(velocity, wanted):
				Lab.doubt("It is taken to keep this velocity at a wall, where the game takes some of it away")
			if Lab.is_noted(self, "slides") and not Lab.is_starting() and not Lab.has_stride():
				Lab.go(wanted)
			velocity = wanted

	func get_real_velocity(): return velocity
	func is_on_wall(): return Lab.wall_ahead(0.35 * Lab.metre())
	func is_on_ceiling(): return false
	func get_wall_normal(): return lab_wall_bump().get_normal()
	func get_last_slide_collision(): return lab_bump()
	func get_slide_collision(position): return lab_bump()
	func get_slide_collision_count(): return 0 if lab_bump() == null else 1

	func is_on_floor():
		if Lab.is_flat() and Lab.carries(self):
			Lab.note(self, "is seen from the side")
		return true

	func move_and_slide():
		if not Lab.carries(self) or Lab.is_starting():
			return false
		Lab.note(self, "slides")
		if Lab.has_stride():
			Lab.shift(velocity * Lab.tick())
		else:
			if not Lab.is_fresh(self, "velocity"):
				Lab.go(Lab.reread(self, "velocity"))
			Lab.count_stride(velocity * Lab.tick())
		Lab.has_moved()
		return lab_bump() != null

class RigidBody extends PhysicsBody:
	signal body_entered
	var mass: float = 1.0
	var linear_damp: float = 0.0
	var freeze: bool = false
	var angular_velocity
	## it is {not }touching the player
	var lab_has_player = false
	var linear_velocity = Vector2.ZERO if Lab.is_flat() else Vector3.ZERO:
		set(wanted):
			if Lab.carries(self) and not Lab.is_starting() and not Lab.is_same(wanted, linear_velocity):
				Lab.go(wanted)
			linear_velocity = wanted

	func apply_central_impulse(impulse):
		linear_velocity += Lab.guess("The speed that it loses to walls and floors is left out", impulse) / mass
	func apply_impulse(impulse, at = null): apply_central_impulse(impulse)
	func apply_central_force(force): apply_central_impulse(force * Lab.tick())
	func apply_force(force, at = null): apply_central_force(force)

	func lab_sense():
		var had_player = lab_has_player
		lab_has_player = lab_touches()
		if lab_has_player and not had_player:
			body_entered.emit(Lab.player())

	func lab_move():
		if not Lab.carries(self) or Lab.has_stride() or Lab.is_same(linear_velocity, linear_velocity * 0):
			return
		if not Lab.is_fresh(self, "linear_velocity"):
			Lab.go(Lab.reread(self, "linear_velocity"))
		Lab.count_stride(linear_velocity * Lab.tick())
		Lab.has_moved()
		# The project adds 0.1 to every body's own damping.
		Lab.store(self, "linear_velocity", linear_velocity * (1.0 - (linear_damp + 0.1) * Lab.tick()))

class RayCast extends CollisionObject:
	var enabled: bool = true
	var target_position = Vector2(0, 50) if Lab.is_flat() else Vector3.DOWN
	var collide_with_bodies: bool = true
	var collide_with_areas: bool = false
	var exclude_parent: bool = true
	var hit_from_inside: bool = false
	func force_raycast_update(): enabled = true
	func is_colliding(): return get_collider() != null
	func get_collision_point():
		return Lab.player().global_position if get_collider() == Lab.player() \
				else World.lab_end(global_position, Lab.reach(self, target_position))
	func get_collision_normal():
		return Lab.guess("A wall is taken to be met head on", -Lab.reach(self, target_position).normalized())

	# Its target is in its own axes, so a point of the world that is given to it leads somewhere else.
	func get_collider(position = 0):
		var mask = -1 if Lab.is_stand_in(self) else collision_mask
		if not enabled:
			return null
		var is_spared = not hit_from_inside or exclude_parent and get_parent() == Lab.body()
		if not is_spared and Lab.starts_inside(global_position, mask):
			return Lab.body()
		return [null, Lab.player(), Lab.wall()][Lab.cast(global_position, Lab.reach(self, target_position), mask, self)]

class ShapeCast extends CollisionObject:
	var enabled: bool = true
	var shape
	var target_position = Vector2(0, 50) if Lab.is_flat() else Vector3.DOWN
	func force_shapecast_update(): enabled = true
	func get_collision_count(): return 1 if is_colliding() else 0
	func get_collider(position): return Lab.player()

	func is_colliding():
		var way = Lab.reach(self, target_position)
		var is_reached = false
		for share in [0.0] if Lab.is_same(way, way * 0) else [0.0, 0.5, 1.0]:
			is_reached = is_reached or shape.lab_reaches(self, global_position + way * share, 0.0)
		return Lab.guess("This cast is taken to meet the player alone, and to pass through walls",
				enabled and Lab.finds_player(collision_mask, self) and is_reached)

class ShapeCast2D extends ShapeCast:
	pass

class ShapeCast3D extends ShapeCast:
	pass

class World:
	var direct_space_state:
		get: return self
	var navigation_map:
		get: return self
	func get_navigation_map(): return self

	static func lab_end(from, way): return from + way.normalized() * Lab.wall_distance(from, way)

	func intersect_ray(query):
		if query.hit_from_inside and not query.exclude and Lab.starts_inside(query.from, query.collision_mask):
			return Lab.record(LabRayResult, "collider", Lab.body(), "from", query.from, "way", query.from * 0)
		var met = Lab.cast(query.from, query.to - query.from, query.collision_mask)
		if met == 0 or met == 1 and Lab.player() in query.exclude:
			return Lab.record(LabRayResult)
		return Lab.record(LabRayResult, "collider", Lab.player() if met == 1
				else Lab.wall(), "from", query.from, "way", query.to - query.from)

class LabRayResult:
	var collider
	var position:
		get: return collider.global_position if collider == Lab.player() else World.lab_end(from, way)
	var count:
		get: return size()
	func is_empty(): return collider == null
	func size(): return 0 if collider == null else 6
	func has(key): return collider != null
	func get(key, usual = null): return Lab.get(self, key) if collider != null else usual

class PhysicsRayQueryParameters2D:
	var hit_from_inside: bool
	static func lab_new(): return create(null, null)
	static func create(from, to, mask = -1, exclude = []):
		return Lab.record(PhysicsRayQueryParameters2D, "from", from, "to", to, "collision_mask", mask, "exclude",
				exclude)

class PhysicsRayQueryParameters3D extends PhysicsRayQueryParameters2D:
	pass

# It only advises. It answers at once for a new target, where Unity's still speaks of the old one.
class NavigationAgent extends Node:
	signal velocity_computed
	signal navigation_finished
	signal target_reached
	signal path_changed
	signal waypoint_reached
	signal link_reached
	@export var target_desired_distance: float = 10.0 if Lab.is_flat() else 1.0
	@export var max_speed: float = 100.0 if Lab.is_flat() else 10.0
	var path_desired_distance: float = 20.0 if Lab.is_flat() else 1.0
	var avoidance_enabled: bool = Lab.is_stand_in(self)
	var radius: float = 10.0 if Lab.is_flat() else 0.5
	## {} is {not }at its target
	var lab_was_there = true
	var target_position = Lab.position(Lab.body())
	var velocity:
		get: return Lab.body().velocity
		set(wanted):
			if avoidance_enabled:
				velocity_computed.emit(wanted.limit_length(max_speed))
			elif velocity_computed.lab_is_heard():
				Lab.avoidance_is_off(self)

	func get_next_path_position(): return Lab.corner(target_position)
	func distance_to_target(): return Lab.body().global_position.distance_to(target_position)
	func is_navigation_finished(): return Lab.path_length(target_position) <= target_desired_distance
	func is_target_reached(): return distance_to_target() <= target_desired_distance
	func is_target_reachable(): return Lab.can_reach(target_position)
	func get_final_position(): return target_position
	func get_navigation_map(): return self
	func set_velocity_forced(wanted): pass
	func get_current_navigation_path():
		return Lab.guess("The path is taken to have one corner", [Lab.body().global_position, get_next_path_position()])

	func lab_sense():
		if not navigation_finished.lab_is_heard() and not target_reached.lab_is_heard():
			return
		var was_there = lab_was_there
		lab_was_there = is_navigation_finished()
		if lab_was_there and not was_there:
			target_reached.emit()
			navigation_finished.emit()

# The lab finds the nearest floor for every destination by itself.
class NavigationServer2D:
	static var map_changed:
		get: return Lab.record(SceneTreeTimer, "seconds", 0.0005)
	static func map_get_iteration_id(map): return 1
	static func map_get_closest_point(map, point): return point
	static func map_force_update(map): pass
	static func map_get_random_point(...rest):
		return Lab.guess("This is taken for a point within 10 m",
				Lab.position(Lab.body()) + Lab.chance(false) * 10 * Lab.metre())

# The lab has no cells, so a cell stands for the place that it was worked out from.
class AStarGrid2D:
	func update(): pass
	func is_in_boundsv(cell): return true
	func is_point_solid(cell): return false
	func set_point_solid(cell, is_solid = true): pass
	func get_point_path(from, to, ...rest): return get_id_path(from, to)
	func get_id_path(from, to, ...rest):
		return Lab.guess("This grid's path is taken for the shortest, with one corner", [from, Lab.corner(to), to])

class NavigationServer3D extends NavigationServer2D:
	pass

class Area2D extends Area:
	pass

class Area3D extends Area:
	pass

class CharacterBody2D extends CharacterBody:
	pass

class CharacterBody3D extends CharacterBody:
	pass

class RigidBody2D extends RigidBody:
	pass

class RigidBody3D extends RigidBody:
	pass

class RayCast2D extends RayCast:
	pass

class RayCast3D extends RayCast:
	pass

class CollisionShape2D extends CollisionShape:
	pass

class CollisionShape3D extends CollisionShape:
	pass

class CollisionPolygon2D extends CollisionPolygon:
	pass

class CollisionPolygon3D extends CollisionPolygon:
	pass

class NavigationAgent2D extends NavigationAgent:
	pass

class NavigationAgent3D extends NavigationAgent:
	pass

class PhysicsBody2D extends PhysicsBody:
	pass

class PhysicsBody3D extends PhysicsBody:
	pass

class StaticBody2D extends PhysicsBody:
	pass

class StaticBody3D extends PhysicsBody:
	pass
