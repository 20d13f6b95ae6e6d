extends RefCounted
## From Chaselab. Keeps the player and the enemy alive, and the player from doing anything by itself.

const Variables := preload("variables.gd")
const HEALTH: String = r"(?i)health|hp|hit_?points|li(fe|ves)|hearts|vida"
## In the game's units. A player may have dropped a little since it last told its place.
const NEAR: float = 0.2

## Each is an object, a variable's name, and the value that it is held at.
var _held: Array = []
var _health := RegEx.create_from_string(HEALTH)


## Where the player's scripts tell the rest of the game its place: each is a singleton's name, and a variable's.
static func mirrors_of(body: Node) -> Array:
	var mirrors: Array = []
	var place: Variant = body.global_position
	for autoload: Node in body.get_tree().root.get_children():
		for property: Dictionary in Variables.declared(autoload) if autoload != body.get_tree().current_scene else []:
			var value: Variant = autoload.get(property.name)
			# Any place that was never set is at the origin too, so there only its name can tell.
			if typeof(value) == typeof(place) and (value or property.name.containsn("player")) and value.distance_to(place) < NEAR:
				mirrors.append([String(autoload.name), property.name])
	return mirrors


## With its scripts at rest, all its numbers and flags are held, so its health need not be known by name.
func take_player(player: Node) -> void:
	for node: Node in Variables.family(player):
		node.set_process(false)
		node.set_physics_process(false)
		if node is Timer:
			node.paused = true
		elif node is RigidBody2D or node is RigidBody3D:
			node.freeze = true
		_hold(node, false)
	for autoload: Node in player.get_tree().root.get_children():
		_hold(autoload, true)


func take_enemy(enemy: Node) -> void:
	for node: Node in Variables.family(enemy):
		_hold(node, true)
		# With no screen, nothing ever comes onto it.
		if node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
			node.screen_entered.emit()


## Wherever the enemy, its level or a singleton has a flag of that name.
func hold_gate(enemy: Node, name: String, is_on: bool) -> void:
	for node: Node in Variables.family(enemy) + enemy.get_tree().root.get_children():
		if Variables.declared(node).any(func(property: Dictionary) -> bool: return property.name == name):
			_held.append([node, name, is_on])


func keep() -> void:
	for held: Array in _held:
		if is_instance_valid(held[0]) and held[0].get(held[1]) != held[2]:
			held[0].set(held[1], held[2])


func _hold(node: Node, is_health_only: bool) -> void:
	for property: Dictionary in Variables.declared(node):
		var value: Variant = node.get(property.name)
		var is_number: bool = value is int or value is float
		if is_number and _health.search(property.name) or not is_health_only and (is_number or value is bool):
			_held.append([node, property.name, value])
