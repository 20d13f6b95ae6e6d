extends SceneTree
## From Chaselab. Plays a level with the player on given routes, and writes what one enemy does as lines of JSON.
##
## A plan with no trials asks for a survey: who is who, the enemy's values, and the level as the engine has it.

const Ground := preload("addons/chaselab/chaselab_plane.gd")
const Cast := preload("addons/chaselab/scene_cast.gd")
const StageWriter := preload("addons/chaselab/stage_writer.gd")
const Variables := preload("variables.gd")
const Keeper := preload("keeper.gd")
const Bodies := preload("bodies.gd")
const Dice := preload("dice.gd")
## In seconds of the game.
const WAIT_FOR_SPAWNS: float = 10.0
const PLACING: float = 0.1
const SETTLE: float = 0.5
const LONGEST_FALL: float = 8.0
## In metres a second. Whatever sinks faster is falling.
const FALLING: float = 1.0
## In metres: how far from its post an enemy may start, and the step between two floors that makes them two storeys.
const LEEWAY: float = 1.0
const STOREY: float = 0.45
## In metres around the enemy, so that a level with no outer wall has room to flee in.
const ROOM: float = 25.0

var _plan: Dictionary
var _out: FileAccess
var _autoloads: Array
var _level: Node
var _player: Node
var _enemy: Node
## The parts of them that move.
var _player_body: Node
var _enemy_body: Node
var _agent: Variant
var _leg: Variant
var _keeper: Keeper
var _dice := Dice.new()
var _was_moved: bool
var _began: int


func _initialize() -> void:
	var paths: PackedStringArray = OS.get_cmdline_user_args()
	_plan = JSON.parse_string(FileAccess.get_file_as_string(paths[0]))
	_out = FileAccess.open(paths[1], FileAccess.WRITE)
	node_added.connect(_on_node_added)
	process_frame.connect(_note_leg)
	_play.call_deferred()


func _play() -> void:
	_autoloads = root.get_children()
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


## Takes away whatever the last trial left, which may be a game-over screen or a level that the game loaded again.
func _start(scene: PackedScene) -> void:
	await process_frame
	# A change of scene that the game has asked for comes a frame later.
	for frame: int in 2:
		for old: Variant in root.get_children():
			if is_instance_valid(old) and not old in _autoloads:
				old.free()
		await process_frame
	_player = null
	_enemy = null
	_dice = Dice.new()
	root.get_children().map(_dice.take)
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
	elif wanted.is_empty() and not _named(Variables.family(cast.player)).is_empty():
		_say("problem", "is_player")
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
	var others: Array = []
	for node: Node in _placed():
		var player: Node = cast.player
		if not (player and (node == player or node.is_ancestor_of(player) or player.is_ancestor_of(node))):
			others.append(node)
	var named: Array = _named(cast.enemies.filter(func(node: Node) -> bool: return node in others))
	return named if named else _named(others).map(_whole)


## Those that the designer's name fits, or the first of them if they are not of one kind.
func _named(pool: Array) -> Array:
	for naming: Callable in [func(node: Node) -> String: return node.name, _kind]:
		var named: Array = []
		for node: Node in pool if _plan.enemy_name else []:
			if node != _level and _loosely(naming.call(node)) == _loosely(_plan.enemy_name):
				named.append(node)
		if not named.is_empty():
			var is_mixed: bool = named.any(func(node: Node) -> bool: return _kind(_whole(node)) != _kind(_whole(named[0])))
			return named.slice(0, 1) if is_mixed else named
	return []


## A body with no script is steered by the scene that it is part of, and that holds its variables.
func _whole(node: Node) -> Node:
	var scene: Node = node.owner
	var is_part: bool = scene and scene != _level and node.get_script() == null and not node.scene_file_path
	return scene if is_part and Bodies.of(scene) == node else node


func _describe(cast: Cast, wanted: Array) -> void:
	_player = _whole(cast.player)
	_player_body = Bodies.of(_player)
	_enemy = _nearest(wanted, _place(_player_body))
	_enemy_body = Bodies.of(_enemy)
	var survey: Dictionary = {
		"name": _kind(_enemy),
		"node": _enemy.name,
		"is_flat": _enemy is Node2D,
		"touch": _touch(),
		"fall": 0.0,
		"fields": Variables.fields(_enemy).map(Variables.described),
		"who": {"player": _address(_player), "enemy": _address(_enemy), "others": cast.enemies.map(_address), "height": 0.0, "wait": Engine.get_physics_frames() - _began},
	}
	if not _enemy in cast.enemies:
		cast.enemies.append(_enemy)
	_take_post(survey)
	_take_level(survey, cast)
	await _follow_leaps(survey, cast)
	survey.who.mirrors = Keeper.mirrors_of(_player_body) if _is_there(_player_body) else []
	if _are_both_there() and _enemy is Node3D and _player is Node3D and not await _settle(survey, cast):
		_say("problem", "falls")
	else:
		_say("survey", survey)


