extends Node
## From Chaselab. Senses and moves the CharacterBody3D or CharacterBody2D that is its parent, for the rules that extend it.
##
## Points are on Chaselab's ground plane, in metres: see chaselab_plane.gd. Senses are measured once a physics tick.

signal state_changed(to: String)
## Spawn a bullet, and call [method on_bullet_gone] once when it hits or leaves.
signal fired
signal wound_up
signal player_hurt(amount: float)
signal player_caught
signal shouted(about: Vector2)

enum Order { LOOP, PING_PONG, ONCE, RANDOM }

const Ground := preload("chaselab_plane.gd")
const GROUP: StringName = &"chaselab_chasers"
const FAR: float = 1000000.0
## A corner of its path counts as reached from this many metres.
const CORNER_REACH: float = 0.15
const SECONDS_A_PATH: float = 0.5


class Settings:
	var speed: float = 3.5
	var acceleration: float = 8.0
	var turn_rate: float = 120.0
	var stopping_distance: float
	var brakes: bool
	var snaps_facing: bool
	var ahead_range: float
	var short_by: float
	var roam_radius: float
	var pool_size: float = 3.0
	var bullet_speed: float
	var damage: float
	var strike_range: float
	var strike_arc: float
	var wind_up: float
	var cooldown: float
	var strike_damage: float
	var view_range: float
	var view_angle: float
	var near_range: float
	var focus: float
	var faintest: float
	var hearing_range: float
	var muffle: float
	var shout_range: float
	var look_angle: float
	var look_rate: float
	var usual_wait: float
	var order: Order = Order.LOOP
	var full_health: float = 100.0
	var stun_time: float


@export_group("Scene")
@export var player: Node
## In order. A waypoint's metadata may give it a "wait" in seconds and a "facing" in degrees.
@export var route: Array[Node] = []
## Boxes that the rules ask for by name. Each needs the metadata "size", a Vector2 in metres.
@export var zones: Array[Node] = []
## Ranges that are measured to the player's surface subtract this.
@export var player_radius: float = 0.25
## The physics layers that block sight.
@export_flags_3d_physics var sight_mask: int = 1
## The physics layers that block walking.
@export_flags_3d_physics var solid_mask: int = 1
## In 3D, how far above its origin the rays are cast.
@export var eye_height: float = 0.5
## In 2D.
@export var pixels_a_metre: float = 32.0
## Turn this off for a sprite that does not rotate.
@export var turns_body: bool = true
## What Chaselab calls it, if that is not its parent's name.
@export var trace_name: String = ""

## Set this from the game: 1 as a rule, less in shadow or when crouching, more in light, and 0 in a hiding place.
var player_visibility: float = 1.0
var is_player_crouching: bool
var settings := Settings.new()
var heading: float
var tick_length: float
var time_in_state: float
var sum: float
var has_begun: bool
## What was left of its path as it decided, and whether that was pending and partial.
var path_as_seen: Array = [0.0, false, false]

var _body: Node
var _agent: Node
var _here: Vector2
var _player_at: Vector2
var _home: Vector2
var _spot: Vector2
var _last_seen: Vector2
var _noise: Vector2
var _alarm: Vector2
var _velocity: Vector2
# Each of these is a Vector2 or null. All but the first last for one tick.
var _goal: Variant
var _heading_to: Variant
var _step_to: Variant
var _facing: Variant
var _warp_to: Variant
var _shout: Variant
var _path := PackedVector2Array()
var _path_goal: Variant
var _path_age: float
var _is_path_partial: bool
var _is_halted: bool
var _is_firing: bool
var _bullets: int
var _was_hit: bool
var _loudest: float = -1.0
var _is_alerted: bool
var _waypoint: int
var _is_walking_back: bool
var _is_route_done: bool
var _turn: float
var _own_speed: float = -1.0
var _damage_taken: float
var _stun_left: float
var _is_winding_up: bool
var _wind_up_left: float
var _cooldown_left: float
var _is_looking: bool
var _sweep_middle: Variant
var _swept: float
var _dice: float


## Chaselab's numbers have 32 bits. Rounding as it does makes a wait end on the same tick in both.
static func f32(value: float) -> float:
	return Vector2(value, 0.0).x


