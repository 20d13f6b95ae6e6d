extends Node
## From Chaselab. Writes a trace of the running game to a file, to Chaselab as it listens, or to both.
##
## Chaselab's sliders then set the enemies' variables. The game never waits for it, and plays on without it.

const Ground := preload("chaselab_plane.gd")
const HEADER: String = "time,agent,x,z,heading,remaining,state,dest_x,dest_z,path_pending,path_partial,tuned,halted"
## Until the trace is longer than this many bytes, Chaselab is sent all of it, however late it begins to listen.
const MOST_KEPT: int = 16 << 20
const LONGEST_LINE: int = 4096
const MILLISECONDS_A_TRY: int = 500

@export var player: Node
@export var enemies: Array[Node] = []
## Its members are logged too, whenever they are spawned. So is every enemy with rules from Chaselab.
@export var group: StringName = &"enemies"
## The variable that holds the state of an enemy of your own. Its names should be the preset's.
@export var state_variable: StringName = &"state"
## In 2D.
@export var pixels_a_metre: float = 32.0
## Empty for none.
@export_global_file("*.csv") var file: String = ""
## On this computer. 0 for none.
@export var port: int = 7341

var _names: Dictionary = {}
var _columns: Array = []
var _header: String
var _time: float
## By the enemy's name: what was set since its last row.
var _tuned: Dictionary = {}
var _log: FileAccess
var _peer := StreamPeerTCP.new()
var _next_try: int
var _kept := PackedByteArray()
var _has_dropped_rows: bool
var _sent: int
var _heard := PackedByteArray()


func _ready() -> void:
	# Poses are taken before any script runs, and decisions after all have.
	process_physics_priority = -1000


func _physics_process(delta: float) -> void:
	if port > 0:
		_exchange()
	var bodies: Array = _bodies()
	if is_instance_valid(player) and not (bodies.is_empty() and _header.is_empty()):
		_write.call_deferred(_pose(player), bodies, bodies.map(_pose), bodies.map(_remaining), Vector2(delta, 0.0).x)


func _exit_tree() -> void:
	# What is left goes out for as long as Chaselab keeps taking it.
	var deadline: int = Time.get_ticks_msec() + 1000
	while _is_connected() and _sent < _kept.size() and Time.get_ticks_msec() < deadline:
		_exchange()


func _bodies() -> Array:
	var with_rules: Array = get_tree().get_nodes_in_group(&"chaselab_chasers").map(func(rules: Node) -> Node: return rules.get_parent())
	var found: Dictionary = {}
	for body: Variant in Array(enemies) + Array(get_tree().get_nodes_in_group(group)) + with_rules:
		if is_instance_valid(body) and (body is Node3D or body is Node2D) and body.is_inside_tree():
			found[body] = true
			if not body.get_instance_id() in _names:
				_names[body.get_instance_id()] = Ground.unique_name(body, _names.values())
	return found.keys()


func _pose(body: Node) -> String:
	var rules: Node = Ground.rules_of(body)
	var at: Vector2 = Ground.place_of(body, pixels_a_metre)
	return ",".join([at.x, at.y, rules.heading if rules and rules.has_begun else Ground.heading_of(body)].map(_figure))


func _remaining(body: Node) -> float:
	return 0.0 if Ground.rules_of(body) else Ground.remaining_of(body, pixels_a_metre)


func _write(player_pose: String, bodies: Array, poses: Array, remaining: Array, delta: float) -> void:
	if _header.is_empty():
		_begin(bodies)
	else:
		_time += delta
	var now: String = String.num(_time, 13) + ","
	var rows: String = now + "player," + player_pose + ",".repeat(8 + _columns.size()) + "\n"
	for index: int in bodies.size():
		if not is_instance_valid(bodies[index]):
			continue
		var body: Node = bodies[index]
		var own_name: String = _names[body.get_instance_id()]
		var rules: Node = Ground.rules_of(body)
		if rules and not rules.has_begun:
			continue
		var goal: Variant = rules.destination() if rules else null
		var path: Array = rules.path_as_seen if rules else [remaining[index], null, null]
		var readings: Dictionary = rules.readings() if rules else {}
		var fields: Array = [_text(own_name), poses[index], _figure(path[0]), _text(rules.state_name() if rules else _state_of(body))]
		fields += [null if goal == null else goal.x, null if goal == null else goal.y, path[1], path[2]].map(_figure)
		fields += [_text("|".join(_tuned.get(own_name, []))), _figure(rules.is_standing() if rules else null)] + _columns.map(func(column: String) -> String: return _figure(readings.get(column)))
		_tuned.erase(own_name)
		rows += now + ",".join(fields) + "\n"
	_add(rows)


