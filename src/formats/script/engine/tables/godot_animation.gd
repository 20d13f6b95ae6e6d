# Godot's clips, as far as they bear on a decision: when they end, what they call, and which shapes and values they set.

class Animation extends Resource:
	var length: float = 1.0
	var loop_mode: int = 0

	# Each is a time, a path, and a value or a call.
	func lab_keys(root):
		var keys = []
		for name in Lab.saved_names(self, "/path"):
			var track = name.replace("/path", "")
			var path = Lab.saved(self, name)
			var is_call = Lab.saved(self, track + "/type") == "method"
			if Lab.saved(self, track + "/enabled") != 0 and (is_call or Lab.saved(self, track + "/type") == "value"
					and lab_matters(root, path)):
				var saved = Lab.saved(self, track + "/keys")
				var times = Lab.saved_numbers(saved, "times")
				for at in times.size():
					keys += [[times[at], path, saved["values"][at], is_call]]
		return keys

	# How far a track moves its node in a second. Each of its keys is a time, an easing and a place.
	func lab_travel(path):
		for name in Lab.saved_names(self, "/path"):
			var track = name.replace("/path", "")
			if Lab.saved(self, name) == path and Lab.saved(self, track + "/type") == "position_3d":
				var keys = Lab.saved_numbers(self, track + "/keys")
				return Vector3(keys[-3] - keys[2], 0, keys[-1] - keys[4]) / length
		return Vector3.ZERO

	func lab_matters(root, path):
		var parts = path.split(":")
		return parts.size() == 2 and (parts[1] in ["disabled", "monitoring"]
				or Lab.is_scripts_own(root.get_node(path), parts[1]))

class AnimationMixer extends Node:
	signal animation_finished
	signal animation_started
	signal animation_changed
	var root_node: NodePath = ".."
	var active: bool = true
	var speed_scale: float = 1.0
	## the time into the clip of {}
	var lab_clock = 0.0

	func has_animation(name): return lab_clip(name) != null or lab_is_unknown()
	func get_animation(name): return lab_clip(name) if lab_clip(name) != null else Lab.inert()
	func get_root_motion_position(): return Lab.each(lab_current_clip(), lab_travel) * Lab.tick()
	func lab_travel(name):
		if lab_clip(name) != null:
			return lab_clip(name).lab_travel(Lab.saved(self, "root_motion_track"))
		return Lab.guess("A clip that is not in the files is taken to carry it on at 1 m/s", Vector3.BACK)
	func lab_is_unknown(): return lab_libraries().is_empty()
	func lab_length(name):
		return lab_clip(name).length if lab_clip(name) != null \
				else Lab.guess("A clip that is not in the files is taken to last a second", 1.0)
	func lab_loops(name): return lab_clip(name) != null and lab_clip(name).loop_mode != 0

	func lab_libraries():
		var all = {}
		for name in Lab.saved_names(self, "libraries/"):
			all[name.replace("libraries/", "")] = Lab.saved(self, name)
		return all if Lab.saved(self, "libraries") == null else Lab.saved(self, "libraries")

	func lab_clip(name):
		var parts = name.split("/")
		var library = lab_libraries()["" if parts.size() == 1 else parts[0]]
		var clip = Lab.saved(library, "_data")[parts.back()] if library is Object else null
		return clip if clip is Animation else null

	func lab_keys(name):
		return Lab.once(self, name,
				func(): return [] if lab_clip(name) == null else lab_clip(name).lab_keys(get_node(root_node)))

	# Does what falls within this tick of a clip.
	func lab_play_keys(name):
		for key in lab_keys(name):
			var before = lab_clock - Lab.tick() * speed_scale
			# One at the very end must come before the clip is over.
			if lab_clock >= key[0] and before < key[0] if key[0] > 0.0 else lab_clock > 0.0 and before <= 0.0:
				lab_do(key)

	func lab_do(key):
		var node = get_node(root_node).get_node(key[1])
		var property = key[1].split(":").back()
		if not node is Object:
			return
		elif key[3]:
			node.callv(key[2]["method"], key[2]["args"])
		else:
			node.set(property, key[2] != 0 if node.get(property) is bool else key[2])

