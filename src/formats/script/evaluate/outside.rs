//! The rest of the game: the player, the managers that the enemy turns to, and whatever calls the enemy.
//!
//! Their code is walked as far as it goes easily, since it may hand the enemy the player or end the round. What it leaves
//! empty is given a stand-in. Every guess from a name is made by `roles`.

use super::calls::Given;
use super::heap::{Cell, Identity, Side, Thing, ThingId};
use super::program::{ClassId, Declared};
use super::reader::{Locals, Reader};
use super::value::Value;
use crate::formats::script::emit::draft::Role;
use crate::formats::script::emit::formula::{Formula, PLAYER, ZERO};
use crate::formats::script::emit::sums::{minus, times};
use crate::formats::script::engine::tables;
use crate::formats::script::language::syntax::{Expression, Field, Method, bare, element_type};
use crate::formats::script::roles::{self, Harm};
use crate::rules::Action;
use crate::support::words::shorten;
use std::sync::Arc;

/// The work that one call outside the enemy may take.
const MOST_WORK: usize = 6000;
/// The health of the lab's player, and what a blow takes where nothing says.
const FULL_HEALTH: f32 = 100.0;
const USUAL_DAMAGE: f32 = 10.0;

impl Reader<'_> {
    /// Does `work` for as long as it goes easily.
    pub fn leniently<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.pass.deadline.replace(self.pass.work + MOST_WORK);
        let result = work(self);
        self.pass.deadline = outer;
        result
    }

    /// Where its code shows no harm, its name still may.
    pub fn call_outside(
        &mut self,
        class: ClassId,
        method: &Arc<Method>,
        locals: Locals,
        side: Side,
        given: &[Value],
    ) -> Option<Locals> {
        let attacks = self.pass.attacks;
        let ended = self.leniently(|reader| reader.enter(class, method, locals, side, None));
        let is_order = ["", "void"].contains(&method.gives.as_str()) && !method.name.contains(' ');
        if self.pass.attacks == attacks && is_order && !self.pass.is_starting {
            self.harm_by_name(&method.name, side, given);
        }
        ended
    }

    fn harm_by_name(&mut self, name: &str, side: Side, given: &[Value]) -> bool {
        match roles::harm(name, side == Side::Player) {
            Some(Harm::Kills) => self.act(Action::Catch, None),
            Some(Harm::Hurts) => {
                let amount = given
                    .iter()
                    .find(|value| value.cases().iter().any(|case| case.amount().is_some() || case.is_unknown()));
                let amount = amount.map(|amount| self.number_of(amount)).unwrap_or_else(|| {
                    self.guess(format!("{name} is taken to cost the player {USUAL_DAMAGE} of {FULL_HEALTH} points"));
                    Formula::Number(USUAL_DAMAGE)
                });
                self.act(Action::Hurt, Some(amount));
            }
            None => return false,
        }
        true
    }

    /// For a call whose code is not to be had.
    pub fn call_by_name(&mut self, receiver: &Value, function: &Expression, given: &Given<'_>) -> Option<Value> {
        let name = function.last_name()?;
        let side = match receiver {
            Value::Thing(thing) if tables::is_inert(&self.heap[*thing].kind) || tables::is_inert_member(name) => {
                return Some(Value::Inert(name.into()));
            }
            Value::Thing(thing) => self.heap[*thing].side,
            Value::Unknown(_) | Value::Class(_) => Side::Outside,
            _ => return None,
        };
        let is_harm =
            side != Side::Enemy && self.scope().side == Side::Enemy && self.harm_by_name(name, side, &given.values);
        let default = (side == Side::Player).then(|| roles::of_living_player(name)).flatten();
        is_harm.then_some(Value::Null).or(default.map(|is_so| Value::truth(is_so != 0.0)))
    }

    /// Whether a write outside the enemy is dealt with here. The lab keeps the player's health, and nothing else of theirs.
    pub fn harms(&mut self, cell: &Cell, value: &Value) -> bool {
        let (is_players, name) = (self.heap[cell.0].side == Side::Player, cell.1.as_str());
        if self.pass.is_starting {
            // The player starts as its file has it, whatever chance or the level would do.
            return is_players && (self.pass.depth > 0 || !value.is_fixed());
        }
        let full = self.stored(cell).and_then(|old| old.amount());
        let is_health = roles::is_health(name);
        let may_be_health = !roles::is_other_tally(name) && (is_players || !self.pass.is_wounded);
        self.each_case(value, &mut |reader, case| {
            match (case, full.clone().zip(case.amount())) {
                (Value::Truth(Formula::Truth(is_on)), _) if roles::ends_round(name, *is_on) => {
                    reader.act(Action::Catch, None)
                }
                (_, Some((_, ZERO))) if is_health => reader.act(Action::Catch, None),
                (_, Some((old, new))) if is_health || may_be_health => reader.take_health(name, is_players, old, new),
                _ => {}
            }
            Value::Null
        });
        is_players || is_health
    }

    fn take_health(&mut self, name: &str, is_players: bool, old: Formula, new: Formula) {
        let loss = minus(old.clone(), unclamped(new));
        if !loss.is_positive() && !matches!(loss, Formula::Kept(_)) || loss == ZERO {
            return;
        }
        let share = old.constant().filter(|full| *full > 0.0).map_or(1.0, |full| FULL_HEALTH / full);
        let is_health = if roles::is_health(name) {
            Formula::Truth(true)
        } else {
            let role = Role::Switch { is_on: is_players, is_input: false };
            Formula::Name(self.ask(&format!("{name}_is_health"), role, Some(format!("Is {name} the player's health?"))))
        };
        self.when(is_health, &mut |reader| reader.act(Action::Hurt, Some(times(Formula::Number(share), loss.clone()))));
    }

    pub fn write_undeclared(&mut self, thing: ThingId, name: &str, value: Value) {
        let (cell, Thing { side, kind, .. }) = ((thing, name.into()), self.heap[thing].clone());
        if !self.pass.settled.contains_key(&cell) {
            let first = self.member(&Value::Thing(thing), name);
            self.settle(cell.clone(), first);
        }
        let is_physical = thing == self.body || tables::is_physical(&kind);
        if side == Side::Enemy && is_physical && !tables::is_inert_member(name) {
            self.leave_out(&format!("Setting {name}"));
        } else if side == Side::Enemy || !self.harms(&cell, &value) {
            self.store(cell, value);
        }
    }

    /// For something whose code is not to be had.
    pub fn stand_in_member(&mut self, thing: ThingId, name: &str) -> Value {
        match roles::of_living_player(name).filter(|_| self.heap[thing].side == Side::Player) {
            Some(health @ 2.0..) => Value::number(health),
            Some(is_so) => Value::truth(is_so != 0.0),
            None => Value::Unknown(name.into()),
        }
    }

    /// Whether a player that no file gives is taken to have a member.
    pub fn stand_in_has(&self, thing: ThingId, name: &str) -> bool {
        let is_about_player = roles::harm(name, true).is_some() || roles::is_health(name) || roles::is_player(name);
        self.heap[thing].is_stand_in && self.heap[thing].side == Side::Player && is_about_player
    }

    /// For an expression that could not be worked out.
    pub fn unknown(&mut self, expression: &Expression) -> Value {
        let named = if let Expression::Call(function, _) = expression { function } else { expression };
        let text = shorten(&expression.words());
        match named.last_name() {
            Some(name) if self.is_taken_for_player(name) => self.player_as(""),
            Some(name) if roles::is_players_place(name) => self.point(PLAYER),
            Some(name) if roles::is_route(name) => Value::Route,
            _ if roles::is_for_show(&text) => Value::Inert(text.into()),
            _ => Value::Unknown(text.into()),
        }
    }

    fn is_taken_for_player(&self, name: &str) -> bool {
        roles::is_player(name) || self.inputs.approach.player.as_deref() == Some(name)
    }

    pub fn player_as(&mut self, type_name: &str) -> Value {
        self.as_type(self.player, if type_name.is_empty() && !self.inputs.is_godot { "Transform" } else { type_name })
    }

    /// A field outside the enemy that the game would have filled in, or keeps up to date.
    pub fn outsiders_field(&mut self, cell: &Cell, field: &Field, value: Value) -> Value {
        let name = field.name.as_str();
        match &value {
            // The lab's player is one point, wherever the game has its eyes or its hands.
            Value::Null
                if self.heap[cell.0].side == Side::Player && field.is_shown && field.type_name == "Transform" =>
            {
                self.player_as("Transform")
            }
            Value::Null if self.is_taken_for_player(name) => self.player_as(bare(&field.type_name)),
            Value::Null | Value::Vector(_) if roles::is_players_place(name) => self.point(PLAYER),
            Value::Null | Value::List(_) if roles::is_route(name) && self.items_of(&value).is_empty() => Value::Route,
            Value::Null if self.scope().side == Side::Enemy || !self.pass.is_starting => {
                let class = self.field_of(cell).map_or(self.scope().class, |(class, _)| class);
                self.instance_for(&field.type_name, class).unwrap_or(value)
            }
            // A player that starts with no health has it filled in by code that was not followed.
            _ if roles::is_health(name) && value.integer() == Some(0) => Value::number(FULL_HEALTH),
            Value::Vector(_) if self.heap[cell.0].side == Side::Player => {
                self.guess(format!("The player's {name} is taken to stay as it starts"));
                value
            }
            _ => value,
        }
    }

    /// The object of a class of the project's that the game has somewhere.
    fn instance_for(&mut self, type_name: &str, from: ClassId) -> Option<Value> {
        let class = self.program.class_named(bare(type_name), from).filter(|_| element_type(type_name).is_none())?;
        (!self.program.is_engine(class)).then(|| Value::Thing(self.instance_of(class)))
    }

    /// A first value, with a stand-in for what the inspector or another script would have put there.
    pub fn filled_in(&mut self, cell: &Cell, class: ClassId, field: &Field, value: Value, is_saved: bool) -> Value {
        let (name, kind, element) = (field.name.as_str(), bare(&field.type_name), element_type(&field.type_name));
        let is_in_level = self.placing(cell.0).is_some_and(|(file, ..)| file.is_in_level) && field.is_shown;
        let is_set_in_code = self.assigned[0].contains_key(name);
        let is_blank =
            |item: &Value| *item == Value::Null || matches!(item, Value::Thing(thing) if self.is_marker(*thing));
        let is_empty = matches!(&value, Value::List(items) if items.iter().all(is_blank))
            || value == Value::Null
            || value == Value::text("");
        let of_places =
            element.is_some_and(|element| tables::is_place(element) || element.is_empty() && roles::is_route(name));
        if self.program.is_engine(class) && !self.heap[cell.0].is_stand_in {
            return value;
        } else if kind == "LayerMask" && value != Value::Integer(0) && self.is_wall_mask_by_name_alone(name) {
            return Value::Integer(self.mask_by_name(name));
        } else if kind == "LayerMask" && !is_saved && value == Value::Integer(0) && field.is_shown {
            return Value::Integer(self.mask_by_name(name));
        } else if !is_empty || field.is_static && element.is_none() {
            return value;
        } else if of_places
            && !is_set_in_code
            && (field.is_shown && (roles::is_route(name) || !is_saved && value == Value::Null)
                || matches!(&value, Value::List(items) if !items.is_empty()))
        {
            let is_none_in_level =
                is_in_level && self.items_of(&value).is_empty() && !self.inputs.approach.follows_callers;
            return if is_none_in_level { Value::list([]) } else { Value::Route };
        } else if element.is_some() {
            return if field.is_shown { Value::list([]) } else { value };
        } else if tables::is_inert(kind) && self.program.engine_class(kind).is_none()
            || kind.is_empty() && roles::is_for_show(name)
        {
            return Value::Inert(kind.into());
        } else if kind == "NodePath" && (self.is_taken_for_player(name) || roles::is_player_path(name)) {
            return Value::text("/Player");
        } else if value != Value::Null
            || self.heap[cell.0].side != Side::Enemy
            || is_set_in_code && !(field.is_shown && roles::is_player(name))
        {
            return value;
        }
        self.pass.stood_in.extend((!is_set_in_code).then(|| cell.1.clone()));
        self.stand_in_reference(cell.0, class, field, is_in_level)
    }

    fn stand_in_reference(&mut self, holder: ThingId, class: ClassId, field: &Field, is_in_level: bool) -> Value {
        let (name, kind) = (field.name.as_str(), bare(&field.type_name));
        let declared = self.program.class_named(kind, class);
        let is_place = tables::is_place(kind) || kind.is_empty();
        let is_players_class = declared.is_some_and(|class| !self.program.is_engine(class))
            && self.find_under(self.player, kind).is_some();
        if self.is_taken_for_player(name)
            || is_players_class
            || is_place && roles::is_quarry(name)
            || !is_place
                && roles::mentions(kind, "player")
                && !tables::is_inert(kind)
                && declared.is_none_or(|class| !self.program.is_engine(class))
        {
            return self.player_as(kind);
        } else if let Some(event) = declared.filter(|class| self.program[*class].name == "UnityEvent") {
            return Value::Thing(self.part(holder, name, name, Some(event)));
        } else if tables::is_delegate(kind) || is_in_level && !self.inputs.approach.follows_callers {
            return Value::Null;
        } else if is_place || kind == "PackedScene" {
            let stranger = self.stranger(name, kind);
            return self.as_type(stranger, kind);
        }
        let own_part = self.find_under(self.body, kind).map(Value::Thing);
        let lineage = declared.map(|class| self.program.lineage(class)).unwrap_or_default();
        let is_attached = ["Component", "Node"].iter().any(|base| self.program.is_a(&lineage, base));
        match (own_part, declared) {
            (Some(part), _) => part,
            (_, Some(class)) if self.program.is_engine(class) || is_attached && self.heap[self.body].is_stand_in => {
                self.stand_in_part(self.body, kind, name)
            }
            (_, Some(class)) if is_attached => Value::Thing(self.instance_of(class)),
            // An asset is saved as the game has it, and a stand-in that had stand-ins would have no end.
            _ if matches!(self.heap[holder].identity, Identity::Asset(..) | Identity::Part(..))
                && !self.heap[holder].is_component =>
            {
                Value::Null
            }
            (_, Some(class)) if field.is_shown => Value::Thing(self.part(holder, name, name, Some(class))),
            (_, None) if field.is_shown => Value::Unknown(name.into()),
            _ => Value::Null,
        }
    }

    /// Something in the level that the files do not give.
    pub fn stranger(&mut self, name: &str, kind: &str) -> ThingId {
        let usual = if self.inputs.is_flat { "Node2D" } else { "Node3D" };
        let kind = if !self.inputs.is_godot {
            "GameObject"
        } else if kind.is_empty() || kind == "Node" {
            usual
        } else {
            kind
        };
        let lineage = self.full_lineage(None, kind);
        let thing = Thing::new(Identity::StandIn(name.into()), name, lineage, Side::Outside);
        self.heap.add(Thing { kind: kind.into(), is_stand_in: true, ..thing })
    }

    /// `GameManager.Instance`, where the class gives that as one of itself.
    pub fn singleton(&mut self, class: ClassId, name: &str) -> Option<Value> {
        let lineage = self.program.lineage(class);
        let type_name = match self
            .program
            .declared(&lineage, &format!("get {name}"))
            .or_else(|| self.program.declared(&lineage, name))?
        {
            Declared::Field(_, field)
                if field.is_static && field.initial.as_ref().is_none_or(|first| *first == Expression::Null) =>
            {
                field.type_name.clone()
            }
            Declared::Methods(_, getters) if getters[0].is_static && getters[0].name.contains(' ') => {
                getters[0].gives.clone()
            }
            _ => return None,
        };
        let is_itself = bare(&type_name) == self.program[class].name || type_name == "T";
        (is_itself && !self.program.is_engine(class)).then(|| Value::Thing(self.instance_of(class)))
    }

    /// The enemy's, the player's, the level's, or else one with the script's own values.
    pub fn instance_of(&mut self, class: ClassId) -> ThingId {
        let name = self.program[class].name.clone();
        let found = [self.body, self.player]
            .into_iter()
            .find_map(|actor| self.find_under(actor, &name))
            .or_else(|| self.find_in_level(class));
        let thing = found.unwrap_or_else(|| {
            let (lineage, is_players) =
                (self.full_lineage(Some(class), ""), roles::is_player(&name) && self.heap[self.player].is_stand_in);
            let owner = if is_players { self.player } else { self.stranger(&name, "") };
            let thing = Thing::new(Identity::Part(owner, name.as_str().into()), &name, lineage, self.heap[owner].side);
            self.heap.add(Thing { parent: Some(owner), is_component: !self.inputs.is_godot, ..thing })
        });
        self.wake(thing);
        thing
    }

    /// Has the next reading start a script outside the enemy before the enemy.
    pub fn wake(&mut self, thing: ThingId) {
        if self.heap[thing].side != Side::Enemy
            && !self.facts.outsiders.contains(&thing)
            && self.scope().side == Side::Enemy
        {
            self.facts.outsiders.push(thing);
        }
    }

    pub fn autoload(&mut self, name: &str) -> Option<Value> {
        let file = self.inputs.library.autoload(name)?;
        let identity = Identity::Asset(file, -1);
        let thing = self.heap.find(&identity).or_else(|| {
            let (script, kind, saved) = self.inputs.library.root_of(file)?;
            let class = script.and_then(|script| self.program.classes_in(script).first().copied());
            let lineage = self.full_lineage(class, &kind);
            Some(self.heap.add(Thing {
                saved,
                kind: kind.into(),
                is_stand_in: true,
                ..Thing::new(identity, name, lineage, Side::Outside)
            }))
        })?;
        if self.inputs.player.is_some_and(|player| player.graph.file == file) {
            return Some(Value::Thing(self.player));
        }
        self.wake(thing);
        Some(Value::Thing(thing))
    }
}

/// Without the `max(…, 0)` and `min(…, full)` that keep health within its bounds.
fn unclamped(health: Formula) -> Formula {
    use crate::rules::function::Function::{Floor, Max, Min};
    match health {
        Formula::Call(Min | Max | Floor, parts) => parts.into_iter().max_by_key(Formula::size).map_or(ZERO, unclamped),
        Formula::Kept(kept) if matches!(kept.inner, Formula::Call(..) | Formula::Binary(..)) => {
            unclamped(kept.inner.clone())
        }
        other => other,
    }
}
