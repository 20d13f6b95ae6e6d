//! What the tables ask about the scene's tree: parents, children, components, and looking things up.

use super::tables;
use crate::formats::script::evaluate::heap::{Identity, LEVEL, MAY_BE_ABSENT, Side, Thing, ThingId};
use crate::formats::script::evaluate::inputs::Placed;
use crate::formats::script::evaluate::program::ClassId;
use crate::formats::script::evaluate::reader::Reader;
use crate::formats::script::evaluate::value::Value;
use crate::formats::script::roles;
use crate::project::Object;
use crate::support::words::loosely;

/// A look-up gives no more things than this.
const MOST_FOUND: usize = 8;

/// Godot's signals that a handler's name can tell of.
const USUAL_SIGNALS: [&str; 8] = [
    "timeout",
    "body_entered",
    "body_exited",
    "area_entered",
    "area_exited",
    "velocity_computed",
    "navigation_finished",
    "target_reached",
];

/// A connection that is to be made.
struct Wire {
    from: Value,
    signal: String,
    handler: Value,
}

/// The node and the signal in a name such as `_on_timer_timeout`.
fn node_and_signal(handler: &str) -> Option<(&str, &'static str)> {
    let rest = handler.strip_prefix("_on_")?;
    USUAL_SIGNALS.into_iter().find_map(|signal| Some((rest.strip_suffix(signal)?.trim_end_matches('_'), signal)))
}

impl<'a> Reader<'a> {
    pub fn of_tree(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        use Value::{Text, Thing};
        Some(match (name, values) {
            ("level", []) => Thing(self.level()),
            ("parent", [Thing(thing)]) => self.parent(*thing),
            ("owner", [Thing(thing)]) => Thing(self.heap.owner(*thing)),
            ("scene_root", [Thing(thing)]) => Thing(self.scene_root(*thing)),
            ("children", [Thing(thing)]) => self.list_children(*thing),
            ("all_under", [Thing(thing)]) => Value::list(self.tree(*thing).into_iter().map(Thing)),
            ("parts", [Thing(thing)]) => {
                Value::list(self.under(*thing).into_iter().filter(|child| self.heap[*child].is_component).map(Thing))
            }
            ("component", [Thing(thing), kind]) => self.as_type(*thing, &self.text_of(kind)),
            ("add_part", [Thing(thing), kind]) => self.find_or_add_part(self.heap.owner(*thing), &self.text_of(kind)),
            ("find_under", [Thing(thing), kind]) => {
                let top = self.heap.owner(*thing);
                let kind = self.text_of(kind);
                self.find_under(top, &kind).map_or_else(|| self.as_type(top, &kind), Thing)
            }
            ("name", [Thing(thing)]) => Text(self.heap[*thing].name.clone()),
            ("groups", [Thing(thing)])
                if self.heap[self.heap.owner(*thing)].identity == Identity::StandIn("Wall".into()) =>
            {
                Value::list(self.tags_of_walls().iter().map(|tag| Value::text(tag)))
            }
            ("groups", [Thing(thing)]) => Value::list(self.groups(*thing).iter().map(|group| Value::text(group))),
            ("node", [_, node @ Thing(_)]) => node.clone(),
            ("node", [Thing(thing), Text(path)]) => self.node_at(*thing, path),
            ("tagged", [Text(tag)]) => self.look_for(tag, &|object| object.groups.iter().any(|group| group == tag)),
            ("named", [Text(name)]) => self.look_for(name, &|object| object.name == *name && !object.is_component),
            ("instance", [Value::Class(class)]) if !self.program.is_engine(*class) => Thing(self.instance_of(*class)),
            ("instance", [Text(kind)]) if roles::is_player(kind) => self.player_as(kind),
            ("instance", [kind]) => Value::Inert(self.text_of(kind)),
            ("adopt", [Thing(parent), Thing(child)]) => Value::truth(self.adopt(*parent, *child)),
            ("load", [Text(path)]) => {
                let file = self.inputs.library.resource(path, self.program.files.get(self.pass.line.0)?.1?);
                file.map_or(Value::Unknown(path.clone()), |file| self.asset(self.main, file, 0, ""))
            }
            ("spawn", [template]) => self.spawn(template),
            _ => return None,
        })
    }

    fn level(&mut self) -> ThingId {
        if self.inputs.is_godot
            && let Some(enemy) = self.inputs.enemy
            && enemy.is_in_level
            && let Some(root) = enemy.graph.root()
        {
            return self.placed(enemy, false, root);
        }
        self.stranger(LEVEL, "")
    }

