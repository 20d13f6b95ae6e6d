//! `Update`: one tick of the machine, in the brain's order.

use super::Generator;
use crate::formats::export::names::camel;
use crate::rules::condition::{Condition, Slot};
use crate::rules::{Phase, Sense};
use crate::support::unit::Unit;

impl Generator<'_> {
    pub(super) fn update(&mut self) {
        let machine = self.machine;
        self.line("\nvoid Update()\n{\nif (Time.deltaTime == 0f) return;\nheadingTo = null;\nfacing = null;");
        self.line(if self.has_gun() { "firing = false;\n" } else { "" });
        self.senses();
        for (index, (_, means)) in machine.terms.iter().enumerate() {
            if self.read.contains(&Slot::Term(index)) {
                self.line(format!("bool {} = {};", self.terms[index], self.condition(means)));
            }
        }
        self.transitions(Phase::Before, "Switches that are tested before acting.");
        self.line("\ntimeInState += Time.deltaTime;");
        for (clock, timer) in machine.timers.iter().zip(self.timers.clone()) {
            self.line(
                clock.during.map(|state| format!("if (state == State.{})\n{{", self.states[state])).unwrap_or_default(),
            );
            let branches =
                [(&clock.resets, format!("{timer} = 0f;")), (&clock.runs, format!("{timer} += Time.deltaTime;"))];
            self.first_of(branches.into_iter().filter(|(when, _)| **when != Condition::Always(false)).collect());
            self.line(if clock.during.is_some() { "}" } else { "" });
        }
        let actions = |generator: &Self, state: usize| {
            machine.states[state].rules.iter().map(|(when, orders)| (when, generator.statements(orders))).collect()
        };
        self.each_state("What each state does. The first rule that holds wins.", actions);
        self.transitions(Phase::After, "Switches that are tested after acting. The new state acts on the next frame.");
        if self.has_gun() {
            self.line(format!(
                "\nif (firing && bulletsInFlight < (int)({}))\n{{\nbulletsInFlight++;\nonFire.Invoke();\n}}",
                self.number(&machine.settings.pool_size)
            ));
        }
        let own_speeds =
            machine.states.iter().zip(&self.states).filter_map(|(node, state)| Some((state, node.speed.as_ref()?)));
        let speeds: String =
            own_speeds.map(|(state, speed)| format!("state == State.{state} ? {} : ", self.number(speed))).collect();
        let settings = &machine.settings;
        self.line(format!("\nagent.speed = {speeds}{};", self.number(&settings.speed)));
        self.line(format!("agent.acceleration = {};", self.number(&settings.acceleration)));
        self.line(match &settings.snap_facing {
            Condition::Always(false) => format!("agent.angularSpeed = {};", self.number(&settings.turn_rate)),
            snaps => format!(
                "agent.angularSpeed = {} ? 100000f : {};",
                self.condition(snaps),
                self.number(&settings.turn_rate)
            ),
        });
        self.line("Move();\n}");
    }

    fn senses(&mut self) {
        let needs_gap = self.reads(Sense::Gap) || self.reads(Sense::LineOfSight);
        let needs_distance = needs_gap || self.reads(Sense::Distance);
        if needs_distance || self.reads(Sense::Angle) {
            self.line("// Senses are measured on the ground plane, once a frame.\nVector3 toPlayer = Flat(player.position - transform.position);");
        }
        let apart = |point: &str, from: &str| format!("Flat({point} - {from}.position).magnitude");
        for sense in Sense::ALL {
            let (is_needed, reading) = match sense {
                Sense::Distance => (needs_distance, "toPlayer.magnitude".to_owned()),
                Sense::Gap => (needs_gap, "distance - playerRadius".to_owned()),
                Sense::Angle => (false, "Vector3.Angle(Flat(transform.forward), toPlayer)".to_owned()),
                Sense::LineOfSight => (false, "CanSee(toPlayer, gap)".to_owned()),
                Sense::Remaining => (false, "agent.remainingDistance".to_owned()),
                Sense::PathPending => (false, "agent.pathPending".to_owned()),
                Sense::PathPartial => (false, "agent.pathStatus == NavMeshPathStatus.PathPartial".to_owned()),
                Sense::Ammo => (
                    false,
                    format!("Mathf.Max(0, (int)({}) - bulletsInFlight)", self.number(&self.machine.settings.pool_size)),
                ),
                Sense::WasHit => (false, "hitSinceLastTick;\nhitSinceLastTick = false".to_owned()),
                Sense::HomeDistance => (false, apart("home", "transform")),
                Sense::WaypointDistance => (false, apart("Waypoint()", "transform")),
                Sense::SpotDistance => (false, apart("spot", "transform")),
                Sense::LastSeenDistance => (false, apart("lastSeen", "transform")),
                Sense::PlayerHomeDistance => (false, apart("home", "player")),
                Sense::TimeInState => continue,
            };
            if is_needed || self.reads(sense) {
                self.line(format!(
                    "{} {} = {reading};",
                    if sense.unit() == Unit::Switch { "bool" } else { "float" },
                    camel(sense.name())
                ));
            }
        }
    }

    fn transitions(&mut self, phase: Phase, comment: &str) {
        let machine = self.machine;
        self.each_state(comment, |generator, state| {
            let edges = machine.edges.iter().filter(|edge| edge.from == state && edge.phase == phase);
            edges
                .map(|edge| {
                    (
                        &edge.when,
                        format!("Enter(State.{});\n{}", generator.states[edge.to], generator.statements(&edge.then)),
                    )
                })
                .collect()
        });
    }

    fn each_state<'c>(&mut self, comment: &str, branches: impl Fn(&Self, usize) -> Vec<(&'c Condition, String)>) {
        let cases: Vec<_> = (0..self.states.len())
            .map(|state| (state, branches(self, state)))
            .filter(|(_, branches)| !branches.is_empty())
            .collect();
        if cases.is_empty() {
            return;
        }
        self.line(format!("\n// {comment}\nswitch (state)\n{{"));
        for (state, branches) in cases {
            self.line(format!("case State.{}:", self.states[state]));
            self.first_of(branches);
            self.line("break;");
        }
        self.line("}");
    }

    /// A chain of `if` and `else`, ending at the first branch that always holds.
    fn first_of(&mut self, branches: Vec<(&Condition, String)>) {
        for (index, (when, body)) in branches.into_iter().enumerate() {
            let body = if body.trim().is_empty() { "// Nothing to do." } else { body.trim() };
            match (index, when) {
                (0, Condition::Always(true)) => return self.line(body),
                (_, Condition::Always(true)) => return self.line(format!("else\n{{\n{body}\n}}")),
                _ => self.line(format!(
                    "{}if ({})\n{{\n{body}\n}}",
                    if index == 0 { "" } else { "else " },
                    self.condition(when)
                )),
            }
        }
    }
}