class AnimationPlayer extends AnimationMixer:
	var autoplay: String = ""
	## the clip of {}
	var lab_playing = ""
	var current_animation:
		get: return lab_playing
		set(name): play(name)
	var assigned_animation:
		get: return lab_playing
	var current_animation_position:
		get: return lab_clock
	var current_animation_length:
		get: return Lab.each(lab_playing, lab_length)

	func is_playing(): return lab_playing != ""
	func lab_current_clip(): return lab_playing
	func stop(keeps = false): lab_playing = ""
	func pause(): stop()
	func seek(seconds, updates = false): lab_clock = seconds
	func advance(seconds): pass
	func play_backwards(name = ""): play(name)
	func queue(name):
		if animation_finished.lab_is_heard() or lab_keys(name):
			Lab.doubt("This clip is taken not to follow")
	func set_blend_time(...rest): pass

	func lab_prepare():
		if autoplay:
			play(autoplay)

	# One that is playing goes on.
	func play(name = "", ...rest):
		if lab_playing != name:
			lab_playing = name
			lab_clock = 0.0

	func lab_animate():
		if lab_is_on():
			Lab.each(lab_playing, lab_advance)

	func lab_advance(name):
		if name == "" or lab_loops(name) and not lab_keys(name):
			return
		lab_clock += Lab.tick() * speed_scale
		lab_play_keys(name)
		if lab_clock < lab_length(name):
			return
		elif lab_loops(name):
			lab_clock = 0.0
		else:
			stop()
			animation_finished.emit(name)

class AnimatedSprite2D extends LabSpatial:
	signal animation_finished
	signal animation_looped
	signal animation_changed
	signal frame_changed
	var sprite_frames
	var autoplay: String = ""
	var speed_scale: float = 1.0
	## {} is {not }playing
	var lab_is_playing = false
	## the time into the clip of {}
	var lab_clock = 0.0
	## the clip of {}
	var lab_clip = "default" if Lab.saved(self, "animation") == null else Lab.saved(self, "animation")
	var animation:
		get: return lab_clip
		set(name):
			if lab_clip != name:
				lab_clip = name
				lab_clock = 0.0
	var frame:
		get: return Lab.each(lab_clip, func(name): return int(lab_clock * lab_rate(name)))
		set(number): pass

	func is_playing(): return lab_is_playing
	func stop(): lab_is_playing = false
	func pause(): stop()
	func play_backwards(name = ""): play(name)
	func lab_rate(name): return lab_saved(name)["speed"] if lab_saved(name) != null else 5.0

	func lab_saved(name):
		return Lab.saved(sprite_frames,
				"animations").filter(func(clip): return clip["name"] == name).front() if sprite_frames is Object else null

	func lab_prepare():
		if autoplay:
			play(autoplay)

	func play(name = "", ...rest):
		if not lab_is_playing:
			lab_clock = 0.0
		if name != "":
			animation = name
		lab_is_playing = true

	func lab_animate():
		if lab_is_playing and lab_is_on():
			lab_clock += Lab.tick() * speed_scale
			Lab.each(lab_clip, lab_advance)

	func lab_advance(name):
		var clip = lab_saved(name)
		var length = clip["frames"].size() / float(lab_rate(name)) if clip != null \
				else Lab.guess("A clip that is not in the files is taken to last a second", 1.0)
		if lab_clock < length:
			if frame_changed.lab_is_heard() \
					and int(lab_clock * lab_rate(name)) != int((lab_clock - Lab.tick()) * lab_rate(name)):
				frame_changed.emit()
		elif clip != null and clip["loop"]:
			lab_clock = 0.0
			animation_looped.emit()
		else:
			stop()
			animation_finished.emit()

