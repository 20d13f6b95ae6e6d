# Godot's global functions and its values. Angles are radians, and go clockwise in 2D, where y points down.
# Arrays are values here, so a method changes one by giving `self` a new one.

class Globals:
	const PI = Lab.radians(180.0)
	const TAU = Lab.radians(360.0)
	const INF = 1000000.0
	const OK = 0
	const TYPE_NIL = 0
	const TYPE_BOOL = 1
	const TYPE_INT = 2
	const TYPE_FLOAT = 3
	const TYPE_STRING = 4
	const TYPE_OBJECT = 24
	const TYPE_DICTIONARY = 27
	const TYPE_ARRAY = 28
	const CONNECT_DEFERRED = 1
	const CONNECT_PERSIST = 2
	const CONNECT_ONE_SHOT = 4
	const CONNECT_REFERENCE_COUNTED = 8
	static func print(...rest): pass
	static func prints(...rest): pass
	static func printt(...rest): pass
	static func printerr(...rest): pass
	static func print_debug(...rest): pass
	static func print_rich(...rest): pass
	static func push_error(...rest): pass
	static func push_warning(...rest): pass
	static func assert(...rest): pass
	static func randomize(): pass
	static func seed(number): pass
	static func preload(path): return Lab.load(path)
	static func load(path): return Lab.load(path)
	static func is_instance_valid(what): return what != null and not Lab.get(what, "lab_is_gone")
	static func typeof(what):
		return TYPE_NIL if what == null else TYPE_BOOL if what is bool else TYPE_INT if what is int \
				else TYPE_FLOAT if what is float else TYPE_STRING if what is String \
				else TYPE_ARRAY if what is Array else TYPE_DICTIONARY if what is Dictionary \
				else TYPE_OBJECT if what is Object else Lab.unknown()
	static func weakref(what): return what
	static func len(all): return Lab.count(all)
	static func int(number): return Lab.whole(number)
	static func float(number): return number * 1.0
	static func bool(what): return true if what else false
	static func StringName(text = ""): return text
	static func NodePath(text = ""): return text
	static func min(a, b, ...rest): return Lab.min(Lab.min(a, b), rest[0]) if rest else Lab.min(a, b)
	static func max(a, b, ...rest): return Lab.max(Lab.max(a, b), rest[0]) if rest else Lab.max(a, b)
	static func abs(a): return a.abs() if a is LabVector else Lab.abs(a)
	static func sign(a): return 1 if a > 0 else -1 if a < 0 else 0
	static func clamp(a, low, high): return Lab.min(Lab.max(a, low), high)
	static func floor(a): return Lab.floor(a)
	static func ceil(a): return -Lab.floor(-a)
	static func round(a): return Lab.floor(a + 0.5)
	static func minf(a, b): return min(a, b)
	static func mini(a, b): return min(a, b)
	static func maxf(a, b): return max(a, b)
	static func maxi(a, b): return max(a, b)
	static func absf(a): return abs(a)
	static func absi(a): return abs(a)
	static func signf(a): return sign(a)
	static func clampf(a, low, high): return clamp(a, low, high)
	static func clampi(a, low, high): return clamp(a, low, high)
	static func floorf(a): return floor(a)
	static func floori(a): return int(a)
	static func roundi(a): return int(a + 0.5)
	static func snapped(a, step): return round(a / step) * step
	static func pow(a, power): return Lab.pow(a, power)
	static func sqrt(a): return Lab.pow(a, 0.5)
	static func exp(power): return Lab.pow(2.718282, power)
	static func sin(angle): return Lab.sin(angle)
	static func cos(angle): return Lab.cos(angle)
	static func tan(angle): return sin(angle) / cos(angle)
	static func acos(a): return Lab.acos(a)
	static func atan2(y, x): return Lab.atan2(y, x)
	static func deg_to_rad(degrees): return Lab.radians(degrees)
	static func rad_to_deg(angle): return angle * 57.29578
	static func fmod(a, b): return a % b
	static func fposmod(a, b): return a % b
	static func posmod(a, b): return (a % b + b) % b if Lab.is_known(a) else a % b
	static func wrapi(a, low, high): return low + posmod(a - low, high - low)
	static func wrapf(a, low, high): return low + (a - low) % (high - low)
	static func lerp(a, b, weight): return a + (b - a) * weight
	static func lerpf(a, b, weight): return lerp(a, b, weight)
	static func inverse_lerp(a, b, value): return float(value - a) / (b - a)
	static func remap(value, a, b, c, d): return lerp(c, d, inverse_lerp(a, b, value))
	static func move_toward(a, b, most): return a + clamp(b - a, -most, most)
	static func is_zero_approx(a): return abs(a) < 0.00001
	static func is_equal_approx(a, b): return is_zero_approx(a - b)
	static func lerp_angle(a, b, weight): return a + angle_difference(a, b) * weight
	static func rotate_toward(a, b, most): return a + clamp(angle_difference(a, b), -most, most)
	static func randf(): return Lab.random(0.0, 1.0)
	static func randf_range(low, high): return Lab.random(low, high)
	static func randi(): return int(Lab.random(0, 720720))
	# Unlike Unity's, it takes the top in.
	static func randi_range(low, high): return int(Lab.random(low, high + 1))

	static func angle_difference(a, b):
		var way = -1 if Lab.is_flat() else 1
		return Lab.radians(way * Lab.turn(Lab.rotation_by(way * rad_to_deg(a)), Lab.rotation_by(way * rad_to_deg(b))))

	static func str(...parts):
		var text = ""
		for part in parts:
			text += part
		return text

	static func range(from, to = null, step = 1):
		if to == null:
			return from
		var all = []
		for count in (to - from + step - sign(step)) / step:
			all += [from + count * step]
		return all