static func direction(degrees: float) -> Vector2:
	var radians: float = f32(degrees * f32(PI / 180.0))
	return Vector2(sin(radians), cos(radians))


static func bearing(offset: Vector2) -> float:
	return f32(fposmod(f32(f32(atan2(offset.x, offset.y)) * f32(180.0 / PI)), 360.0))


static func angle_between(degrees: float, offset: Vector2) -> float:
	return 0.0 if offset == Vector2.ZERO else absf(wrapf(f32(bearing(offset) - degrees), -180.0, 180.0))


## Every random amount follows from the tick's one throw, so that a trace that logs the throw replays exactly.
static func roll(thrown: float, site: float) -> float:
	var mixed: int = (int(thrown) * 0x9e3779b1 + int(site) * 0x85ebca6b) & 0xffffffff
	mixed = ((mixed ^ (mixed >> 16)) * 0x7feb352d) & 0xffffffff
	mixed = ((mixed ^ (mixed >> 15)) * 0x846ca68b) & 0xffffffff
	return ((mixed ^ (mixed >> 16)) >> 8) / 16777216.0


static func hypotf(a: float, b: float) -> float:
	return Vector2(a, b).length()


static func powf(number: float, power: float) -> float:
	return f32(pow(number, power))


static func sinf(degrees: float) -> float:
	return direction(degrees).x


static func cosf(degrees: float) -> float:
	return direction(degrees).y


static func atan2f(across: float, along: float) -> float:
	return f32(rad_to_deg(atan2(across, along)))


func _ready() -> void:
	_body = get_parent()
	add_to_group(GROUP)
	# It decides before the player moves, as in Chaselab.
	process_physics_priority = -100
	if not (_body is CharacterBody3D or _body is CharacterBody2D):
		push_warning("Chaselab: %s does nothing unless its parent is a CharacterBody3D or a CharacterBody2D." % name)
		set_physics_process(false)


func _physics_process(delta: float) -> void:
	if not is_instance_valid(player):
		return
	_here = Ground.place_of(_body, pixels_a_metre)
	_player_at = Ground.place_of(player, pixels_a_metre)
	tick_length = f32(delta)
	_dice = randi_range(0, 999999)
	_heading_to = null
	_step_to = null
	_facing = null
	_is_firing = false
	if has_begun:
		_pass_time()
	else:
		_wake()
	_plan()
	path_as_seen = [measure_remaining(), measure_path_pending(), measure_path_partial()]
	_configure()
	_sense()
	_was_hit = false
	_loudest = -1.0
	_is_alerted = false
	_decide()
	_wrap_up()
	_configure()
	# After every chaser has decided, so that all have seen the same poses.
	_act.call_deferred()


func _wake() -> void:
	_agent = Ground.agent_of(_body)
	if _agent == null:
		_agent = ClassDB.instantiate(&"NavigationAgent3D" if _body is Node3D else &"NavigationAgent2D")
		_body.add_child(_agent)
	heading = f32(Ground.heading_of(_body))
	_home = _here
	_spot = _here
	_last_seen = _here
	_noise = _here
	_alarm = _here
	for key: String in tuning():
		tune(key, float(get(tuning()[key])))
	has_begun = true
	_configure()
	_sense()
	_begin()
	_heading_to = null
	_step_to = null
	_facing = null


# What the rules give.


func state_name() -> String:
	return ""


func tuning() -> Dictionary:
	return {}


func readings() -> Dictionary:
	return {}


func _configure() -> void:
	pass


func _sense() -> void:
	pass


func _begin() -> void:
	pass


func _decide() -> void:
	pass


func _wrap_up() -> void:
	pass


# What the game calls.


## Sets a value by its engine name. Returns whether there is one of that name.
func tune(key: String, value: float) -> bool:
	if key in tuning():
		set(tuning()[key], type_convert(f32(value), typeof(get(tuning()[key]))))
	return key in tuning()


## As asked for, before any snapping: a Vector2, or null.
func destination() -> Variant:
	return _goal if _heading_to == null else _heading_to


