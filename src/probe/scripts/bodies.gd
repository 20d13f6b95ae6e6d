extends RefCounted
## From Chaselab. The part of an actor that moves: where it is put, how wide it is, and what it stands on.

const Ground := preload("addons/chaselab/chaselab_plane.gd")
const Variables := preload("variables.gd")
const MOVERS: Array[String] = ["CharacterBody2D", "CharacterBody3D", "RigidBody2D", "RigidBody3D"]
## In metres: how far above a body's origin its floor may be, and how far below.
const KNEES: float = 0.4
const DEEPEST: float = 100.0
## In metres. A path may end this far from a target that stands by a wall.
const SHORT: float = 2.0
const STEP: float = 0.1
## The sine of the gentlest slope that is a wall.
const STEEP: float = 0.7


## A scene's root may stay where it was placed while a body under it walks off.
static func of(actor: Node) -> Node:
	if MOVERS.any(actor.is_class):
		return actor
	for type: String in MOVERS:
		for body: Node in actor.find_children("*", type, true, false):
			if (body is Node2D) == (actor is Node2D):
				return body
	return actor


## The root goes along, since scripts may look at either.
static func put(actor: Node, body: Node, position: Variant) -> void:
	if actor != body:
		actor.global_position += position - body.global_position
	body.global_position = position
	body.force_update_transform()


## As if it had started there: a home that it noted as it started goes with it.
static func rehouse(actor: Node, body: Node, position: Variant) -> void:
	var shift: Variant = position - body.global_position
	for node: Node in Variables.family(actor):
		for property: Dictionary in Variables.declared(node):
			var value: Variant = node.get(property.name)
			if typeof(value) == typeof(position) and value and value.is_equal_approx(body.global_position):
				node.set(property.name, value + shift)
	put(actor, body, position)


## In metres along the ground, from its origin to the farthest side of its own shapes.
static func radius(body: Node, pixels_a_metre: float) -> float:
	var farthest: float = 0.0
	for part: Node in body.get_children() if body is PhysicsBody2D or body is PhysicsBody3D else []:
		for point: Variant in _outline(part):
			var place: Vector2 = Ground.flat(part.global_transform * point, pixels_a_metre)
			farthest = maxf(farthest, place.distance_to(Ground.place_of(body, pixels_a_metre)))
	return farthest


static func _outline(part: Node) -> Array:
	if part.get(&"disabled"):
		return []
	if part is CollisionPolygon2D:
		return Array(part.polygon)
	if part is CollisionShape2D and part.shape:
		var box: Rect2 = part.shape.get_rect()
		return [Vector2(box.position.x, 0), Vector2(box.end.x, 0), Vector2(0, box.position.y), Vector2(0, box.end.y)]
	if part is CollisionShape3D and part.shape:
		var box: AABB = part.shape.get_debug_mesh().get_aabb()
		var points: Array = []
		for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
			points.append_array([box.position * axis, box.end * axis])
		return points
	return []


## Whether its last step ran into something, or a step toward [param target] would.
static func is_blocked(body: Node, target: Node, pixels_a_metre: float) -> bool:
	if body is CharacterBody2D and body.get_slide_collision_count() > 0 or body is CharacterBody3D and body.is_on_wall():
		return true
	var is_solid: bool = body is PhysicsBody2D or body is PhysicsBody3D
	return is_solid and body.test_move(body.global_transform, _step_toward(body, target, pixels_a_metre))


static func _step_toward(body: Node, target: Node, pixels_a_metre: float) -> Variant:
	var step: Vector2 = Ground.place_of(body, pixels_a_metre).direction_to(Ground.place_of(target, pixels_a_metre)) * STEP
	return Ground.lifted(step, body, pixels_a_metre)


## Whether its agent's path ends well short of its target, as when the player stands where no path leads.
## Asking the agent itself would make it find a new path, and so change the game.
static func is_cut_off(agent: Node, pixels_a_metre: float) -> bool:
	if agent.get_current_navigation_path().is_empty():
		return false
	var end: Vector2 = Ground.flat(agent.get_current_navigation_path()[-1], pixels_a_metre)
	return end.distance_to(Ground.flat(agent.target_position, pixels_a_metre)) > SHORT