# What Godot's C# calls them.
class GD extends Globals:
	static func rand_range(low, high): return randi_range(low, high) if low is int else randf_range(low, high)

class Mathf extends Globals:
	static func floor_to_int(a): return int(a)
	static func round_to_int(a): return roundi(a)

class Math extends Globals:
	pass

class RandomNumberGenerator extends Globals:
	var seed

class Engine:
	static var time_scale:
		get: return 1.0
		set(pace):
			if pace != 1.0:
				Lab.doubt("The game is taken to go on at its usual pace")
	static func is_editor_hint(): return false
	static func get_physics_frames(): return Lab.whole(Lab.elapsed() * 60)
	static func get_process_frames(): return Lab.whole(Lab.elapsed() * 60)

class OS:
	static func is_debug_build(): return false
	static func has_feature(feature): return false

class Time:
	static func get_ticks_msec(): return Lab.elapsed() * 1000.0
	static func get_ticks_usec(): return Lab.elapsed() * 1000000.0
	static func get_unix_time_from_system(): return Lab.now()

class ProjectSettings:
	static func get_setting(name, usual = 9.8): return usual

# Nobody is at the keys for an enemy.
class Input:
	static func is_action_pressed(action): return false
	static func is_action_just_pressed(action): return false
	static func is_action_just_released(action): return false
	static func is_key_pressed(key): return false
	static func get_axis(low, high): return 0.0
	static func get_vector(...actions): return Vector2.ZERO
	static func set_mouse_mode(mode): pass

class Scalar:
	func to_string(): return Lab.name_of(self)

class Enum:
	func keys(): return Lab.items(self).map(func(member): return Lab.name_of(member))
	func values(): return Lab.items(self)
	func size(): return Lab.count(self)
	func find_key(member): return Lab.name_of(member)

class String:
	static func lab_new(text = ""): return text
	func length(): return Lab.count(self)
	func is_empty(): return self == ""
	func contains(part): return part in self
	func begins_with(start): return Lab.begins(self, start)
	func ends_with(end): return Lab.ends(self, end)
	func substr(from, count = -1): return Lab.letters(self, from, count)
	func left(count): return substr(0, count if count >= 0 else max(length() + count, 0))
	func to_lower(): return Lab.lower(self)
	func to_upper(): return Lab.upper(self)
	func split(by): return Lab.split(self, by)
	func replace(old, other): return Lab.replace(self, old, other)
	func get_slice(by, position): return split(by)[position]

class Callable:
	static func lab_new(receiver = null, method = ""): return Lab.method(receiver, method) if method else receiver
	static func from(callable): return callable
	func call_deferred(...given): return Lab.call(self, given)
	func callv(given): return Lab.call(self, given)
	func bind(...more): return Lab.bind(self, more)
	func unbind(count): return self
	func is_valid(): return true