## Whether it keeps its destination and does not move.
func is_standing() -> bool:
	return destination() != null and (_is_halted or _stun_left > 0.0 or _own_speed == 0.0)


## What happens at no health is the game's affair.
func on_damage(amount: float) -> void:
	_was_hit = true
	_damage_taken += amount
	stun(settings.stun_time)


func on_bullet_gone() -> void:
	_bullets = maxi(0, _bullets - 1)


## Call this for each noise, with its global position, and on every physics tick for steps. Those have a loudness of 1.
func on_noise(source: Variant, loudness: float) -> void:
	var point: Vector2 = Ground.flat(source, pixels_a_metre)
	var carries: float = settings.hearing_range * loudness
	if not has_begun or carries <= 0.0 or _here.distance_to(point) > carries:
		return
	if _is_blocked(_here, point, sight_mask & solid_mask):
		carries *= minf(1.0, settings.muffle)
	var to_spare: float = carries - _here.distance_to(point)
	if to_spare >= 0.0 and to_spare > _loudest:
		_loudest = to_spare
		_noise = point


## An ally's shout calls this.
func on_shout(point: Vector2) -> void:
	_is_alerted = true
	_alarm = point


# Senses.


func measure_distance() -> float:
	return _here.distance_to(_player_at)


func measure_gap() -> float:
	return f32(measure_distance() - f32(player_radius))


func measure_angle() -> float:
	return angle_between(heading, _player_at - _here)


func measure_line_of_sight() -> bool:
	return measure_gap() <= 0.0 or _cast(_here, _here.direction_to(_player_at), measure_gap(), sight_mask) < 0.0


func measure_remaining() -> float:
	return _length(_here, _path)


func measure_path_pending() -> bool:
	return _goal != _path_goal


func measure_path_partial() -> bool:
	return not _path.is_empty() and _is_path_partial


func measure_ammo() -> float:
	return maxi(0, int(settings.pool_size) - _bullets)


func measure_was_hit() -> bool:
	return _was_hit


func measure_home_distance() -> float:
	return distance_to(_home)


func measure_waypoint_distance() -> float:
	return distance_to(at_waypoint())


func measure_spot_distance() -> float:
	return distance_to(_spot)


func measure_last_seen_distance() -> float:
	return distance_to(_last_seen)


func measure_player_home_distance() -> float:
	return _player_at.distance_to(_home)


## 1 when near and in the middle of the cone. It fades toward the far end, and toward the edge.
func measure_sight() -> float:
	var furthest: float = f32(settings.view_range * measure_visibility())
	var edge: float = settings.view_angle / 2.0
	if measure_gap() > furthest or player_visibility <= 0.0 or measure_angle() > edge or not measure_line_of_sight():
		return 0.0
	return f32(_fade(measure_gap(), settings.near_range, furthest) * _fade(measure_angle(), settings.focus / 2.0, edge))


func measure_visibility() -> float:
	return f32(player_visibility)


func measure_player_hidden() -> bool:
	return player_visibility <= 0.0


func measure_player_crouching() -> bool:
	return is_player_crouching


func measure_heard() -> bool:
	return _loudest >= 0.0


func measure_alerted() -> bool:
	return _is_alerted


func measure_ally_distance() -> float:
	return FAR if _allies().is_empty() else distance_to(at_ally())


func measure_health() -> float:
	return f32(maxf(0.0, settings.full_health - _damage_taken))


func measure_stunned() -> bool:
	return _stun_left > 0.0


func measure_striking() -> bool:
	return _is_winding_up


func measure_strike_ready() -> bool:
	return not _is_winding_up and _cooldown_left <= 0.0 and _stun_left <= 0.0


func measure_route_done() -> bool:
	return _is_route_done


func measure_route_length() -> float:
	return maxi(1, route.size())


func measure_waypoint_wait() -> float:
	return f32(_of_waypoint(&"wait", settings.usual_wait))


func measure_dt() -> float:
	return tick_length


func measure_dice() -> float:
	return _dice


# Places.


func at_player() -> Vector2:
	return _player_at


