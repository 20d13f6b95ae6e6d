extends CharacterBody3D
## From Chaselab. WASD or the arrows move it, Shift runs and Q crouches. Unattended, it walks its route.

## It turns for the next point of its route from this many metres.
const REACH: float = 0.3

@export var route: Array[Node] = []
@export var loops: bool = true
## Those of Chaselab's Player tab.
@export var values: Dictionary = {}

var is_unattended: bool
var is_crouching: bool
var is_running: bool

var _stop: int
var _path := PackedVector3Array()


func _physics_process(delta: float) -> void:
	is_running = Input.is_physical_key_pressed(KEY_SHIFT)
	is_crouching = values.crouching != 0.0 if is_unattended else Input.is_physical_key_pressed(KEY_Q) and not is_running
	var speed: float = values.speed * (values.run_speed if is_running else values.crouch_speed if is_crouching else 1.0)
	velocity = _along_route(speed * delta) / delta if is_unattended else _by_keys() * speed
	move_and_slide()
	if velocity.length() > 0.01:
		rotation.y = lerp_angle(rotation.y, atan2(-velocity.x, -velocity.z), values.turn_share)


## How far its steps carry, in times a chaser's hearing range.
func loudness() -> float:
	if get_real_velocity().length() <= 0.05:
		return 0.0
	return values.run_noise if is_running else values.crouch_noise if is_crouching else values.step_noise


func _by_keys() -> Vector3:
	var held := func(letter: Key, arrow: Key) -> float: return float(Input.is_physical_key_pressed(letter) or Input.is_physical_key_pressed(arrow))
	return Vector3(held.call(KEY_D, KEY_RIGHT) - held.call(KEY_A, KEY_LEFT), 0.0, held.call(KEY_S, KEY_DOWN) - held.call(KEY_W, KEY_UP)).normalized()


func _along_route(metres: float) -> Vector3:
	if _path.is_empty() and _stop < route.size():
		_path = NavigationServer3D.map_get_path(get_world_3d().navigation_map, global_position, route[_stop].global_position, true)
		_stop = (_stop + 1) % route.size() if loops else _stop + 1
	while not _path.is_empty():
		var offset: Vector3 = (_path[0] - global_position) * Vector3(1.0, 0.0, 1.0)
		if offset.length() > (REACH if _path.size() == 1 else metres):
			return offset.limit_length(metres)
		_path.remove_at(0)
	return Vector3.ZERO