static func has_bumped(body: Node, actor: Node) -> bool:
	for position: int in _slide_count(body):
		var met: Object = body.get_slide_collision(position).get_collider()
		if met is Node and (met == actor or actor.is_ancestor_of(met)):
			return true
	return false


static func _slide_count(body: Node) -> int:
	return body.get_slide_collision_count() if body is CharacterBody2D or body is CharacterBody3D else 0


static func floats(body: Node) -> bool:
	return (body is CharacterBody2D or body is CharacterBody3D) and body.motion_mode == body.MOTION_MODE_FLOATING


## The normal of each wall that its last step slid along, or else that a step toward [param target] would meet.
static func slides(body: Node, target: Node, pixels_a_metre: float) -> Array:
	var collisions: Array = range(_slide_count(body)).map(func(position: int) -> Object: return body.get_slide_collision(position))
	if collisions.is_empty() and (body is PhysicsBody2D or body is PhysicsBody3D):
		collisions = [body.move_and_collide(_step_toward(body, target, pixels_a_metre), true)].filter(is_instance_valid)
	var normals: Array = []
	for collision: Object in collisions:
		var normal: Vector2 = Ground.flat(collision.get_normal(), 1.0)
		if normal.length() > STEEP:
			normals.append([normal.normalized().x, normal.normalized().y])
	return normals


## Where its agent is bound, and the point of the path that it walks to now, if it has a path.
static func leg(agent: Node, body: Node, pixels_a_metre: float) -> Dictionary:
	var goal: Vector2 = Ground.flat(agent.target_position, pixels_a_metre)
	var path: Variant = agent.get_current_navigation_path()
	var index: int = agent.get_current_navigation_path_index()
	if path.is_empty():
		# A script that gives a target after each step leaves no path to be seen, so it is found as the agent would.
		var server: Object = NavigationServer2D if body is Node2D else NavigationServer3D
		path = server.map_get_path(agent.get_navigation_map(), body.global_position, agent.target_position, true, agent.navigation_layers)
		index = 0
		var feet: Variant = body.global_position if body is Node2D else body.global_position + Vector3.UP * agent.path_height_offset
		while index < path.size() and feet.distance_to(path[index]) < agent.path_desired_distance:
			index += 1
	if path.is_empty():
		return {"goal": [goal.x, goal.y], "corner": null, "rise": 0.0}
	var next: Variant = path[mini(index, path.size() - 1)]
	var corner: Vector2 = Ground.flat(next, pixels_a_metre)
	var rise: float = next.y - agent.path_height_offset - body.global_position.y if next is Vector3 else 0.0
	return {"goal": [goal.x, goal.y], "corner": [corner.x, corner.y], "rise": rise}


static func agent_of(actor: Node) -> Node:
	var agents: Array[Node] = actor.find_children("*", "NavigationAgent2D" if actor is Node2D else "NavigationAgent3D", true, false)
	return agents[0] if agents else null


## The height of the level under a 3D body, or NAN.
static func floor_under(body: Node3D, actors: Array) -> float:
	var from: Vector3 = body.global_position + Vector3.UP * KNEES
	var hit: Dictionary = first_scenery(body, from, from + Vector3.DOWN * DEEPEST, actors)
	return hit.position.y if hit else NAN


## Where a ray in the world of [param body] first meets the level itself. It is empty if it never does.
static func first_scenery(body: Node, from: Variant, to: Variant, actors: Array) -> Dictionary:
	var is_flat: bool = body is Node2D
	var space: Object = (body.get_world_2d() if is_flat else body.get_world_3d()).direct_space_state
	var server: Object = PhysicsServer2D if is_flat else PhysicsServer3D
	var query: Object = PhysicsRayQueryParameters2D.new() if is_flat else PhysicsRayQueryParameters3D.new()
	query.from = from
	query.to = to
	for attempt: int in 8:
		var hit: Dictionary = space.intersect_ray(query)
		if hit.is_empty():
			break
		var is_actor: bool = false
		for actor: Node in actors if hit.collider is Node else []:
			is_actor = is_actor or actor == hit.collider or actor.is_ancestor_of(hit.collider)
		if not is_actor and server.body_get_mode(hit.rid) == PhysicsServer2D.BODY_MODE_STATIC:
			hit.layers = server.body_get_collision_layer(hit.rid)
			return hit
		query.exclude = query.exclude + [hit.rid]
	return {}