func _are_both_there() -> bool:
	return _is_there(_player_body) and _is_there(_enemy_body)


## A game may move an enemy just after it has started, as when it was spawned inside something.
func _follow_leaps(survey: Dictionary, cast: Cast) -> void:
	for tick: int in _ticks(PLACING):
		var before: Vector2 = _place(_enemy_body)
		await _tick()
		if not _are_both_there():
			return
		if _place(_enemy_body).distance_to(before) > LEEWAY:
			_take_post(survey)
			_take_level(survey, cast)


func _nearest(actors: Array, place: Vector2) -> Node:
	var nearest: Node = null
	for actor: Node in actors:
		if nearest == null or _place(Bodies.of(actor)).distance_to(place) < _place(Bodies.of(nearest)).distance_to(place):
			nearest = actor
	return nearest


## The distance at which the two bodies meet.
func _touch() -> float:
	return Bodies.radius(_enemy_body, _plan.scale) + Bodies.radius(_player_body, _plan.scale)


func _take_post(survey: Dictionary) -> void:
	var post: Vector2 = _place(_enemy_body)
	survey.post = [post.x, post.y]
	survey.heading = Ground.heading_of(_enemy_body)
	survey.who.post = survey.post
	survey.who.post_height = _enemy_body.global_position.y if _enemy_body is Node3D else 0.0
	survey.who.rotation = var_to_str(_enemy_body.global_rotation)


## In 3D it is the storey that the player is on.
func _take_level(survey: Dictionary, cast: Cast) -> void:
	var writer := StageWriter.new()
	writer.pixels_a_metre = _plan.scale
	cast.enemies.assign(cast.enemies.filter(_is_there))
	survey.stage = writer.bare_level(_level, cast, Rect2(_point(survey.post), Vector2.ZERO).grow(ROOM))


## Either may be placed above the floor, and drop. The trials are held on the storey where the enemy lands.
## Returns false if it never does.
func _settle(survey: Dictionary, cast: Cast) -> bool:
	var heights := Vector2(_player_body.global_position.y, _enemy_body.global_position.y)
	var top: float = survey.who.post_height
	var is_falling: bool = false
	var is_on_its_storey: bool = true
	for tick: int in _ticks(LONGEST_FALL):
		var floors := Vector2(Bodies.floor_under(_player_body, [_player, _enemy]), Bodies.floor_under(_enemy_body, [_player, _enemy]))
		# Where a floor has no collision, their own heights must do.
		var rise: float = floors.y - floors.x if floors.is_finite() else heights.y - heights.x
		is_on_its_storey = absf(rise) < (STOREY if floors.is_finite() else 1.5)
		survey.who.height = heights.x if is_on_its_storey else heights.x + rise
		await _tick()
		if not _are_both_there():
			return not is_falling
		var now := Vector2(_player_body.global_position.y, _enemy_body.global_position.y)
		var sinking: Vector2 = (heights - now) * Engine.physics_ticks_per_second
		heights = now
		if is_falling and survey.fall == 0.0 and sinking.y < FALLING and top - now.y > LEEWAY:
			survey.fall = top - now.y
			_take_post(survey)
		is_falling = sinking.y >= FALLING
		if tick >= _ticks(SETTLE) and not is_falling and sinking.x < FALLING:
			break
	if survey.fall > 0.0 or not is_on_its_storey:
		var stand: Vector3 = Ground.lifted(_point(survey.post), _player, _plan.scale, survey.who.height)
		Bodies.put(_player, _player_body, stand)
		_take_level(survey, cast)
	return not is_falling or survey.fall > 0.0


func _point(pair: Array) -> Vector2:
	return Vector2(pair[0], pair[1])


func _address(node: Node) -> Dictionary:
	return {"path": String(node.get_path()), "scene": node.scene_file_path}


## One that is spawned may have another name each time, or another's. Of those, it is the one nearest the post.
func _find(address: Dictionary) -> Node:
	if root.has_node(address.path) and not (address.scene and "@" in address.path):
		return root.get_node(address.path)
	var alike: Array = []
	for node: Node in _placed() if address.scene else []:
		if node.scene_file_path == address.scene and node != _level:
			alike.append(node)
	return _nearest(alike, _point(_plan.who.post))


