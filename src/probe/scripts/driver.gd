extends SceneTree
## From Chaselab. Plays a level with the player on given routes, and writes what one enemy does as lines of JSON.
##
## A plan with no trials asks for a survey: who is who, the enemy's values, and the level as the engine has it.

const Ground := preload("addons/chaselab/chaselab_plane.gd")
const Cast := preload("addons/chaselab/scene_cast.gd")
const StageWriter := preload("addons/chaselab/stage_writer.gd")
const Variables := preload("variables.gd")
const Keeper := preload("keeper.gd")
## In seconds of the game.
const WAIT_FOR_SPAWNS: float = 10.0
const SETTLE: float = 0.5
## In metres around the enemy, so that a level with no outer wall has room to flee in.
const ROOM: float = 25.0

var _plan: Dictionary
var _out: FileAccess
var _level: Node
var _player: Node
var _enemy: Node
var _keeper: Keeper
var _began: int


func _initialize() -> void:
	var paths: PackedStringArray = OS.get_cmdline_user_args()
	_plan = JSON.parse_string(FileAccess.get_file_as_string(paths[0]))
	_out = FileAccess.open(paths[1], FileAccess.WRITE)
	node_added.connect(_on_node_added)
	_play.call_deferred()


func _play() -> void:
	var scene: PackedScene = load(_plan.scene)
	if scene == null or not scene.can_instantiate():
		_say("problem", "unloadable")
	elif _plan.trials.is_empty():
		await _survey(scene)
	else:
		for position: int in _plan.trials.size():
			var is_set: bool = await _set_up(scene, _plan.trials[position])
			# Some games cannot start a level twice. Chaselab then starts Godot afresh for the rest.
			if not is_set and position > 0:
				break
			_say("begin", null)
			if is_set:
				await _trial(_plan.trials[position])
	_out.close()
	quit()


func _say(kind: String, what: Variant) -> void:
	_out.store_line(JSON.stringify({kind: what}))
	_out.flush()


## Takes away whatever scene is there by now, which may be a game-over screen.
func _start(scene: PackedScene) -> void:
	await process_frame
	for old: Variant in [_level, current_scene]:
		if is_instance_valid(old):
			old.free()
	await process_frame
	_player = null
	_enemy = null
	seed(1)
	_level = scene.instantiate()
	_level.tree_entered.connect(set_current_scene.bind(_level), CONNECT_ONE_SHOT)
	root.add_child(_level)
	# Games call randomize() as they start.
	seed(1)


func _tick() -> void:
	paused = false
	Engine.time_scale = 1.0
	# Chaselab takes a long silence for a hang.
	if Engine.get_physics_frames() % 60 == 0:
		_say("alive", null)
	await physics_frame


func _ticks(seconds: float) -> int:
	return ceili(seconds * Engine.physics_ticks_per_second)


func _placed() -> Array:
	return root.find_children("*", "Node2D", true, false) + root.find_children("*", "Node3D", true, false)


func _is_there(node: Variant) -> bool:
	return is_instance_valid(node) and node.is_inside_tree() and not node.is_queued_for_deletion()


func _kind(node: Node) -> String:
	return node.scene_file_path.get_file().get_basename() if node.scene_file_path else String(node.name).rstrip("0123456789_ ")


func _loosely(text: String) -> String:
	return text.to_lower().replace("_", "").replace(" ", "").replace("-", "")


## It looks for what seems to be an enemy, and failing that for anything that moves.
func _survey(scene: PackedScene, takes_any: bool = false) -> void:
	await _start(scene)
	_began = Engine.get_physics_frames()
	var cast: Cast = null
	var wanted: Array = []
	for tick: int in _ticks(WAIT_FOR_SPAWNS):
		await _tick()
		if tick % 10 == 0:
			cast = _cast()
			if takes_any:
				cast.enemies.assign(cast.movers(_placed()))
			wanted = _wanted(cast)
			if cast.player and not wanted.is_empty():
				break
	var kinds: Dictionary = {}
	for body: Node in cast.enemies if wanted.is_empty() else wanted:
		kinds[_kind(body)] = true
	if cast.player == null:
		_say("problem", "no_player")
	elif kinds.is_empty() and not takes_any:
		await _survey(scene, true)
	elif wanted.is_empty() or kinds.size() > 1:
		_say("problem", {"which_enemy": kinds.keys()})
	else:
		await _describe(cast, wanted)