## Just short of the wall that the player faces, or the player if there is none in range.
func at_ahead() -> Vector2:
	var along: Vector2 = direction(f32(Ground.heading_of(player)))
	var to_wall: float = _cast(_player_at, along, settings.ahead_range, sight_mask)
	return _player_at if to_wall < 0.0 else _player_at + along * (to_wall - settings.short_by)


func at_waypoint() -> Vector2:
	return Ground.place_of(route[_waypoint], pixels_a_metre) if _waypoint < route.size() and route[_waypoint] else _home


func at_spot() -> Vector2:
	return _spot


func at_home() -> Vector2:
	return _home


func at_last_seen() -> Vector2:
	return _last_seen


func at_here() -> Vector2:
	return _here


func at_forward() -> Vector2:
	return in_front(1.0, 0.0)


func at_noise() -> Vector2:
	return _noise


func at_alarm() -> Vector2:
	return _alarm


func at_ally() -> Vector2:
	var bodies: Array = _allies().map(func(ally: Node) -> Node: return ally.get_parent())
	return _here if bodies.is_empty() else Ground.place_of(bodies[_nearest(bodies)], pixels_a_metre)


func at_lookout() -> Vector2:
	return _here + direction(_of_waypoint(&"facing", _facing_now()))


# Functions.


func random(low: float, high: float, thrown: float, site: float) -> float:
	return f32(low + f32(f32(high - low) * roll(thrown, site)))


func distance_to(point: Vector2) -> float:
	return _here.distance_to(point)


func distance_between(point: Vector2, other: Vector2) -> float:
	return point.distance_to(other)


func angle_to(point: Vector2) -> float:
	return angle_between(_facing_now(), point - _here)


func turn_to(point: Vector2) -> float:
	return 0.0 if point == _here else wrapf(f32(bearing(point - _here) - _facing_now()), -180.0, 180.0)


func east_to(point: Vector2) -> float:
	return (point - _here).x


func north_to(point: Vector2) -> float:
	return (point - _here).y


func wall_distance(point: Vector2, other: Vector2) -> float:
	var metres: float = _cast(point, point.direction_to(other), point.distance_to(other), sight_mask)
	return metres if metres >= 0.0 else point.distance_to(other)


func beside(east: float, north: float) -> Vector2:
	return _here + Vector2(east, north)


func waypoint_at(number: float) -> Vector2:
	return _home if route.is_empty() else Ground.place_of(route[int(fposmod(number, route.size())) % route.size()], pixels_a_metre)


func point_at(x: float, z: float) -> Vector2:
	return Vector2(x, z)


func corner_toward(point: Vector2) -> Vector2:
	var way: PackedVector2Array = _path_to(point)
	return way[1] if way.size() > 1 else _here


func path_length(point: Vector2) -> float:
	return _length(_here, _path_to(point))


func can_reach(point: Vector2) -> bool:
	return _leads_to(_path_to(point), point)


func wall_ahead(metres: float) -> bool:
	return _cast(_here, direction(_facing_now()), metres, solid_mask) >= 0.0


func in_box(back: float, front: float, width: float) -> bool:
	var forward: Vector2 = direction(_facing_now())
	var own := Vector2((_player_at - _here).cross(forward), (_player_at - _here).dot(forward))
	return own.distance_to(own.max(Vector2(-width / 2.0, -back)).min(Vector2(width / 2.0, front))) <= player_radius


func inside(point: Vector2, wanted: String) -> bool:
	for zone: Node in _zones_named(wanted):
		var outside: Vector2 = (point - Ground.place_of(zone, pixels_a_metre)).abs() - zone.get_meta(&"size", Vector2.ONE) / 2.0
		if outside.x <= 0.0 and outside.y <= 0.0:
			return true
	return false


func place(wanted: String) -> Vector2:
	var named: Array = _zones_named(wanted)
	return _home if named.is_empty() else Ground.place_of(named[_nearest(named)], pixels_a_metre)


func around(point: Vector2, radius: float, thrown: float, site: float) -> Vector2:
	return point + direction(f32(360.0 * roll(thrown, site))) * radius * sqrt(roll(thrown, site + 1.0))


func away_from(point: Vector2, metres: float) -> Vector2:
	return _here + point.direction_to(_here) * metres