    fn scene_root(&mut self, thing: ThingId) -> ThingId {
        let root = self.heap.upward(thing).skip(1).find(|above| self.is_scene_root(*above));
        root.unwrap_or_else(|| self.level())
    }

    fn is_scene_root(&self, thing: ThingId) -> bool {
        let Some((file, _, object)) = self.placing(thing) else { return true };
        file.graph[object].source.is_some() || file.graph[object].parent.is_none()
    }

    fn list_children(&mut self, thing: ThingId) -> Value {
        let mut children = self.under(thing);
        children.retain(|child| !self.heap[*child].is_component);
        if self.heap[thing].identity == Identity::StandIn(LEVEL.into()) {
            Value::list([Value::Thing(self.player), Value::Thing(self.body)])
        } else if self.heap[thing].is_stand_in && self.heap[thing].side == Side::Outside {
            Value::Route
        } else {
            self.list_of(children.into_iter().map(Value::Thing).collect())
        }
    }

    /// A part is a component in Unity, and a child in Godot.
    fn find_or_add_part(&mut self, object: ThingId, kind: &str) -> Value {
        for part in self.under(object) {
            if self.is_a(part, kind) && self.heap[part].is_component != self.inputs.is_godot {
                return Value::Thing(part);
            }
        }
        self.stand_in_part(object, kind, kind)
    }

    /// The files that a look-up goes through, each with whether it is the player's.
    fn searched_files(&self) -> Vec<(&'a Placed, bool)> {
        let mut files = Vec::new();
        if let Some(enemy) = self.inputs.enemy {
            files.push((enemy, false));
        }
        if let Some(player) = self.inputs.player
            && self.is_player_apart()
        {
            files.push((player, true));
        }
        files
    }

    fn parent(&mut self, thing: ThingId) -> Value {
        match self.heap[self.heap.owner(thing)].parent {
            Some(parent) => Value::Thing(parent),
            None if self.pass.is_starting && matches!(self.heap[thing].identity, Identity::Made { .. }) => Value::Null,
            None if self.inputs.is_godot => Value::Thing(self.stranger(LEVEL, "")),
            None => Value::Null,
        }
    }

    /// Its components and its children.
    pub fn under(&mut self, thing: ThingId) -> Vec<ThingId> {
        let mut all = Vec::new();
        if let Some((file, is_players, object)) = self.placing(thing) {
            for child in file.graph.components(object).chain(file.graph.children(object)) {
                all.push(self.placed(file, is_players, child));
            }
        }
        all.extend(self.facts.adopted.iter().filter(|(parent, _)| *parent == thing).map(|(_, child)| *child));
        all
    }

    /// It and all that is under it, parents first.
    pub fn tree(&mut self, top: ThingId) -> Vec<ThingId> {
        let mut all = Vec::new();
        let mut waiting = vec![top];
        while let Some(thing) = waiting.pop() {
            all.push(thing);
            waiting.extend(self.under(thing).into_iter().rev());
        }
        all
    }

    /// Only what the enemy adds to itself is followed.
    fn adopt(&mut self, parent: ThingId, child: ThingId) -> bool {
        let is_loop = self.heap.upward(parent).any(|above| above == child);
        let is_followed = self.heap[child].side == Side::Enemy && self.placing(child).is_none() && !is_loop;
        if is_followed && self.facts.adopted.iter().all(|(_, adopted)| *adopted != child) {
            self.facts.adopted.push((parent, child));
            self.drive(child);
        }
        if is_followed {
            self.heap[child].parent.get_or_insert(parent);
        }
        is_followed
    }

    /// The lab's walls have none, so they get those that the line under way asks about and that sound like a wall's.
    fn tags_of_walls(&mut self) -> Vec<String> {
        let Some((file, _)) = self.program.files.get(self.pass.line.0) else { return Vec::new() };
        let line = file.text.lines().nth(self.pass.line.1.saturating_sub(1)).unwrap_or_default();
        let quoted = line.split('"').skip(1).step_by(2);
        let tags: Vec<String> = quoted.filter(|tag| roles::is_wall_tag(tag)).map(str::to_owned).collect();
        if let Some(tag) = tags.first() {
            self.guess(format!("Every wall is taken to be marked {tag}"));
        }
        tags
    }