## What the project's files say of who is who comes before what the running tree suggests.
func _cast() -> Cast:
	var placed: Array = _placed()
	var known: Array = placed.filter(func(node: Node) -> bool: return node != _level and node.scene_file_path in _plan.enemy_scenes)
	var players: Array = placed.filter(func(node: Node) -> bool: return node.name == _plan.player_name and (node is PhysicsBody2D or node is PhysicsBody3D))
	return Cast.new(placed, known, players[0] if players else null)


func _wanted(cast: Cast) -> Array:
	if _plan.enemy_name.is_empty():
		return cast.enemies
	for pool: Array in [cast.enemies, _placed()]:
		for naming: Callable in [func(node: Node) -> String: return node.name, _kind]:
			var named: Array = pool.filter(func(node: Node) -> bool: return node != _level and _loosely(naming.call(node)) == _loosely(_plan.enemy_name))
			if not named.is_empty():
				return named.slice(0, 1) if named.any(func(node: Node) -> bool: return _kind(node) != _kind(named[0])) else named
	return []


func _describe(cast: Cast, wanted: Array) -> void:
	_player = cast.player
	var gap := func(node: Node) -> float: return _place(node).distance_to(_place(_player))
	wanted.sort_custom(func(one: Node, other: Node) -> bool: return gap.call(one) < gap.call(other))
	_enemy = wanted[0]
	var post: Vector2 = _place(_enemy)
	var survey: Dictionary = {
		"name": _kind(_enemy),
		"node": _enemy.name,
		"post": [post.x, post.y],
		"heading": Ground.heading_of(_enemy),
		"is_flat": _enemy is Node2D,
		"fields": Variables.fields(_enemy).map(Variables.described),
		"who": {"player": _address(_player), "enemy": _address(_enemy), "others": cast.enemies.map(_address), "height": 0.0, "wait": Engine.get_physics_frames() - _began},
	}
	if not _enemy in cast.enemies:
		cast.enemies.append(_enemy)
	var writer := StageWriter.new()
	writer.pixels_a_metre = _plan.scale
	survey.stage = writer.bare_level(_level, cast, Rect2(post, Vector2.ZERO).grow(ROOM))
	# A player may be placed above the floor, and drop.
	for tick: int in _ticks(SETTLE):
		if _is_there(_player) and _is_there(_enemy) and _player is Node3D:
			var is_on_its_storey: bool = absf(_player.global_position.y - _enemy.global_position.y) < 1.5
			survey.who.height = (_player if is_on_its_storey else _enemy).global_position.y
		await _tick()
	_say("survey", survey)


func _address(node: Node) -> Dictionary:
	return {"path": String(node.get_path()), "scene": node.scene_file_path}


## One that is spawned may have another name each time.
func _find(address: Dictionary) -> Node:
	if root.has_node(address.path):
		return root.get_node(address.path)
	for node: Node in _placed() if address.scene else []:
		if node.scene_file_path == address.scene and node != _level:
			return node
	return null


func _is_at(node: Node, address: Dictionary) -> bool:
	return node.scene_file_path == address.scene if address.scene else String(node.get_path()) == address.path


## Values are set before a script's _ready, as the inspector's are. Other enemies are kept out of the way.
func _on_node_added(node: Node) -> void:
	if _plan.who == null or not (node is Node2D or node is Node3D):
		return
	if _is_at(node, _plan.who.enemy):
		Variables.give(node, _plan.values)
	if _is_there(_enemy):
		_still_if_another.call_deferred(node)


