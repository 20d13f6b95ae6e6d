//! A machine as a MonoBehaviour that needs nothing of ours.

use super::names::{Names, camel, class_name, one_line, pascal};
use crate::preset::condition::{Condition, Number, Slot};
use crate::preset::{Machine, Order, Phase, Sense, Target};
use crate::support::unit::Unit;
use std::fmt::Write;

/// C#'s keywords, what a MonoBehaviour inherits, and every name that the generated code itself uses.
const RESERVED: &str = "abstract as base bool break byte case catch char checked class const continue decimal default delegate do \
    double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock \
    long namespace new null object operator out override params private protected public readonly ref return sbyte sealed short \
    sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using var virtual \
    void volatile while name tag enabled transform gameObject hideFlags useGUILayout runInEditMode isActiveAndEnabled didStart \
    didAwake print camera light audio collider collider2D renderer rigidbody rigidbody2D animation constantForce hingeJoint \
    networkView particleSystem destroyCancellationToken GetComponent Equals ToString GetType GetHashCode Finalize MemberwiseClone \
    ReferenceEquals player playerRadius route sightBlockers eyeHeight onFire agent state home waypoint spot lastSeen timeInState \
    bulletsInFlight hitSinceLastTick goal headingTo facing firing toPlayer distance gap angle lineOfSight remaining pathPending \
    pathPartial ammo wasHit homeDistance waypointDistance spotDistance lastSeenDistance playerHomeDistance next point from hit \
    direction attempt offset candidate step wanted turn topSpeed State StateNames PresetName CurrentState StateName Destination \
    Start Update Enter GoTo HeadTo Move Flat CanSee Ahead Waypoint NextWaypoint PickSpot OnHit OnBulletGone OnDrawGizmosSelected \
    Vector2 Vector3 Quaternion Mathf Time Physics Random Gizmos Color NavMesh NavMeshAgent NavMeshHit NavMeshPathStatus Transform \
    LayerMask RaycastHit UnityEvent QueryTriggerInteraction Range Tooltip Header";

const HELPERS: &str = include_str!("unity/helpers.cs.txt");

struct Generator<'a> {
    machine: &'a Machine,
    states: Vec<String>,
    parameters: Vec<String>,
    timers: Vec<String>,
    flags: Vec<String>,
    terms: Vec<String>,
    /// Everything that some rule reads. The rest is left out, since C# warns of it.
    read: Vec<Slot>,
    code: String,
}

fn float(value: f32) -> String {
    format!("{value}f")
}

