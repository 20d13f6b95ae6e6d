extends RefCounted
## From Chaselab. An enemy's variables: those that can be tuned, and those that might hold its state.
##
## A name's first letter tells Chaselab what it is: "w" for words, "f" for a flag, "a" for an animation, "t" for a timer.

const MOST_WATCHED: int = 400
const MASKS: Array = [PROPERTY_HINT_LAYERS_2D_PHYSICS, PROPERTY_HINT_LAYERS_3D_PHYSICS]

## Each is an object, a property, the name that it is logged under, and an enum's members.
var _watched: Array = []
var _timers: Dictionary = {}
var _trees: Dictionary = {}
var _last: Dictionary = {}


func _init(enemy: Node) -> void:
	for node: Node in family(enemy):
		var prefix: String = "" if node == enemy else String(node.name) + "."
		_watch(node, prefix)
		for property: Dictionary in declared(node):
			var value: Variant = node.get(property.name)
			if value is RefCounted:
				_watch(value, prefix + property.name + ".")
		if node is Timer:
			_timers["t" + node.name] = node
		elif node is AnimationTree and node.get(&"parameters/playback"):
			_trees["a" + node.name] = node.get(&"parameters/playback")
		elif node is AnimationPlayer:
			# The current one is empty for a tick whenever a clip ends and is played again.
			_watched.append([node, &"assigned_animation", prefix + "animation", {}])
		elif node is AnimatedSprite2D or node is AnimatedSprite3D:
			_watched.append([node, &"animation", prefix + "animation", {}])
	_watched = _watched.slice(0, MOST_WATCHED)


static func family(node: Node) -> Array:
	return [node] + node.find_children("*", "", true, false)


static func declared(object: Object) -> Array:
	if object.get_script() == null:
		return []
	return object.get_property_list().filter(func(property: Dictionary) -> bool: return property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE)


## Each is an object, one of its properties, and the name of the part that it belongs to.
static func fields(enemy: Node) -> Array:
	var found: Array = []
	for node: Node in family(enemy):
		var part: String = "" if node == enemy else String(node.name)
		for property: Dictionary in declared(node):
			found.append([node, property, part])
			var value: Variant = node.get(property.name)
			for inner: Dictionary in declared(value) if value is Resource else []:
				found.append([value, inner, property.name])
		var is_sensor: bool = node.get_parent() is Area2D or node.get_parent() is Area3D
		if node is RayCast2D or node is RayCast3D:
			found.append([node, {"name": "collision_mask", "usage": PROPERTY_USAGE_EDITOR, "hint": MASKS[0]}, part])
		elif is_sensor and (node is CollisionShape2D or node is CollisionShape3D) and node.shape:
			found.append([node.shape, {"name": "radius", "usage": PROPERTY_USAGE_EDITOR, "hint": 0}, String(node.get_parent().name)])
	return found.filter(_is_number)


static func _is_number(field: Array) -> bool:
	var value: Variant = field[0].get(field[1].name)
	return value is int or value is bool or value is float and is_finite(value)


static func _full_name(field: Array) -> String:
	return field[2] + "." + field[1].name if field[2] else field[1].name


static func described(field: Array) -> Dictionary:
	var value: Variant = field[0].get(field[1].name)
	var form: String = "mask" if field[1].hint in MASKS else "switch" if value is bool else "whole" if value is int else "number"
	return {"name": _full_name(field), "value": float(value), "form": form, "is_exported": field[1].usage & PROPERTY_USAGE_EDITOR != 0}


static func give(enemy: Node, values: Dictionary) -> void:
	for field: Array in fields(enemy) if values else []:
		if _full_name(field) in values:
			field[0].set(field[1].name, type_convert(values[_full_name(field)], typeof(field[0].get(field[1].name))))


## Whatever reads differently from when this was last asked.
func changes() -> Dictionary:
	var now: Dictionary = {}
	for watched: Array in _watched:
		if not is_instance_valid(watched[0]):
			continue
		var value: Variant = watched[0].get(watched[1])
		if watched[0].get_script() == null:
			now["a" + watched[2]] = str(value)
		elif value is Dictionary:
			for key: Variant in value.keys().slice(0, 32):
				_note(now, "%s.%s" % [watched[2], key], value[key], {})
		else:
			_note(now, watched[2], value, watched[3])
	for key: String in _trees:
		now[key] = String(_trees[key].get_current_node())
	for key: String in _timers:
		if is_instance_valid(_timers[key]):
			var is_new: bool = _timers[key].wait_time - _timers[key].time_left < 0.04
			now[key] = "stopped" if _timers[key].is_stopped() else "started" if is_new else "running"
	var changed: Dictionary = {}
	for key: String in now:
		if _last.get(key) != now[key]:
			changed[key] = now[key]
	_last = now
	return changed


func _watch(object: Object, prefix: String) -> void:
	for property: Dictionary in declared(object):
		_watched.append([object, property.name, prefix + property.name, _members(object.get_script(), property)])


## Of the enum that a variable is declared as, or else of the script's one that is most like a list of states.
func _members(script: Script, property: Dictionary) -> Dictionary:
	var members: Dictionary = {}
	if property.hint == PROPERTY_HINT_ENUM and property.type == TYPE_INT:
		for member: String in property.hint_string.split(","):
			members[member.get_slice(":", 0)] = int(member.get_slice(":", 1)) if ":" in member else members.size()
		return members
	while script:
		var constants: Dictionary = script.get_script_constant_map()
		for key: String in constants:
			if constants[key] is Dictionary and String(property.get("class_name", "")).ends_with("." + key):
				return constants[key]
			if constants[key] is Dictionary and (members.is_empty() or key.containsn("state")):
				members = constants[key]
		script = script.get_base_script()
	return members


func _note(now: Dictionary, key: String, value: Variant, members: Dictionary) -> void:
	match typeof(value):
		TYPE_BOOL:
			now["f" + key] = key if value else "not " + key
		TYPE_FLOAT:
			now["f" + key] = key + (" above 0" if value > 0.0 else " at 0")
		TYPE_INT:
			now["w" + key] = str(members.find_key(value)) if value in members.values() else "%s %d" % [key, value]
		TYPE_STRING, TYPE_STRING_NAME:
			now["w" + key] = String(value).left(60)
		TYPE_CALLABLE:
			now["w" + key] = String(value.get_method())
		TYPE_NIL, TYPE_OBJECT:
			now["w" + key] = _title(key, value) if is_instance_valid(value) else "no " + key


func _title(key: String, object: Object) -> String:
	if object is CollisionObject2D or object is CollisionObject3D:
		return "%s is %s" % [key, object.name]
	if object is Node:
		return object.name
	return object.get_script().resource_path.get_file().get_basename() if object.get_script() else object.get_class()