func ahead_of_player(metres: float) -> Vector2:
	return _player_at + direction(f32(Ground.heading_of(player))) * metres


func in_front(metres: float, degrees: float) -> Vector2:
	return _here + direction(f32(_facing_now() + degrees)) * metres


# Actions.


func go_to(point: Vector2) -> void:
	_goal = point
	_heading_to = null
	_step_to = null


func head_to(point: Vector2) -> void:
	stop()
	_heading_to = point


func step_to(point: Vector2) -> void:
	_step_to = point


func face(point: Vector2) -> void:
	_facing = point


func warp(point: Vector2) -> void:
	stop()
	_warp_to = point


func shout(point: Vector2) -> void:
	_shout = point


func turn(degrees: float) -> void:
	_turn = f32(_turn + fmod(degrees, 360.0))


func set_speed(speed: float) -> void:
	_own_speed = clampf(speed, 0.0, FAR)


func usual_speed() -> void:
	_own_speed = -1.0


func hurt(amount: float) -> void:
	player_hurt.emit(maxf(0.0, amount))


func heal(amount: float) -> void:
	_damage_taken = maxf(0.0, _damage_taken - maxf(0.0, amount))


func stun(seconds: float) -> void:
	_stun_left = maxf(_stun_left, seconds)
	_is_winding_up = _is_winding_up and seconds <= 0.0


func remember() -> void:
	_last_seen = _player_at


func halt() -> void:
	_is_halted = true


func resume() -> void:
	_is_halted = false


func next_waypoint() -> void:
	var count: int = maxi(1, route.size())
	match settings.order:
		Order.LOOP:
			_waypoint = (_waypoint + 1) % count
		Order.ONCE:
			_is_route_done = _waypoint + 1 == count
			_waypoint = mini(_waypoint + 1, count - 1)
		Order.PING_PONG:
			_is_walking_back = _waypoint > 0 and (_is_walking_back or _waypoint + 1 == count)
			_waypoint = _waypoint - 1 if _is_walking_back else (_waypoint + 1) % count
		Order.RANDOM:
			_waypoint = (_waypoint + 1 + int(f32(roll(_dice, 0.0) * (count - 1)))) % count


func first_waypoint() -> void:
	_waypoint = 0
	_is_walking_back = false
	_is_route_done = false


func take_waypoint(number: float) -> void:
	first_waypoint()
	_waypoint = int(fposmod(number, measure_route_length()))


func nearest_waypoint() -> void:
	first_waypoint()
	_waypoint = _nearest(route)


## Takes only a spot that can be walked to in a straight line.
func pick_spot() -> void:
	for attempt: int in 16:
		_spot = _home + direction(randf() * 360.0) * settings.roam_radius * sqrt(randf())
		if not _is_blocked(_here, _spot, solid_mask) and path_length(_spot) <= distance_to(_spot) + 0.01 and _nearest_floor(_spot).distance_to(_spot) < 0.01:
			return
	_spot = _here


func fire() -> void:
	_is_firing = true


func stop() -> void:
	_goal = null
	_path_goal = null
	_heading_to = null
	_step_to = null
	_path = PackedVector2Array()


func look_around() -> void:
	_is_looking = true


func strike() -> void:
	if measure_strike_ready():
		_is_winding_up = true
		_wind_up_left = settings.wind_up
		wound_up.emit()


func catch() -> void:
	player_caught.emit()


# Time and movement.


func _pass_time() -> void:
	_stun_left = maxf(0.0, f32(_stun_left - tick_length))
	_cooldown_left = maxf(0.0, f32(_cooldown_left - tick_length))
	_wind_up_left = f32(_wind_up_left - tick_length)
	if _is_winding_up and _wind_up_left <= 0.0:
		_is_winding_up = false
		_cooldown_left = settings.cooldown
		var is_in_arc: bool = measure_distance() <= settings.strike_range and measure_angle() <= settings.strike_arc / 2.0
		if is_in_arc and not _is_blocked(_here, _player_at, solid_mask):
			player_hurt.emit(settings.strike_damage)