    fn groups(&self, thing: ThingId) -> Vec<String> {
        let thing = self.heap.owner(thing);
        let mut groups = Vec::new();
        if let Some((file, _, object)) = self.placing(thing) {
            groups.extend(file.graph[object].groups.iter().map(ToString::to_string));
        }
        groups.extend(self.notes_after(thing, "group ").into_iter().map(str::to_owned));
        // A level may put its copy of the player in the group, where the player's own file does not.
        let is_unsure = thing == self.player && (self.heap[thing].is_stand_in || self.is_player_apart());
        if is_unsure && (self.inputs.is_godot || groups.is_empty()) {
            groups.push("Player".to_owned());
        }
        groups
    }

    /// As a list. `word` is the tag or the name that is asked for.
    fn look_for(&mut self, word: &str, test: &dyn Fn(&Object) -> bool) -> Value {
        let is_players =
            self.groups(self.player).iter().any(|group| group == word) || self.heap[self.player].name == word;
        if is_players || roles::is_player(word) || self.inputs.approach.player.as_deref() == Some(word) {
            return Value::list([Value::Thing(self.player)]);
        }
        let mut found = Vec::new();
        for (file, is_players) in self.searched_files() {
            let objects = file.graph.all().iter().filter(|object| test(&file.graph[**object]));
            found.extend(objects.take(MOST_FOUND).map(|object| self.placed(file, is_players, *object)));
        }
        // The lab has one enemy think at a time, so others of its kind are not there.
        if self.groups(self.body).iter().any(|group| group == word) {
            found = vec![self.body];
        }
        if !found.is_empty() {
            self.list_of(found.into_iter().map(Value::Thing).collect())
        } else if roles::is_route(word) || roles::is_route(&format!("{word}s")) {
            Value::Route
        } else {
            let stranger = self.stranger(word, "");
            self.note(stranger, MAY_BE_ABSENT);
            Value::list([Value::Thing(stranger)])
        }
    }

    pub fn is_a(&self, thing: ThingId, kind: &str) -> bool {
        let Thing { lineage, is_stand_in, side, .. } = &self.heap[thing];
        self.program.is_a(lineage, kind)
            || self.heap[thing].kind == kind
            || *is_stand_in && *side == Side::Player && roles::is_player(kind)
    }

    pub fn is_agent(&self, thing: ThingId) -> bool {
        ["NavMeshAgent", "NavigationAgent", "AIPath"].iter().any(|kind| self.is_a(thing, kind))
    }

    /// Whether it stands for where its object is, and is no script or other part.
    pub fn has_place(&self, thing: ThingId) -> bool {
        let Thing { is_component, identity, .. } = &self.heap[thing];
        self.is_a(thing, "Transform")
            || !is_component && matches!(identity, Identity::Placed { .. } | Identity::StandIn(_))
    }

    /// Whether it only marks a place that is not the enemy's or the player's.
    pub fn is_marker(&self, thing: ThingId) -> bool {
        let object = self.heap.owner(thing);
        let Some((file, _, placed)) = self.placing(object) else { return false };
        let is_spatial = !self.inputs.is_godot || self.is_a(object, "Spatial");
        let is_part_of_body = file.graph.holds(file.body, placed)
            && !(self.heap[object].kind.starts_with("Marker") && self.heap[object].parent != Some(self.body));
        is_spatial
            && !is_part_of_body
            && self.heap[object].side != Side::Player
            && !tables::is_physical(&self.heap[object].kind)
    }

    pub fn find_under(&mut self, top: ThingId, kind: &str) -> Option<ThingId> {
        self.tree(top).into_iter().find(|thing| self.program.is_a(&self.heap[*thing].lineage, kind))
    }

    pub fn find_in_level(&mut self, class: ClassId) -> Option<ThingId> {
        let script = self.program.files.get(self.program[class].file)?.1?;
        for (file, is_players) in self.searched_files() {
            let mut objects = file.graph.all().iter();
            if let Some(&object) = objects.find(|object| file.graph[**object].script().file() == Some(script)) {
                return Some(self.placed(file, is_players, object));
            }
        }
        None
    }

    /// Unity's `GetComponent`. In Godot a node is all that it is.
    pub fn as_type(&mut self, thing: ThingId, kind: &str) -> Value {
        if self.inputs.is_godot {
            return Value::Thing(self.find_under(thing, kind).unwrap_or(thing));
        }
        let object = self.heap.owner(thing);
        if ["", "GameObject", "Object"].contains(&kind) {
            return Value::Thing(object);
        }
        if let Some(component) = self.find_component(object, kind) {
            self.wake(component);
            return Value::Thing(component);
        }
        if tables::is_inert(kind) && self.program.engine_class(kind).is_none() {
            return Value::Inert(kind.into());
        }
        if self.may_have_component(object, kind) { self.stand_in_part(object, kind, kind) } else { Value::Null }
    }