class Array:
	var count:
		get: return size()
	var length:
		get: return size()
	static func lab_new(first = []): return first if first is Array else []
	func size(): return Lab.count(self)
	func is_empty(): return size() == 0
	func has(item): return item in self
	func contains(item): return item in self
	func front(): return self[0] if size() > 0 else null
	func back(): return self[size() - 1] if size() > 0 else null
	func clear(): self = []
	func duplicate(deep = false): return self
	func push_back(item): append(item)
	func add(item): append(item)
	func push_front(item): self = [item] + self
	func append_array(more): self = self + more
	func assign(other): self = other
	func insert(at, item): self = Lab.slice(self, 0, at) + [item] + Lab.slice(self, at, 9999)
	func remove_at(at): self = Lab.slice(self, 0, at) + Lab.slice(self, at + 1, 9999)
	func slice(from, to = 9999): return Lab.slice(self, from, to)
	func erase(item): self = filter(func(other): return other != item)
	func remove(item): erase(item)
	func any(test): return filter(test).size() > 0
	func all(test): return filter(test).size() == size()
	func pick_random(): return self[randi_range(0, size() - 1)]
	func sort_custom(order): sort()
	func max(): return reduce(func(most, item): return Lab.max(most, item), front())
	func min(): return reduce(func(least, item): return Lab.min(least, item), front())

	# What C# calls them.
	func cast(kind): return self
	func to_list(): return self
	func to_array(): return self
	func add_range(more): append_array(more)
	func index_of(item): return find(item)
	func where(test): return filter(test)
	func select(change): return map(change)
	func for_each(work): map(work)
	func of_type(kind): return filter(func(item): return Lab.is(item, kind))
	func first(test = null): return front() if test == null else filter(test).front()
	func first_or_default(test = null): return first(test)

	func reduce(join, result):
		for item in self:
			result = join.call(result, item)
		return result

	# An object that comes and goes would otherwise seem able to be in it any number of times.
	func append(item):
		if Lab.is_starting() or not (item is Object and item in self):
			self = self + [item]

	func resize(length):
		for count in length - size():
			self = self + [null]
		self = Lab.slice(self, 0, length)

	func find(item):
		for at in size():
			if self[at] == item:
				return at
		return -1

	func pop_front():
		var first = front()
		self = Lab.slice(self, 1, 9999)
		return first

	func pop_back():
		var last = back()
		self = Lab.slice(self, 0, size() - 1)
		return last

	func filter(test):
		if Lab.is_route(self):
			return self
		var passed = []
		for item in self:
			if test.call(item):
				passed += [item]
		return passed

	func map(change):
		if Lab.is_route(self):
			return self
		var changed = []
		for item in self:
			changed += [change.call(item)]
		return changed

	func sort():
		if size() > 1:
			Lab.doubt("This list is taken in the order that it has")

	# The lab's rules can draw one, which is nearly always what a shuffle is for.
	func shuffle():
		if size() > 1 and not Lab.is_route(self):
			self = [pick_random()] + Lab.slice(self, 1, 9999)

class PackedStringArray extends Array:
	pass

class Dictionary:
	func has(key): return self[key] != null
	func contains_key(key): return has(key)
	func get(key, usual = null): return usual if self[key] == null else self[key]
	func set(key, value): self[key] = value
	func add(key, value): self[key] = value
	func erase(key): self[key] = null
	func keys(): return Lab.items(self)
	func values(): return keys().map(func(key): return self[key])
	func size(): return Lab.count(self)
	func is_empty(): return size() == 0
	func duplicate(deep = false): return self

	func clear():
		for key in keys():
			erase(key)

	func try_get_value(key, value):
		value = self[key]
		return value != null

	func merge(other, overwrites = false):
		for key in other:
			if overwrites or not has(key):
				self[key] = other[key]

class LabVector:
	# A point of the route is whatever the script takes it for.
	var position:
		get: return self
	var global_position:
		get: return self
	var global_transform:
		get: return self
	var transform:
		get: return self
	var origin:
		get: return self
	func get_children(): return Lab.route()
	func length(): return Lab.length(self)
	func length_squared(): return Lab.dot(self, self)
	func normalized(): return Lab.unit(self)
	func distance_to(other): return Lab.length(other - self)
	func distance_squared_to(other): return (other - self).length_squared()
	func direction_to(other): return Lab.unit(other - self)
	func dot(other): return Lab.dot(self, other)
	func lerp(other, weight): return self + (other - self) * weight
	func slerp(other, weight): return Lab.turned(self, Lab.turn(self, other) * weight)
	func move_toward(other, most): return self + Lab.limited(other - self, most)
	func limit_length(most = 1.0): return Lab.limited(self, most)
	func is_zero_approx(): return self == self * 0
	func is_equal_approx(other): return self == other
	func project(other): return other.normalized() * dot(other.normalized())
	func slide(normal): return self - normal * dot(normal)
	func bounce(normal): return self - normal * (2.0 * dot(normal))

