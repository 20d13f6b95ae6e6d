@tool
extends RefCounted
## From Chaselab. Its ground plane is in metres, with y running up the screen: minus z in 3D, and minus y in 2D.
## A heading is in degrees, clockwise from up the screen.


static func flat(point: Variant, pixels_a_metre: float) -> Vector2:
	if point is Vector3:
		return Vector2(point.x, -point.z)
	return Vector2(point.x, -point.y) / pixels_a_metre


static func place_of(node: Node, pixels_a_metre: float) -> Vector2:
	return flat(node.get(&"global_position"), pixels_a_metre)


## A Vector3 or a Vector2, whichever [param node] has.
static func lifted(point: Vector2, node: Node, pixels_a_metre: float, height: float = 0.0) -> Variant:
	if node is Node3D:
		return Vector3(point.x, height, -point.y)
	return Vector2(point.x, -point.y) * pixels_a_metre


## A node faces minus z in 3D, and x in 2D.
static func heading_of(node: Node) -> float:
	var degrees: float = -rad_to_deg(node.global_rotation.y) if node is Node3D else rad_to_deg(node.global_rotation) + 90.0
	return fposmod(snappedf(degrees, 0.0001), 360.0)


static func agent_of(body: Node) -> Node:
	for child: Node in body.get_children():
		if child is NavigationAgent3D or child is NavigationAgent2D:
			return child
	return null


## Along its agent's path, in metres.
static func remaining_of(body: Node, pixels_a_metre: float) -> float:
	var agent: Node = agent_of(body)
	if agent == null:
		return 0.0
	var metres: float = 0.0
	var from: Vector2 = place_of(body, pixels_a_metre)
	for corner: Variant in agent.get_current_navigation_path().slice(agent.get_current_navigation_path_index()):
		metres += from.distance_to(flat(corner, pixels_a_metre))
		from = flat(corner, pixels_a_metre)
	return metres


## The child that carries rules from Chaselab, if there is one.
static func rules_of(body: Node) -> Node:
	for child: Node in body.get_children():
		if child.get(&"trace_name") != null:
			return child
	return null


## One that no other chaser has, and that a stage allows.
static func unique_name(body: Node, taken: Array) -> String:
	var rules: Node = rules_of(body)
	var wanted: String = rules.trace_name if rules and rules.trace_name else String(body.name)
	while wanted in taken or wanted.to_lower() in ["player", "round"]:
		wanted += "_"
	return wanted