func _is_at(node: Node, address: Dictionary) -> bool:
	return node.scene_file_path == address.scene if address.scene else String(node.get_path()) == address.path


## Values are set before a script's _ready, as the inspector's are. Other enemies are kept out of the way.
func _on_node_added(node: Node) -> void:
	_dice.take(node)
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
				_player_body = Bodies.of(_player)
				_keeper.take_player(_player)
		if _player:
			_put_player(route, 0.0)
			_enemy = _find(_plan.who.enemy)
			if _enemy:
				break
		await _tick()
	if not _is_there(_enemy) or not _is_there(_player):
		return false
	_enemy_body = Bodies.of(_enemy)
	_was_moved = false
	_bring_to_post()
	Variables.give(_enemy, _plan.values)
	_keeper.take_enemy(_enemy)
	if _plan.gate:
		_keeper.hold_gate(_enemy, _plan.gate[0], _plan.gate[1])
	_placed().map(_still_if_another)
	return true


## The routes are laid out around the post, and a game may start its enemy somewhere else each time.
func _bring_to_post() -> void:
	var post: Variant = Ground.lifted(_point(_plan.who.post), _enemy_body, _plan.scale, _plan.who.post_height)
	if post.distance_to(_enemy_body.global_position) > LEEWAY * (_plan.scale if post is Vector2 else 1.0):
		Bodies.rehouse(_enemy, _enemy_body, post)
		_enemy_body.global_rotation = str_to_var(_plan.who.rotation)
		_was_moved = true


func _trial(route: Array) -> void:
	var variables := Variables.new(_enemy)
	var touch: float = _touch()
	_agent = Bodies.agent_of(_enemy)
	_leg = null
	for tick: int in _ticks(route[-1][0]) + 1:
		var before: Vector2 = _place(_enemy_body)
		await _tick()
		if not _are_both_there():
			return
		# A game may place it a moment after adding it.
		if tick == 0 or tick < _ticks(PLACING) and _place(_enemy_body).distance_to(before) > LEEWAY:
			_bring_to_post()
			_say("was_moved", _was_moved)
		var time: float = float(tick) / Engine.physics_ticks_per_second
		_keeper.keep()
		_put_player(route, time)
		var player: Vector2 = _place(_player_body)
		var enemy: Vector2 = _place(_enemy_body)
		_say("tick", {
			"time": time,
			"player": [player.x, player.y],
			"enemy": [enemy.x, enemy.y],
			"heading": Ground.heading_of(_enemy_body),
			"remaining": Ground.remaining_of(_enemy_body, _plan.scale),
			"wall": _wall(),
			"touch": touch,
			"is_blocked": Bodies.is_blocked(_enemy_body, _player_body, _plan.scale),
			"is_cut_off": is_instance_valid(_agent) and Bodies.is_cut_off(_agent, _plan.scale),
			"slides": Bodies.slides(_enemy_body, _player_body, _plan.scale),
			"floats": Bodies.floats(_enemy_body),
			"has_bumped_player": Bodies.has_bumped(_enemy_body, _player),
			"leg": _take_leg(),
			"changes": variables.changes(),
		})


## A new target wipes the path, and a script may give one between its step and the next tick.
func _note_leg() -> void:
	if is_instance_valid(_agent) and _is_there(_enemy_body) and _leg == null:
		_leg = Bodies.leg(_agent, _enemy_body, _plan.scale)


func _take_leg() -> Variant:
	_note_leg()
	var leg: Variant = _leg
	_leg = null
	return leg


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
	Bodies.put(_player, _player_body, Ground.lifted(place, _player, _plan.scale, _plan.who.height))
	for mirror: Array in _plan.who.mirrors:
		root.get_node(mirror[0]).set(mirror[1], _player_body.global_position)
	if _player_body is CharacterBody2D or _player_body is CharacterBody3D:
		_player_body.velocity = Ground.lifted((to - from) / seconds, _player, _plan.scale)


## The layers of the first piece of the level that lies between the two, or 0.
func _wall() -> int:
	var eyes: Variant = Vector2.ZERO if _enemy is Node2D else Vector3.UP
	var from: Variant = _enemy_body.global_position + eyes
	return Bodies.first_scenery(_enemy_body, from, _player_body.global_position + eyes, [_enemy, _player]).get("layers", 0)