class AnimatedSprite3D extends AnimatedSprite2D:
	pass

# Only one state machine is followed: its root, or the first in a blend tree there. A transition takes no time, and
# travel goes straight to its state.
class AnimationTree extends AnimationMixer:
	var tree_root
	var anim_player: NodePath = ""
	var advance_expression_base_node: NodePath = "."
	var lab_values = {}
	var state = "Start"

	func get(name): return self if name.ends_with("playback") else lab_values.get(name, Lab.saved(self, name))
	func set(name, value): lab_set(name, value)
	func lab_get(name): return get(name)
	func travel(next, resets = true): start(next, false)
	func is_playing(): return true
	func get_current_play_position(): return lab_clock
	func get_current_length(): return Lab.each(state, lab_state_length)
	func lab_is_machine(): return lab_has_states(lab_machine())
	func lab_has_states(node): return node is Object and Lab.saved(node, "transitions") != null
	func lab_blended(name): return Lab.saved(tree_root, "nodes/" + name + "/node")
	func lab_machine(): return lab_blended(lab_machine_name()) if lab_machine_name() else tree_root
	func lab_libraries():
		return get_node(anim_player).lab_libraries() if anim_player and get_node(anim_player) is AnimationMixer \
				else super()
	func lab_current_clip():
		return Lab.each(state, lab_clip_of) if lab_is_machine() else str(Lab.saved(tree_root, "animation"))
	func lab_state_length(name): return lab_length(lab_clip_of(name))

	func lab_machine_name():
		var links = Lab.saved(tree_root, "node_connections") if tree_root is Object else null
		for at in range(2, links.size() if links is Array else 0, 3):
			if lab_has_states(lab_blended(links[at])):
				return links[at]
		return ""

	func lab_set(name, value):
		if "conditions" in name:
			lab_values[name] = value

	func get_current_node():
		return state if lab_is_machine() else Lab.unknown()

	func start(next, resets = true):
		if resets or state != next:
			state = next
			lab_clock = 0.0

	func lab_clip_of(name):
		var node = Lab.saved(lab_machine(), "states/" + name + "/node")
		if node is Object and Lab.saved(node, "blend_point_0/node") != null:
			node = Lab.saved(node, "blend_point_0/node")
		return Lab.saved(node, "animation") if node is Object and Lab.saved(node, "animation") != null else name

	func lab_prepare():
		if lab_is_machine():
			lab_leave("Start")

	func lab_animate():
		if lab_is_machine() and lab_is_on():
			lab_clock += Lab.tick()
			Lab.each(state, lab_advance)

	func lab_advance(name):
		var clip = lab_clip_of(name)
		lab_play_keys(clip)
		if animation_finished.lab_is_heard() and not lab_loops(clip) and lab_clock >= lab_length(clip) \
				and lab_clock - Lab.tick() < lab_length(clip):
			animation_finished.emit(clip)
		if not lab_leave(name) and lab_loops(clip) and lab_keys(clip) and lab_clock >= lab_length(clip):
			lab_clock = 0.0

	func lab_leave(name):
		var all = Lab.saved(lab_machine(), "transitions")
		for at in range(0, all.size(), 3):
			if all[at] == name and lab_is_due(all[at + 2], name):
				start(all[at + 1])
				return true
		return false

	func lab_is_due(transition, from):
		var condition = Lab.saved(transition, "advance_condition")
		var expression = Lab.saved(transition, "advance_expression")
		var folder = "parameters/" + (lab_machine_name() + "/" if lab_machine_name() else "") + "conditions/"
		if Lab.saved(transition, "advance_mode") != 2 or condition and not get(folder + condition):
			return false
		if expression and not Lab.evaluate(get_node(advance_expression_base_node), expression):
			return false
		return Lab.saved(transition, "switch_mode") != 2 or from == "Start" or lab_clock >= lab_state_length(from)
