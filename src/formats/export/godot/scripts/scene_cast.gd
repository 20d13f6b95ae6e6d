@tool
extends RefCounted
## From Chaselab. Finds a scene's player and its enemies, by their groups and names and by what their scripts do.

const Ground := preload("chaselab_plane.gd")
const STEERS: String = r"Input\.(get_vector|get_axis|get_action_strength|is_action_pressed|GetVector|GetAxis)"
const MOVES: String = r"move_and_(slide|collide)|MoveAnd(Slide|Collide)|linear_velocity|apply_\w*force|(?<![.\w])(global_)?position\s*[-+]?=[^=]"
const HUNTS: String = r"(?i)(?<!animation|animation_|stream|stream_|anim_|audio_)player|target|patrol|waypoint|wander"
## The last word of a name that is in either of these says what it is.
const ENEMIES: String = "enemy enemies monster mob guard zombie skeleton slime goblin orc bat ghost spider boss soldier turret"
const OTHERS: String = "npc villager companion pet door gate bullet projectile arrow fireball hitbox hurtbox spawner spawn camera platform coin gem pickup item"

## A body, or the marker that it is put at when the game starts.
var player: Node = null
var enemies: Array[Node] = []


## [param listed] are enemies whatever they look like, and [param named] is the player if it is not null.
func _init(nodes: Array, listed: Array, named: Node) -> void:
	var placed: Array = nodes.filter(func(node: Node) -> bool: return node is Node2D or node is Node3D)
	player = named if named else _find_player(nodes, placed)
	for node: Node in placed:
		var is_part: bool = enemies.any(func(enemy: Node) -> bool: return enemy.is_ancestor_of(node))
		var is_with_player: bool = player and (node == player or node.is_ancestor_of(player) or player.is_ancestor_of(node))
		if node in listed or not is_part and not is_with_player and _is_enemy(node):
			enemies.append(node)


## The layers that stop any of them.
func mask() -> int:
	var layers: int = 0
	for body: Node in enemies + [player]:
		layers |= body.collision_mask if body is PhysicsBody2D or body is PhysicsBody3D else 0
	return layers if layers else 0xFFFFFFFF


## Whatever else a script moves, for when nothing looks like an enemy.
func movers(nodes: Array) -> Array:
	var found: Array = []
	var moves := RegEx.create_from_string(MOVES)
	for node: Node in nodes:
		var is_part: bool = found.any(func(other: Node) -> bool: return other.is_ancestor_of(node))
		if is_part or node == player or player and (node.is_ancestor_of(player) or player.is_ancestor_of(node)):
			continue
		if _does(node, MOVES) if _is_body(node) else moves.search(_source(node.get_script())) != null:
			found.append(node)
	return found


func _find_player(nodes: Array, placed: Array) -> Node:
	for node: Node in placed:
		if node.is_in_group(&"player") or node.is_in_group(&"Player") or node.name.to_lower() == "player":
			return node
	for node: Node in placed:
		if _is_body(node) and _does(node, STEERS) and _does(node, MOVES):
			return node
	# In the editor, a player that a script makes is not there yet.
	var placing := RegEx.create_from_string(r"(?i)(?:player|hero)\w*\.(?:global_)?position\s*=\s*\$\"?([\w/%]+)")
	for node: Node in nodes:
		var found: RegExMatch = placing.search(_source(node.get_script()))
		if found and node.has_node(found.get_string(1)):
			return node.get_node(found.get_string(1))
	for node: Node in placed:
		if node.name.containsn("player") and (node.name.containsn("spawn") or node.name.containsn("start")):
			return node
	return null


func _is_enemy(node: Node) -> bool:
	if node.is_in_group(&"enemies") or node.is_in_group(&"enemy") or Ground.rules_of(node):
		return true
	var is_named: bool = false
	for word: String in (String(node.name) + " " + node.scene_file_path.get_file().get_basename()).capitalize().to_lower().split(" "):
		if word in OTHERS.split(" "):
			return false
		is_named = is_named or word in ENEMIES.split(" ")
	if Ground.agent_of(node):
		return true
	if _is_body(node):
		return _does(node, MOVES) and (is_named or _does(node, HUNTS))
	return is_named and node.get_script() != null and node.find_children("*", "CharacterBody2D").is_empty() and node.find_children("*", "CharacterBody3D").is_empty() and _does(node, HUNTS)


func _is_body(node: Node) -> bool:
	return node is CharacterBody2D or node is CharacterBody3D or node is RigidBody2D or node is RigidBody3D


## Whether a script on it or under it has a pattern.
func _does(body: Node, pattern: String) -> bool:
	var search := RegEx.create_from_string(pattern)
	var nodes: Array = [body] + body.find_children("*", "", true, false)
	return nodes.any(func(node: Node) -> bool: return search.search(_source(node.get_script())) != null)


## With that of the scripts that it extends.
func _source(script: Script) -> String:
	return script.source_code + "\n" + _source(script.get_base_script()) if script else ""