## The agent finds the path, and this walks it, so that acceleration and braking are Chaselab's.
func _plan() -> void:
	if _goal == null or not _has_map() or (_goal == _path_goal and _path_age < SECONDS_A_PATH):
		return
	_agent.target_position = _lifted(_goal)
	_agent.get_next_path_position()
	_path = _flattened(_agent.get_current_navigation_path())
	_path_goal = null if _path.is_empty() else _goal
	_path_age = 0.0
	_is_path_partial = not _leads_to(_path, _goal)
	_drop_passed()


func _drop_passed() -> void:
	while _path.size() > 1 and _here.distance_to(_path[0]) <= maxf(CORNER_REACH, _velocity.length() * tick_length):
		_path.remove_at(0)


func _act() -> void:
	if not is_inside_tree():
		return
	if _shout != null:
		for ally: Node in _allies():
			if distance_to(ally.at_here()) <= settings.shout_range:
				ally.on_shout(_shout)
		shouted.emit(_shout)
	if _warp_to != null:
		_here = _nearest_floor(_warp_to)
		_body.global_position = _lifted(_here)
		_velocity = Vector2.ZERO
	_look()
	_walk()
	if _is_firing and _stun_left <= 0.0 and measure_ammo() > 0.0:
		_bullets += 1
		fired.emit()
	_shout = null
	_warp_to = null
	_turn = 0.0
	_is_looking = false


func _look() -> void:
	if not _is_looking:
		_sweep_middle = null
	elif _sweep_middle == null:
		_sweep_middle = _facing_now()
		_swept = 0.0
	if _stun_left > 0.0:
		_facing = _here
		return
	heading = _facing_now()
	if _is_looking:
		# To the right, across to the left, and back.
		var width: float = maxf(0.001, settings.look_angle)
		_swept = fmod(_swept + settings.look_rate * tick_length, 2.0 * width)
		_facing = _here + direction(_sweep_middle + width / 2.0 - absf(fmod(_swept + width / 2.0, 2.0 * width) - width))


func _walk() -> void:
	var top_speed: float = 0.0 if _stun_left > 0.0 else (settings.speed if _own_speed < 0.0 else _own_speed)
	_path_age += tick_length
	_plan()
	if _step_to != null and _stun_left <= 0.0:
		_velocity = (_step_to - _here) / tick_length
	elif _heading_to != null:
		_velocity = ((_heading_to - _here) / tick_length).limit_length(0.0 if _is_halted else top_speed)
	else:
		_velocity = _velocity.move_toward(_wanted_velocity(top_speed), settings.acceleration * tick_length).limit_length(top_speed)
	var point: Variant = _facing if _facing != null else (_heading_to if _step_to == null else _step_to)
	var toward: Vector2 = point - _here if point != null else (_velocity if _velocity.length() > 0.01 else Vector2.ZERO)
	if toward != Vector2.ZERO:
		var most: float = 180.0 if settings.snaps_facing else settings.turn_rate * tick_length
		heading = f32(fposmod(heading + clampf(wrapf(bearing(toward) - heading, -180.0, 180.0), -most, most), 360.0))
	if turns_body and _body is Node3D:
		_body.global_rotation.y = -deg_to_rad(heading)
	elif turns_body:
		_body.global_rotation = deg_to_rad(heading - 90.0)
	_body.velocity = Ground.lifted(_velocity, _body, pixels_a_metre, _body.velocity.y)
	_body.move_and_slide()
	_here = Ground.place_of(_body, pixels_a_metre)
	_drop_passed()
	if _heading_to != null or _step_to != null:
		_velocity = Vector2.ZERO


func _wanted_velocity(top_speed: float) -> Vector2:
	var short_by: float = maxf(0.0, settings.stopping_distance - 0.01)
	var left: float = measure_remaining() - short_by
	if _path.is_empty() or _is_halted or (short_by > 0.0 and left <= 0.01):
		return Vector2.ZERO
	var change: float = settings.acceleration * tick_length
	var stoppable: float = sqrt(2.0 * settings.acceleration * left + change * change / 4.0) - change / 2.0
	return _here.direction_to(_path[0]) * (minf(top_speed, minf(stoppable, left / tick_length)) if settings.brakes else top_speed)


# The engine.