fn string(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') => format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// How the values loader compares a key with a field when they are not spelt alike.
fn loosely(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn generate(machine: &Machine) -> String {
    let preset = &machine.preset;
    let class = format!("{}Chaser", class_name(&machine.preset.name));
    let mut members = Names::reserving(&format!("{RESERVED} {class}"));
    let mut states = Names::reserving("");
    let mut member = |name: &str, is_engines: bool| {
        let wanted = if is_engines && members.is_usable(name) { name.to_owned() } else { camel(name) };
        members.take(&wanted)
    };
    let mut generator = Generator {
        machine,
        states: preset.states.iter().map(|state| states.take(&pascal(&state.name))).collect(),
        parameters: preset
            .params
            .iter()
            .map(|parameter| member(parameter.engine_key(), parameter.engine_name.is_some()))
            .collect(),
        timers: preset.timers.iter().map(|timer| member(&timer.name, false)).collect(),
        flags: preset.flags.iter().map(|flag| member(flag, false)).collect(),
        terms: machine.terms.iter().map(|(name, _)| member(name, false)).collect(),
        read: machine.conditions().flat_map(|condition| machine.slots_within(condition)).collect(),
        code: String::new(),
    };
    generator.fields(&class);
    generator.start();
    generator.update();
    generator.helpers();
    generator.gizmos();
    indented(&generator.code)
}

/// Lays the code out by its braces, so that the generator need not count depths.
fn indented(code: &str) -> String {
    let (mut depth, mut result) = (0_usize, String::new());
    let mut in_case = Vec::new();
    for line in code.lines().map(str::trim) {
        let is_label = line.starts_with("case ");
        if in_case.last() == Some(&depth) && (is_label || line == "}") {
            in_case.pop();
            depth -= 1;
        }
        depth -= usize::from(line == "}");
        if !line.is_empty() {
            let _ = writeln!(result, "{}{line}", "    ".repeat(depth));
        } else if !result.ends_with("\n\n") && !result.ends_with("{\n") {
            result.push('\n');
        }
        depth += usize::from(line == "{" || is_label);
        in_case.extend(is_label.then_some(depth));
    }
    result.replace("\n\n    }", "\n    }")
}

impl Generator<'_> {
    fn line(&mut self, text: impl AsRef<str>) {
        self.code.push_str(text.as_ref());
        self.code.push('\n');
    }

    fn reads(&self, sense: Sense) -> bool {
        self.read.contains(&Slot::Sense(sense))
    }

    fn uses(&self, target: Target) -> bool {
        let sense = match target {
            Target::Waypoint => self.reads(Sense::WaypointDistance) || self.machine.gives(Order::NextWaypoint),
            Target::Spot => self.reads(Sense::SpotDistance) || self.machine.gives(Order::PickSpot),
            Target::LastSeen => self.reads(Sense::LastSeenDistance) || self.machine.gives(Order::Remember),
            Target::Home => {
                let starts_there =
                    [Target::Waypoint, Target::Spot, Target::LastSeen].into_iter().any(|other| self.uses(other));
                starts_there || self.reads(Sense::HomeDistance) || self.reads(Sense::PlayerHomeDistance)
            }
            _ => false,
        };
        sense || self.machine.aims_at(target)
    }

    fn has_gun(&self) -> bool {
        self.machine.gives(Order::Fire) || self.reads(Sense::Ammo)
    }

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

    fn number(&self, number: &Number) -> String {
        number.spell(&|slot| self.slot(slot), &float)
    }

    fn condition(&self, condition: &Condition) -> String {
        let part = |part: &Condition| match part {
            Condition::All(_) | Condition::Any(_) => format!("({})", self.condition(part)),
            _ => self.condition(part),
        };
        match condition {
            Condition::Always(truth) => truth.to_string(),
            Condition::Read(slot) => self.slot(*slot),
            Condition::Not(inner) if matches!(**inner, Condition::Compare(_)) => {
                format!("!({})", self.condition(inner))
            }
            Condition::Not(inner) => format!("!{}", part(inner)),
            Condition::All(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" && "),
            Condition::Any(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" || "),
            Condition::Compare(test) => {
                format!("{} {} {}", self.number(&test.left), test.relation.symbol(), self.number(&test.right))
            }
        }
    }

    fn fields(&mut self, class: &str) {
        let preset = &self.machine.preset;
        self.line(format!(
            "// Generated by Chaselab from the preset \"{}\". It is yours to edit.",
            one_line(&preset.name)
        ));
        self.line("using UnityEngine;\nusing UnityEngine.AI;");
        if self.has_gun() {
            self.line("using UnityEngine.Events;");
        }
        self.line("");
        if !preset.doc.is_empty() {
            self.line(format!("// {}", one_line(&preset.doc)));
        }
        self.line("[RequireComponent(typeof(NavMeshAgent))]\n[DefaultExecutionOrder(-100)] // Decides before the player moves, as in Chaselab.");
        self.line(format!(
            "public class {class} : MonoBehaviour\n{{\npublic enum State {{ {} }}\n",
            self.states.join(", ")
        ));
        self.line(format!("public const string PresetName = {};", string(&preset.name)));
        let names: Vec<String> = preset.states.iter().map(|state| string(&state.name)).collect();
        self.line(format!("static readonly string[] StateNames = {{ {} }};\n", names.join(", ")));
        self.section("scene");
        if self.uses(Target::Waypoint) {
            self.line("[Tooltip(\"The patrol route, in order\")]\npublic Transform[] route = new Transform[0];");
        }
        if self.has_gun() {
            self.line("[Tooltip(\"Spawn a bullet here, and call OnBulletGone once when it hits or leaves\")]\npublic UnityEvent onFire = new UnityEvent();");
        }
        self.line(if preset.params.is_empty() { "" } else { "\n[Header(\"Tuning\")]" });
        for (parameter, name) in preset.params.iter().zip(self.parameters.clone()) {
            let key = parameter.engine_key();
            let scale = parameter.engine_scale.unwrap_or(1.0);
            let value = parameter.engine_value();
            self.line(format!(
                "[Tooltip({})]",
                string(format!("{} ({})", parameter.doc, parameter.unit.name()).trim())
            ));
            if loosely(key) != loosely(&name)
                || preset.params.iter().filter(|other| loosely(other.engine_key()) == loosely(key)).count() > 1
            {
                self.line(format!("[UnityEngine.Serialization.FormerlySerializedAs({})]", string(key)));
            }
            let ends = [parameter.range.0 * scale, parameter.range.1 * scale, value];
            let low = ends.into_iter().fold(value, f32::min);
            let high = ends.into_iter().fold(value, f32::max);
            self.line(match parameter.unit {
                Unit::Switch => format!("public bool {name} = {};", parameter.value != 0.0),
                _ => format!("[Range({}, {})] public float {name} = {};", float(low), float(high), float(value)),
            });
        }
        self.line("");
        self.section("members");
        let optional = [
            (self.uses(Target::Home), "Vector3 home;"),
            (self.uses(Target::Waypoint), "int waypoint;"),
            (self.uses(Target::Spot), "Vector3 spot;"),
            (self.uses(Target::LastSeen), "Vector3 lastSeen;"),
            (self.has_gun(), "int bulletsInFlight;\nbool firing;"),
            (self.reads(Sense::WasHit), "bool hitSinceLastTick;"),
        ];
        for (_, text) in optional.into_iter().filter(|(is_used, _)| *is_used) {
            self.line(text);
        }
        for timer in self.timers.clone().iter() {
            self.line(format!("float {timer};"));
        }
        for flag in self.flags.clone().iter() {
            self.line(format!("bool {flag};"));
        }
    }

    fn start(&mut self) {
        self.line("\nvoid Start()\n{\nagent = GetComponent<NavMeshAgent>();");
        self.line(format!("agent.autoBraking = {};", self.machine.preset.motor.auto_brake));
        for (target, text) in [
            (Target::Home, "home = transform.position;"),
            (Target::Spot, "spot = home;"),
            (Target::LastSeen, "lastSeen = home;"),
        ] {
            if self.uses(target) {
                self.line(text);
            }
        }
        self.orders(&self.machine.on_start);
        self.line("}");
    }

    fn update(&mut self) {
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
        for (clock, timer) in machine.clocks.iter().zip(self.timers.clone()) {
            self.line(
                clock.during.map(|state| format!("if (state == State.{})\n{{", self.states[state])).unwrap_or_default(),
            );
            let branches =
                [(&clock.resets, format!("{timer} = 0f;")), (&clock.runs, format!("{timer} += Time.deltaTime;"))];
            self.first_of(branches.into_iter().filter(|(when, _)| **when != Condition::Always(false)).collect());
            self.line(if clock.during.is_some() { "}" } else { "" });
        }
        let actions = |generator: &Self, state: usize| {
            machine.nodes[state].rules.iter().map(|(when, orders)| (when, generator.statements(orders))).collect()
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
            machine.nodes.iter().zip(&self.states).filter_map(|(node, state)| Some((state, node.speed.as_ref()?)));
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

    fn orders(&mut self, orders: &[Order]) {
        self.code += &self.statements(orders);
    }

    fn statements(&self, orders: &[Order]) -> String {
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

    /// A named part of the hand-written helpers, with the preset's settings filled in.
    fn section(&mut self, name: &str) {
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

    fn helpers(&mut self) {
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

    fn gizmos(&mut self) {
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
