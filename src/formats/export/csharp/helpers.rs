//! The methods that `Update` calls, and the gizmos.

use super::Generator;
use crate::rules::condition::{Condition, Number, Slot};
use crate::rules::{Order, Sense, Target};

const HELPERS: &str = include_str!("../unity/helpers.cs.txt");

impl Generator<'_> {
    /// A named part of the hand-written helpers, with the preset's settings filled in.
    pub(super) fn section(&mut self, name: &str) {
        let settings = &self.machine.settings;
        let text = HELPERS
            .split("//# ")
            .find_map(|section| section.strip_prefix(name)?.strip_prefix('\n'))
            .unwrap_or_default();
        let fillings = [
            ("$AHEAD_RANGE", &settings.ahead_range),
            ("$SHORT_BY", &settings.ahead_short_by),
            ("$ROAM_RADIUS", &settings.roam_radius),
        ];
        let text =
            fillings.into_iter().fold(text.to_owned(), |text, (mark, number)| text.replace(mark, &self.number(number)));
        self.line(text.trim_end());
    }

    pub(super) fn helpers(&mut self) {
        let machine = self.machine;
        let sections = [
            ("hit", self.reads(Sense::WasHit)),
            ("gun", self.has_gun()),
            ("enter", !machine.edges.is_empty()),
            ("go_to", machine.orders().any(|order| matches!(order, Order::GoTo(_)))),
            ("head_to", machine.orders().any(|order| matches!(order, Order::HeadTo(_)))),
            ("sight", self.reads(Sense::LineOfSight)),
            ("ahead", self.uses(Target::Ahead)),
            ("waypoint", self.uses(Target::Waypoint)),
            ("spot", machine.gives(Order::PickSpot)),
            ("move", true),
        ];
        for (name, _) in sections.into_iter().filter(|(_, is_used)| *is_used) {
            self.line("");
            self.section(name);
        }
    }

    pub(super) fn gizmos(&mut self) {
        self.line("\nvoid OnDrawGizmosSelected()\n{\nGizmos.color = Color.yellow;");
        let conditions = self.machine.conditions().chain(self.machine.terms.iter().map(|(_, means)| means));
        let mut waiting: Vec<&Condition> = conditions.collect();
        let mut lines: Vec<String> = Vec::new();
        while let Some(condition) = waiting.pop() {
            match condition {
                Condition::Not(inner) => waiting.push(inner),
                Condition::All(parts) | Condition::Any(parts) => waiting.extend(parts),
                Condition::Compare(test) if test.right.is_fixed() => {
                    let limit = self.number(&test.right);
                    let edge = |sign: &str| {
                        format!(
                            "Gizmos.DrawRay(transform.position, Quaternion.Euler(0f, {sign}({limit}), 0f) * transform.forward * 5f);"
                        )
                    };
                    match test.left {
                        Number::Read(Slot::Sense(Sense::Distance | Sense::Gap)) => {
                            lines.push(format!("Gizmos.DrawWireSphere(transform.position, {limit});"))
                        }
                        Number::Read(Slot::Sense(Sense::Angle)) => lines.extend([edge("-"), edge("")]),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        lines.sort();
        lines.dedup();
        for line in lines {
            self.line(line);
        }
        self.line("if (Destination.HasValue) Gizmos.DrawLine(transform.position, Destination.Value);\n}\n}");
    }
}