func _lifted(point: Vector2, above: float = 0.0) -> Variant:
	return Ground.lifted(point, _body, pixels_a_metre, _body.global_position.y + above)


func _flattened(points: Variant) -> PackedVector2Array:
	return PackedVector2Array(Array(points).map(Ground.flat.bind(pixels_a_metre)))


func _server() -> Object:
	return Engine.get_singleton(&"NavigationServer3D" if _body is Node3D else &"NavigationServer2D")


func _has_map() -> bool:
	return _server().map_get_iteration_id(_agent.get_navigation_map()) > 0


func _path_to(point: Vector2) -> PackedVector2Array:
	return _flattened(_server().map_get_path(_agent.get_navigation_map(), _lifted(_here), _lifted(point), true) if _has_map() else [])


func _leads_to(way: PackedVector2Array, point: Vector2) -> bool:
	return not way.is_empty() and (way[-1].distance_to(point) <= 0.1 or way[-1].distance_to(_nearest_floor(point)) <= 0.1)


func _nearest_floor(point: Vector2) -> Vector2:
	return Ground.flat(_server().map_get_closest_point(_agent.get_navigation_map(), _lifted(point)), pixels_a_metre) if _has_map() else point


## The metres to what a ray hits, or -1. It passes through every character, and whatever belongs to one.
func _cast(from: Vector2, along: Vector2, metres: float, mask: int) -> float:
	# A ray that runs along a wall's edge counts as just to the right of it, or just below, as in Chaselab.
	var start: Vector2 = from + Vector2(0.0001 if absf(along.x) < 0.000001 else 0.0, -0.0001 if absf(along.y) < 0.000001 else 0.0)
	if along == Vector2.ZERO or metres <= 0.0:
		return -1.0
	var query: RefCounted = ClassDB.instantiate(&"PhysicsRayQueryParameters3D" if _body is Node3D else &"PhysicsRayQueryParameters2D")
	query.from = _lifted(start, eye_height)
	query.to = _lifted(start + along * metres, eye_height)
	query.collision_mask = mask
	query.hit_from_inside = true
	var space: Object = _body.get_world_3d().direct_space_state if _body is Node3D else _body.get_world_2d().direct_space_state
	var hit: Dictionary = space.intersect_ray(query)
	while not hit.is_empty() and _is_of_character(hit.collider):
		query.exclude += [hit.rid]
		hit = space.intersect_ray(query)
	return -1.0 if hit.is_empty() else start.distance_to(Ground.flat(hit.position, pixels_a_metre))


func _is_of_character(node: Node) -> bool:
	return node != null and (node == player or node is CharacterBody3D or node is CharacterBody2D or _is_of_character(node.get_parent()))


func _is_blocked(from: Vector2, to: Vector2, mask: int) -> bool:
	return _cast(from, from.direction_to(to), from.distance_to(to), mask) >= 0.0


func _allies() -> Array:
	return get_tree().get_nodes_in_group(GROUP).filter(func(other: Node) -> bool: return other != self)


func _zones_named(wanted: String) -> Array:
	return zones.filter(func(zone: Node) -> bool: return zone != null and zone.get_meta(&"zone", zone.name) == wanted)


## Its position in the list, or 0.
func _nearest(nodes: Array) -> int:
	var ranges: Array = nodes.map(func(node: Node) -> float: return distance_to(Ground.place_of(node, pixels_a_metre)) if node else FAR)
	return maxi(0, ranges.find(ranges.min()))


func _of_waypoint(key: StringName, usual: float) -> float:
	return route[_waypoint].get_meta(key, usual) if _waypoint < route.size() and route[_waypoint] else usual


## With the turns that it has been told to make in this tick.
func _facing_now() -> float:
	return f32(fposmod(f32(heading + _turn), 360.0))


func _fade(amount: float, from: float, until: float) -> float:
	var lost: float = f32(1.0 - minf(1.0, settings.faintest))
	return 1.0 if amount <= from else f32(1.0 - f32(f32(lost * f32(amount - from)) / f32(until - from)))


func _length(from: Vector2, points: PackedVector2Array) -> float:
	var metres: float = 0.0
	for point: Vector2 in points:
		metres += from.distance_to(point)
		from = point
	return f32(metres)
