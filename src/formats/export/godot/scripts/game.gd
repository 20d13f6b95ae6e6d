extends Node3D
## From Chaselab. Bakes the navigation mesh, and runs a round of the stage.
##
## After "--" it takes --seconds S, --unattended, --trace FILE and --port N.

const Link := preload("addons/chaselab/chaselab_link.gd")
const Ground := preload("chaselab_plane.gd")
const CALM := Color(0.3, 0.68, 0.92)
const ROUSED := Color(0.95, 0.45, 0.15)

## The map, in x and z.
@export var bounds: Rect2
## How far from walls paths keep.
@export var clearance: float = 0.25
## A chaser this near catches the player. 0 for never.
@export var touch: float = 0.5
@export var seconds: float = 100.0
@export var round_seed: int = 1

var _options: PackedStringArray = OS.get_cmdline_user_args()
var _ticks: int
var _health: float
var _bullets: Array[Node3D] = []
var _camera := Camera3D.new()
var _label := Label.new()

@onready var _player: CharacterBody3D = $Player
@onready var _chasers: Array[Node] = get_tree().get_nodes_in_group(&"chaselab_chasers")


func _ready() -> void:
	seed(round_seed)
	process_physics_priority = 100
	_player.is_unattended = "--unattended" in _options
	_health = _player.values.health
	seconds = _option("--seconds", str(seconds)).to_float()
	_dress()
	_bake()
	_run(false)
	# The navigation map takes a few ticks to take in the mesh.
	for tick: int in 4:
		await get_tree().physics_frame
	for rules: Node in _chasers:
		rules.fired.connect(_on_fired.bind(rules))
		rules.player_hurt.connect(_on_player_hurt)
		rules.player_caught.connect(_end.bind("Caught."))
	var link := Link.new()
	link.player = _player
	link.file = _option("--trace", "")
	link.port = _option("--port", "0" if _player.is_unattended else str(link.port)).to_int()
	if link.port == 0:
		print("Unattended, it links to Chaselab only when it is given --port.")
	add_child(link)
	_run(true)


func _physics_process(delta: float) -> void:
	_ticks += 1
	for rules: Node in _chasers:
		rules.player_visibility = _visibility()
		rules.is_player_crouching = _player.is_crouching
		# After the link has logged this tick.
		rules.on_noise.call_deferred(_player.global_position, _player.loudness())
		if rules.get_meta(&"catches") and rules.get_parent().global_position.distance_to(_player.global_position) < touch:
			_end("Caught.")
	_bullets.assign(_bullets.filter(_fly.bind(delta)))
	if _ticks * delta >= seconds and (_player.is_unattended or "--seconds" in _options):
		get_tree().quit()


func _process(_delta: float) -> void:
	var half: Vector2 = Vector2(get_viewport().get_visible_rect().size.aspect(), 1.0) * _camera.size / 2.0
	var room: Vector2 = (bounds.size / 2.0 - half).max(Vector2.ZERO)
	var at: Vector2 = Vector2(_player.position.x, _player.position.z).clamp(bounds.get_center() - room, bounds.get_center() + room)
	_camera.position = Vector3(at.x, 30.0, at.y)
	for rules: Node in _chasers:
		var tag: Label3D = rules.get_node("../Tag")
		tag.text = rules.state_name()
		tag.modulate = ROUSED if rules.state != 0 else CALM
		tag.global_position = rules.get_parent().global_position + Vector3(0.0, 3.0, -_camera.size / 30.0)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and event.physical_keycode == KEY_R:
		get_tree().reload_current_scene()


func _option(key: String, usual: String) -> String:
	var found: int = _options.find(key)
	return _options[found + 1] if found >= 0 and found + 1 < _options.size() else usual


func _run(is_on: bool) -> void:
	for node: Node in [self, _player] + _chasers:
		node.set_physics_process(is_on)


func _end(news: String) -> void:
	if not _player.is_unattended:
		_label.text = news + " R plays again."
		_run(false)


