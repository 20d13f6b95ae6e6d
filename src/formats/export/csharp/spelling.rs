//! Values, conditions and orders, as C# spells them.

use super::Generator;
use crate::formats::export::names::camel;
use crate::rules::condition::{Condition, Number, Slot};
use crate::rules::{Order, Target};
use crate::support::unit::Unit;

pub(super) fn float(value: f32) -> String {
    format!("{value}f")
}

pub(super) fn string(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') => format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

impl Generator<'_> {
    fn slot(&self, slot: Slot) -> String {
        match slot {
            Slot::Sense(sense) => camel(sense.name()),
            Slot::Parameter(index) => match (&self.parameters[index], &self.machine.preset.params[index]) {
                (name, parameter) if parameter.unit == Unit::Switch => name.clone(),
                (name, parameter) => {
                    parameter.engine_scale.map_or(name.clone(), |scale| format!("({name} / {})", float(scale)))
                }
            },
            Slot::Timer(index) => self.timers[index].clone(),
            Slot::Flag(index) => self.flags[index].clone(),
            Slot::Term(index) => self.terms[index].clone(),
        }
    }

    pub(super) fn number(&self, number: &Number) -> String {
        number.spell(&|slot| self.slot(slot), &float)
    }

    pub(super) fn condition(&self, condition: &Condition) -> String {
        condition.spell([" && ", " || ", "!"], &|slot| self.slot(slot), &float)
    }

    pub(super) fn statements(&self, orders: &[Order]) -> String {
        let point = |target: Target| match target {
            Target::Player => "player.position",
            Target::Ahead => "Ahead()",
            Target::Waypoint => "Waypoint()",
            Target::Spot => "spot",
            Target::Home => "home",
            Target::LastSeen => "lastSeen",
        };
        let statement = |order: &Order| match *order {
            Order::GoTo(target) => format!("GoTo({});\n", point(target)),
            Order::HeadTo(target) => format!("HeadTo({});\n", point(target)),
            Order::Face(target) => format!("facing = {};\n", point(target)),
            Order::Halt => "agent.isStopped = true;\n".to_owned(),
            Order::Resume => "agent.isStopped = false;\n".to_owned(),
            Order::NextWaypoint => "waypoint = (waypoint + 1) % Mathf.Max(1, route.Length);\n".to_owned(),
            Order::PickSpot => "PickSpot();\n".to_owned(),
            Order::Remember => "lastSeen = player.position;\n".to_owned(),
            Order::Set(flag) => format!("{} = true;\n", self.flags[flag]),
            Order::Clear(flag) => format!("{} = false;\n", self.flags[flag]),
            Order::Reset(timer) => format!("{} = 0f;\n", self.timers[timer]),
            Order::Fire => "firing = true;\n".to_owned(),
        };
        orders.iter().map(statement).collect()
    }
}