class Vector2 extends LabVector:
	const ZERO = Lab.vector2(0, 0)
	const ONE = Lab.vector2(1, 1)
	const RIGHT = Lab.vector2(1, 0)
	const LEFT = Lab.vector2(-1, 0)
	const UP = Lab.vector2(0, -1)
	const DOWN = Lab.vector2(0, 1)
	const INF = Lab.vector2(1000000, 1000000)
	static func lab_new(x = 0, y = 0): return x if x is LabVector else Lab.vector2(x, y)
	static func from_angle(angle): return Lab.turned(RIGHT, -rad_to_deg(angle))
	func angle(): return Lab.radians(-Lab.heading(self))
	# It is signed, unlike Vector3's.
	func angle_to(other): return Lab.radians(-Lab.turn(self, other))
	func angle_to_point(other): return (other - self).angle()
	func rotated(angle): return Lab.turned(self, -rad_to_deg(angle))
	func orthogonal(): return Lab.turned(self, 90)
	func cross(other): return -Lab.cross(self, other)
	func abs(): return Vector2(Lab.abs(x), Lab.abs(y))
	func sign(): return Vector2(Globals.sign(x), Globals.sign(y))
	func clamp(low, high): return Vector2(Globals.clamp(x, low.x, high.x), Globals.clamp(y, low.y, high.y))
	func round(): return Vector2(Globals.round(x), Globals.round(y))

class Rect2:
	var end:
		get: return position + size
	static func lab_new(a = Vector2.ZERO, b = Vector2.ZERO, width = null, height = null):
		if width != null:
			return lab_new(Vector2(a, b), Vector2(width, height))
		return Lab.record(Rect2, "position", a, "size", b)
	func get_center(): return position + size / 2.0
	func has_point(at): return at.x >= position.x and at.y >= position.y and at.x < end.x and at.y < end.y

class Vector2i extends Vector2:
	pass

class Vector3 extends LabVector:
	const ZERO = Lab.vector3(0, 0, 0)
	const ONE = Lab.vector3(1, 1, 1)
	const RIGHT = Lab.vector3(1, 0, 0)
	const LEFT = Lab.vector3(-1, 0, 0)
	const UP = Lab.vector3(0, 1, 0)
	const DOWN = Lab.vector3(0, -1, 0)
	const FORWARD = Lab.vector3(0, 0, -1)
	const BACK = Lab.vector3(0, 0, 1)
	const MODEL_FRONT = Lab.vector3(0, 0, 1)
	const INF = Lab.vector3(1000000, 1000000, 1000000)
	static func lab_new(x = 0, y = 0, z = 0): return x if x is LabVector else Lab.vector3(x, y, z)
	func angle_to(other): return Lab.radians(Lab.angle(self, other))
	func signed_angle_to(other, axis): return Lab.radians(Lab.turn(self, other) * Lab.height(axis))
	func rotated(axis, angle): return Lab.turned(self, rad_to_deg(angle) * Lab.height(axis))
	func abs(): return Vector3(Lab.abs(x), Lab.abs(y), Lab.abs(z))
	func cross(other): return Lab.turned(other, 90) * y - Lab.turned(self, 90) * other.y + UP * Lab.cross(self, other)

# A basis too.
class Quaternion:
	const IDENTITY = Lab.rotation_by(0)
	var x:
		get: return self * Vector3.RIGHT
	var y:
		get: return Vector3.UP
	var z:
		get: return self * Vector3.BACK
	static func lab_new(axis = IDENTITY, angle = null):
		return axis if angle == null else Lab.rotation_by(rad_to_deg(angle) * Lab.height(axis))
	static func looking_at(way, up = null, is_reversed = false):
		return Lab.turned(Lab.rotation_along(way), 90 if is_reversed else -90)
	static func from_euler(angles): return Lab.rotation_by(rad_to_deg(angles.y))
	func get_euler(): return Vector3(0, Lab.radians(Lab.heading(self)), 0)
	func slerp(other, weight): return Lab.turned(self, Lab.turn(self, other) * weight)
	func rotated(axis, angle): return Lab.turned(self, rad_to_deg(angle) * Lab.height(axis))
	func inverse(): return Lab.inverse(self)
	func transposed(): return Lab.inverse(self)
	func orthonormalized(): return self
	func normalized(): return self
	func get_rotation_quaternion(): return self

class Basis extends Quaternion:
	pass

# A Transform2D too.
class Transform3D:
	var x:
		get: return basis * Vector2.RIGHT
	var y:
		get: return basis * Vector2.DOWN
	static func lab_new(basis = Basis.IDENTITY, origin = Vector3.ZERO):
		return Lab.record(Transform3D, "basis", basis, "origin", origin)
	func looking_at(point, up = null, is_reversed = false):
		return Transform3D(Basis.looking_at(point - origin, up, is_reversed), origin)
	func interpolate_with(other, weight):
		return Transform3D(basis.slerp(other.basis, weight), origin.lerp(other.origin, weight))
	func translated(way): return Transform3D(basis, origin + way)
	func translated_local(way): return translated(basis * way)
	func orthonormalized(): return self
	func lab_times(point): return origin + basis * point
