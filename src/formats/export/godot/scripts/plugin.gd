@tool
extends EditorPlugin
## From Chaselab. Adds the ChaselabLink node, and Project > Tools > Export Scene as Chaselab Stage.

const StageWriter := preload("stage_writer.gd")
const MENU_ITEM: String = "Export Scene as Chaselab Stage"


func _enter_tree() -> void:
	add_custom_type("ChaselabLink", "Node", preload("chaselab_link.gd"), null)
	add_tool_menu_item(MENU_ITEM, _export_scene)


func _exit_tree() -> void:
	remove_custom_type("ChaselabLink")
	remove_tool_menu_item(MENU_ITEM)


func _export_scene() -> void:
	var root: Node = EditorInterface.get_edited_scene_root()
	var dialog := AcceptDialog.new()
	dialog.title = "Chaselab"
	if root == null or root.scene_file_path.is_empty():
		dialog.dialog_text = "Open a scene and save it first."
	else:
		var path: String = ProjectSettings.globalize_path(root.scene_file_path.get_basename() + "_stage.ron")
		var problem: String = StageWriter.new().write(root, path)
		dialog.dialog_text = problem if problem else "Wrote %s\nOpen it in Chaselab, and save your tuning under another name." % path
	dialog.visibility_changed.connect(func() -> void: if not dialog.visible: dialog.queue_free())
	EditorInterface.popup_dialog_centered(dialog)