    fn find_component(&mut self, object: ThingId, kind: &str) -> Option<ThingId> {
        for part in self.under(object) {
            if self.heap[part].is_component && self.program.is_a(&self.heap[part].lineage, kind) {
                return Some(part);
            }
        }
        if self.heap[object].side != Side::Player {
            return None;
        }
        // The lab's player is one body, however many objects the game makes it of.
        let player = self.inputs.player?;
        let top = self.placed(player, self.is_player_apart(), player.top);
        self.find_under(top, kind)
    }

    /// Whether an object is taken to have a component that the files do not give it.
    fn may_have_component(&mut self, object: ThingId, kind: &str) -> bool {
        let Thing { side, is_stand_in, .. } = self.heap[object];
        let is_script = self.program.engine_class(kind).is_none();
        let is_enemys_own =
            side == Side::Player && is_script && self.find_under(self.body, kind).is_some() && !roles::is_health(kind);
        // A wall that a ray meets carries none of the game's scripts, or it would pass for the player.
        let is_bare_wall = is_script && self.heap[object].identity == Identity::StandIn("Wall".into());
        if is_stand_in && !is_enemys_own && !is_bare_wall {
            return true;
        }
        match side {
            Side::Player => roles::is_player(kind) || roles::is_health(kind),
            Side::Enemy => self.inputs.library.is_loose() || ["Transform", "NavMeshAgent", "Animator"].contains(&kind),
            Side::Outside => false,
        }
    }

    /// A component or a child that the files do not give.
    pub fn stand_in_part(&mut self, owner: ThingId, kind: &str, name: &str) -> Value {
        let identity = Identity::Part(owner, if self.inputs.is_godot { name } else { kind }.into());
        let part = self.heap.find(&identity).unwrap_or_else(|| {
            let class = self.program.class_named(kind, self.scopes[0].class);
            let is_component = !self.inputs.is_godot;
            let mut lineage = self.full_lineage(class, if is_component { "Component" } else { kind });
            if class.is_some_and(|class| self.program.is_engine(class)) {
                lineage = self.full_lineage(class, "");
            }
            let thing = Thing::new(identity, name.trim_start_matches("Lab"), lineage, self.heap[owner].side);
            self.heap.add(Thing { kind: kind.into(), parent: Some(owner), is_component, is_stand_in: true, ..thing })
        });
        if !self.facts.adopted.contains(&(owner, part)) {
            self.facts.adopted.push((owner, part));
        }
        self.wake(part);
        Value::Thing(part)
    }

    /// Godot's `get_node`, and Unity's `transform.Find`.
    pub fn node_at(&mut self, from: ThingId, path: &str) -> Value {
        let Some(from) = self.heap.upward(from).find(|above| self.has_place(*above) || self.is_a(*above, "Node"))
        else {
            return Value::Null;
        };
        let path = path.split(':').next().unwrap_or_default();
        if path.is_empty() {
            return Value::Null;
        }
        if let Some((file, is_players, object)) = self.placing(self.heap.owner(from))
            && (file.is_in_level || !path.starts_with('/'))
            && let Some(found) = file.graph.follow_path(object, path)
        {
            let found = self.placed(file, is_players, found);
            self.wake(found);
            return Value::Thing(found);
        }
        let mut at = Value::Thing(if path.starts_with('/') { self.stranger(LEVEL, "") } else { self.heap.owner(from) });
        for step in path.split('/').filter(|step| !step.is_empty() && *step != ".") {
            let Value::Thing(thing) = at else { break };
            at = self.step_from(thing, step.trim_start_matches('%'), step.starts_with('%'));
        }
        at
    }

