//! What the enemy makes in play. Only a shot matters, and the lab's own gun stands for it.

use crate::formats::script::emit::draft::Deed;
use crate::formats::script::emit::formula::PLAYER;
use crate::formats::script::evaluate::heap::{Identity, Side};
use crate::formats::script::evaluate::reader::Reader;
use crate::formats::script::evaluate::value::Value;
use crate::formats::script::roles;
use crate::project::FileId;
use crate::rules::{Action, Part, Target};

impl Reader<'_> {
    pub fn spawn(&mut self, what: &Value) -> Value {
        let (name, prefab) = match what {
            Value::Thing(thing) if let Identity::Asset(file, _) = self.heap[*thing].identity => {
                (self.heap[*thing].name.clone(), Some(file))
            }
            Value::Thing(thing) if self.heap[*thing].side == Side::Enemy && self.placing(*thing).is_none() => {
                return what.clone();
            }
            Value::Thing(thing) => (self.heap[*thing].name.clone(), None),
            Value::Unknown(name) => (name.clone(), None),
            _ => return Value::Inert("".into()),
        };
        let follows_a_wound =
            self.pass.is_wounded || self.scopes.iter().any(|scope| roles::follows_a_wound(&scope.method.name));
        let could_be_shot =
            !roles::is_leftover(&name) && !follows_a_wound && prefab.is_none_or(|prefab| self.can_be_touched(prefab));
        if !self.pass.is_starting && self.pass.deadline.is_none() && (roles::is_shot(&name) || could_be_shot) {
            if !roles::is_shot(&name) {
                self.guess(format!("{name} is taken for a shot"));
            }
            self.act(Action::Face(Target::Here), Some(PLAYER));
            self.act(Action::Fire, None);
        }
        Value::Inert(name)
    }

    fn can_be_touched(&self, prefab: FileId) -> bool {
        let Ok(graph) = self.inputs.library.graph(prefab) else { return true };
        graph
            .all()
            .iter()
            .any(|object| ["Collider", "Collision", "RayCast"].iter().any(|word| graph[*object].kind().contains(word)))
    }

    /// Gives the lab's gun the enemy's own sliders for its shots.
    pub fn fit_gun(&mut self) {
        let fires = self
            .pass
            .draft
            .steps()
            .iter()
            .any(|step| matches!(step.deed, Deed::Act(action, _) if action.needs(Part::Gun)));
        let class = self.program[self.scope().class].clone();
        for field in
            class.fields.iter().filter(|field| fires && field.is_shown && self.export.is_none()).collect::<Vec<_>>()
        {
            let Some(setting) = roles::gun_setting(&field.name) else { continue };
            let amount = self.member(&Value::Thing(self.main), &field.name).amount().filter(|amount| amount.is_fixed());
            self.pass.draft.settings.extend(amount.map(|amount| (setting, amount)));
        }
    }
}