func _begin(bodies: Array) -> void:
	var columns: Dictionary = {}
	for rules: Node in bodies.map(Ground.rules_of):
		columns.merge(rules.readings() if rules else {})
	_columns = columns.keys()
	var unlike_the_usual := func(column: String) -> String: return "input_" + column if column in HEADER.split(",") else column
	_header = ",".join([HEADER] + _columns.map(unlike_the_usual).map(_text)) + "\n"
	if file:
		_log = FileAccess.open(file, FileAccess.WRITE)
		if _log == null:
			push_error("Chaselab: cannot write %s: %s" % [file, error_string(FileAccess.get_open_error())])
	_add(_header)


func _add(text: String) -> void:
	if _log:
		_log.store_string(text)
		_log.flush()
	if port <= 0:
		return
	if _kept.size() > MOST_KEPT and _is_connected() and _sent * 2 > MOST_KEPT:
		_kept = _kept.slice(_sent)
		_sent = 0
		_has_dropped_rows = true
	elif _kept.size() > MOST_KEPT:
		_peer.disconnect_from_host()
		_start_afresh()
	_kept.append_array(text.to_utf8_buffer())


func _start_afresh() -> void:
	_kept = _header.to_utf8_buffer()
	_sent = 0
	_has_dropped_rows = false


func _is_connected() -> bool:
	return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


func _exchange() -> void:
	_peer.poll()
	if _peer.get_status() in [StreamPeerTCP.STATUS_NONE, StreamPeerTCP.STATUS_ERROR] and Time.get_ticks_msec() >= _next_try:
		_next_try = Time.get_ticks_msec() + MILLISECONDS_A_TRY
		_peer = StreamPeerTCP.new()
		_peer.connect_to_host("127.0.0.1", port)
		_peer.poll()
		_heard.clear()
		_sent = 0
		if _has_dropped_rows:
			_start_afresh()
	if not _is_connected():
		return
	_heard.append_array(_peer.get_partial_data(clampi(_peer.get_available_bytes(), 0, 1 << 16))[1])
	while _heard.has(10):
		_obey(_heard.slice(0, _heard.find(10)).get_string_from_utf8().strip_edges())
		_heard = _heard.slice(_heard.find(10) + 1)
	if _heard.size() > LONGEST_LINE:
		_peer.disconnect_from_host()
	elif _sent < _kept.size():
		_sent += _peer.put_partial_data(_kept.slice(_sent, _sent + (1 << 18)))[1]


## Takes "set,AGENT,ENGINE_NAME,VALUE". Only a number or a switch that a script declares can be set.
func _obey(line: String) -> void:
	var fields: Array = RegEx.create_from_string('(?:^|,)("(?:[^"]|"")*"|[^,]*)').search_all(line).map(_unquoted)
	if fields.size() != 4 or fields[0] != "set" or not fields[3].is_valid_float() or _names.find_key(fields[1]) == null:
		return
	var body: Node = instance_from_id(_names.find_key(fields[1]))
	var rules: Node = Ground.rules_of(body) if body else null
	if body and (rules.tune(fields[2], fields[3].to_float()) if rules else _set_variable(body, fields[2], fields[3].to_float())):
		_tuned.get_or_add(fields[1], []).append("%s=%s" % [fields[2], fields[3]])


func _set_variable(body: Node, key: String, value: float) -> bool:
	for property: Dictionary in body.get_property_list():
		var is_own: bool = property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and property.type in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT]
		if is_own and property.name in [key, key.to_snake_case()]:
			body.set(property.name, type_convert(value, property.type))
			return true
	return false


## An enum is given by its member's name.
func _state_of(body: Node) -> String:
	var state: Variant = body.get(state_variable)
	var script: Script = body.get_script()
	while script and state is int:
		var constants: Dictionary = script.get_script_constant_map()
		for key: String in constants:
			if constants[key] is Dictionary and key.containsn("state") and constants[key].find_key(state) != null:
				return constants[key].find_key(state)
		script = script.get_base_script()
	return "" if state == null else str(state)


func _unquoted(found: RegExMatch) -> String:
	var field: String = found.get_string(1)
	return field.substr(1, field.length() - 2).replace('""', '"') if field.begins_with('"') else field


func _figure(value: Variant) -> String:
	return "" if value == null else String.num(float(value), 9).trim_suffix(".0")


## The apostrophe keeps a spreadsheet from running a name as a formula. Chaselab takes it off again.
func _text(text: String) -> String:
	if text.lstrip("'").left(1) in ["=", "+", "-", "@"]:
		text = "'" + text
	return '"%s"' % text.replace('"', '""') if [",", ";", '"', "\n", "\r", "\t", "，"].any(text.contains) else text