func _still_if_another(node: Variant) -> void:
	if _is_there(node) and node != _enemy and _plan.who.others.any(func(other: Dictionary) -> bool: return _is_at(node, other)):
		if _is_there(_enemy) and not node.is_ancestor_of(_enemy) and not _enemy.is_ancestor_of(node):
			node.process_mode = Node.PROCESS_MODE_DISABLED


func _set_up(scene: PackedScene, route: Array) -> bool:
	await _start(scene)
	_keeper = Keeper.new()
	for tick: int in _plan.who.wait + _ticks(2.0):
		if not _is_there(_player):
			_player = _find(_plan.who.player)
			if _player:
				_keeper.take_player(_player)
		if _player:
			_put_player(route, 0.0)
			_enemy = _find(_plan.who.enemy)
			if _enemy:
				break
		await _tick()
	if not _is_there(_enemy) or not _is_there(_player):
		return false
	Variables.give(_enemy, _plan.values)
	_keeper.take_enemy(_enemy)
	_placed().map(_still_if_another)
	return true


func _trial(route: Array) -> void:
	var variables := Variables.new(_enemy)
	for tick: int in _ticks(route[-1][0]) + 1:
		await _tick()
		if not _is_there(_player) or not _is_there(_enemy):
			return
		var time: float = float(tick) / Engine.physics_ticks_per_second
		_keeper.keep()
		_put_player(route, time)
		var player: Vector2 = _place(_player)
		var enemy: Vector2 = _place(_enemy)
		_say("tick", {
			"time": time,
			"player": [player.x, player.y],
			"enemy": [enemy.x, enemy.y],
			"heading": Ground.heading_of(_enemy),
			"remaining": Ground.remaining_of(_enemy, _plan.scale),
			"wall": _wall(),
			"changes": variables.changes(),
		})


func _place(node: Node) -> Vector2:
	return Ground.place_of(node, _plan.scale)


## [param route] is a list of times, each with a place.
func _put_player(route: Array, time: float) -> void:
	var next: int = 1
	while next < route.size() - 1 and route[next][0] < time:
		next += 1
	var from := Vector2(route[next - 1][1][0], route[next - 1][1][1])
	var to := Vector2(route[next][1][0], route[next][1][1])
	var seconds: float = maxf(route[next][0] - route[next - 1][0], 0.001)
	var place: Vector2 = from.lerp(to, minf((time - route[next - 1][0]) / seconds, 1.0))
	_player.global_position = Ground.lifted(place, _player, _plan.scale, _plan.who.height)
	_player.force_update_transform()
	if _player is CharacterBody2D or _player is CharacterBody3D:
		_player.velocity = Ground.lifted((to - from) / seconds, _player, _plan.scale)


## The layers of the first piece of the level that lies between the two, or 0.
func _wall() -> int:
	var is_flat: bool = _enemy is Node2D
	var space: Object = (_enemy.get_world_2d() if is_flat else _enemy.get_world_3d()).direct_space_state
	var query: Object = PhysicsRayQueryParameters2D.new() if is_flat else PhysicsRayQueryParameters3D.new()
	var eyes: Variant = Vector2.ZERO if is_flat else Vector3.UP
	query.from = _enemy.global_position + eyes
	query.to = _player.global_position + eyes
	for attempt: int in 8:
		var hit: Dictionary = space.intersect_ray(query)
		if hit.is_empty():
			break
		var server: Object = PhysicsServer2D if is_flat else PhysicsServer3D
		var is_actor: bool = hit.collider is Node and [_enemy, _player].any(func(actor: Node) -> bool: return actor == hit.collider or actor.is_ancestor_of(hit.collider))
		if not is_actor and server.body_get_mode(hit.rid) == PhysicsServer2D.BODY_MODE_STATIC:
			return server.body_get_collision_layer(hit.rid)
		query.exclude = query.exclude + [hit.rid]
	return 0