func _dress() -> void:
	_camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	_camera.size = clampf(bounds.size.y + 2.0, 12.0, 36.0)
	_camera.rotation_degrees.x = -90.0
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-65.0, 30.0, 0.0)
	_label.text = "WASD or the arrows move. Shift runs, Q crouches and R plays again."
	_label.position = Vector2(12.0, 8.0)
	for node: Node in [_camera, sun, _label]:
		add_child(node)
	for rules: Node in _chasers:
		var tag := Label3D.new()
		tag.name = "Tag"
		tag.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		tag.pixel_size = _camera.size / 1300.0
		rules.get_parent().add_child(tag)


## From the walls and fences as they are now, so that they can be moved in the editor.
func _bake() -> void:
	var mesh := NavigationMesh.new()
	# A power of two, so that the cells line up with the map's.
	mesh.cell_size = pow(2.0, ceilf(log(maxf(clearance / 2.0, maxf(bounds.size.x, bounds.size.y) / 1500.0)) / log(2.0) - 0.001))
	mesh.agent_radius = mesh.cell_size * ceilf(clearance / mesh.cell_size - 0.001)
	mesh.edge_max_error = 0.7
	mesh.region_min_size = 0.0
	var source := NavigationMeshSourceGeometryData3D.new()
	var corners: PackedVector3Array = _corners(bounds)
	source.add_faces(PackedVector3Array([0, 1, 2, 0, 2, 3].map(corners.get)), Transform3D.IDENTITY)
	for shape: Node in $Walls.get_children() + $Fences.get_children():
		if shape is CollisionShape3D:
			var size := Vector2(shape.shape.size.x, shape.shape.size.z)
			source.add_projected_obstruction(shape.global_transform * _corners(Rect2(-size / 2.0, size)), -1.0, 4.0, false)
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	NavigationServer3D.map_set_cell_size(get_world_3d().navigation_map, mesh.cell_size)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)


func _corners(box: Rect2) -> PackedVector3Array:
	var flat: Array = [box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)]
	return PackedVector3Array(flat.map(func(corner: Vector2) -> Vector3: return Vector3(corner.x, 0.0, corner.y)))


## Where zones overlap, a hiding place wins, and then light.
func _visibility() -> float:
	var kinds: Array = []
	for zone: Node in $Zones.get_children():
		var outside: Vector2 = Ground.flat(_player.global_position - zone.global_position, 1.0).abs() - zone.get_meta(&"size") / 2.0
		if outside.x <= 0.0 and outside.y <= 0.0:
			kinds.append(zone.get_meta(&"kind"))
	var values: Dictionary = _player.values
	var lit: float = 0.0 if "Hiding" in kinds else values.light_visibility if "Light" in kinds else values.shadow_visibility if "Shadow" in kinds else 1.0
	return lit * (values.crouch_visibility if _player.is_crouching else 1.0)


func _on_player_hurt(amount: float) -> void:
	_health -= amount
	_label.text = "Health: %d" % maxf(0.0, _health)
	if _health <= 0.0:
		_end("You are down.")


func _on_fired(rules: Node) -> void:
	var bullet := CSGSphere3D.new()
	bullet.radius = 0.15
	bullet.set_meta(&"owner", rules)
	add_child(bullet)
	bullet.global_transform = rules.get_parent().global_transform.translated(Vector3.UP * 0.5)
	_bullets.append(bullet)


## Returns whether it flies on.
func _fly(bullet: Node3D, delta: float) -> bool:
	var rules: Node = bullet.get_meta(&"owner")
	var to: Vector3 = bullet.position - bullet.basis.z * rules.settings.bullet_speed * delta
	var hit: Dictionary = get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(bullet.position, to, 1 | 8))
	bullet.position = to
	if hit.is_empty() and bounds.has_point(Vector2(to.x, to.z)):
		return true
	if hit.get("collider") == _player:
		_on_player_hurt(rules.settings.damage)
	rules.on_bullet_gone()
	bullet.queue_free()
	return false
