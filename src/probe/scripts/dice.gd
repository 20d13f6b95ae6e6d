extends RefCounted
## From Chaselab. Seeds the generators that scripts keep for themselves, which seed() does not reach, so that trials repeat.

const Variables := preload("variables.gd")

## How many seeds each script has had. Two enemies of a kind must not roll alike.
var _counts: Dictionary = {}


## It is seeded again once it is ready, since some generators are made only then.
func take(node: Node) -> void:
	if node.get_script() == null:
		return
	_seed(node)
	if not node.is_node_ready():
		node.ready.connect(func() -> void: _seed(node), CONNECT_ONE_SHOT)


func _seed(node: Node) -> void:
	for property: Dictionary in Variables.declared(node):
		var value: Variant = node.get(property.name) if property.type in [TYPE_NIL, TYPE_OBJECT] else null
		if is_instance_valid(value) and value is RandomNumberGenerator:
			var path: String = node.get_script().resource_path
			_counts[path] = _counts.get(path, 0) + 1
			value.seed = hash([path, _counts[path]])