    fn step_from(&mut self, thing: ThingId, step: &str, is_anywhere: bool) -> Value {
        let Thing { side, is_stand_in, .. } = self.heap[thing];
        let is_player = roles::is_player(step)
            || self.inputs.approach.player.as_deref() == Some(step)
            || self.heap[self.player].name == step;
        if step == ".." {
            return self.parent(thing);
        }
        if let Some(child) = self.under(thing).into_iter().find(|child| self.heap[*child].name == step) {
            return Value::Thing(child);
        }
        if is_player && (side == Side::Outside || is_anywhere || is_stand_in) {
            return Value::Thing(self.player);
        }
        if side == Side::Outside {
            let name = if step == "root" { LEVEL } else { step };
            self.autoload(step).unwrap_or_else(|| Value::Thing(self.stranger(name, "")))
        } else if is_stand_in {
            self.stand_in_child(thing, step)
        } else if is_anywhere {
            Value::Thing(self.stranger(step, ""))
        } else if roles::is_for_show(step) || self.has_model(thing) {
            Value::Inert(step.into())
        } else {
            Value::Null
        }
    }

    /// Of a thing that no file gives, so that only the child's name tells its kind.
    fn stand_in_child(&mut self, parent: ThingId, name: &str) -> Value {
        let kind = match roles::kind_of_node(name) {
            None if roles::is_for_show(name) => return Value::Inert(name.into()),
            Some(kind) if self.inputs.is_godot => kind,
            _ => "Node",
        };
        let space = match kind {
            "Timer" => "",
            _ if self.inputs.is_flat => "2D",
            _ => "3D",
        };
        self.stand_in_part(parent, &format!("{kind}{space}"), name)
    }

    /// What is inside a model that cannot be read is not missing.
    fn has_model(&self, thing: ThingId) -> bool {
        let mut placings = self.heap.upward(thing).filter_map(|above| self.placing(above));
        placings.any(|(file, _, object)| file.graph[object].gap.is_some())
    }

    /// Makes the connections that Godot's scenes hold. With no scene, the name that Godot gives a handler tells its
    /// node.
    pub fn wire(&mut self, things: &[ThingId]) {
        let wires = match self.inputs.enemy {
            Some(enemy) => self.saved_wires(enemy),
            None if self.inputs.is_godot => self.wires_by_name(things),
            None => return,
        };
        for Wire { from, signal, handler } in wires {
            if let Value::Thing(signal) = self.member(&from, &signal) {
                self.send(signal, "connect", vec![handler]);
            }
        }
    }

    fn saved_wires(&mut self, enemy: &Placed) -> Vec<Wire> {
        let mut wires = Vec::new();
        for connection in &enemy.graph.connections {
            if enemy.graph.holds(enemy.top, connection.to) {
                let from = Value::Thing(self.placed(enemy, false, connection.from));
                let to = Value::Thing(self.placed(enemy, false, connection.to));
                // Godot only complains of a connection whose method has since been taken out.
                if self.has_script(&to) && !self.has_member(&to, &connection.method) {
                    continue;
                }
                let handler = Value::method(to, &connection.method);
                wires.push(Wire { from, signal: connection.signal.to_string(), handler });
            }
        }
        wires
    }

    fn has_script(&self, node: &Value) -> bool {
        let Value::Thing(thing) = node else { return false };
        self.heap[*thing].lineage.first().is_some_and(|class| !self.program.is_engine(*class))
    }

    fn wires_by_name(&mut self, things: &[ThingId]) -> Vec<Wire> {
        let lineage = &self.heap[self.main].lineage;
        let methods: Vec<_> = lineage.iter().flat_map(|class| self.program[*class].methods.clone()).collect();
        let mut wires = Vec::new();
        for method in methods {
            let Some((node, signal)) = node_and_signal(&method.name) else { continue };
            let from = match things.iter().find(|thing| loosely(&self.heap[**thing].name) == loosely(node)) {
                Some(thing) => Value::Thing(*thing),
                None if self.facts.is_sure_of_calls => self.unscripted_node(node, signal),
                None => continue,
            };
            let handler = Value::method(Value::Thing(self.main), &method.name);
            wires.push(Wire { from, signal: signal.to_owned(), handler });
        }
        wires
    }

    /// One that the script has a handler for, and never names. A timer of that kind must start by itself.
    fn unscripted_node(&mut self, name: &str, signal: &str) -> Value {
        let kind = match signal {
            "timeout" => "Timer",
            _ if signal.contains("_e") => {
                if self.inputs.is_flat {
                    "Area2D"
                } else {
                    "Area3D"
                }
            }
            _ => return self.find_under(self.body, "NavigationAgent").map_or(Value::Null, Value::Thing),
        };
        let node = self.stand_in_part(self.body, kind, name);
        if let Value::Thing(node) = node {
            self.note(node, "is never named");
        }
        node
    }
}
