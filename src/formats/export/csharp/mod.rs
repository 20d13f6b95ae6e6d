//! A machine as a MonoBehaviour that needs nothing of ours.

mod fields;
mod helpers;
mod layout;
mod spelling;
mod update;

use crate::formats::export::names::{Names, camel, class_name, pascal};
use crate::rules::condition::Slot;
use crate::rules::{Machine, Order, Sense, Target};
use layout::indented;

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

    fn orders(&mut self, orders: &[Order]) {
        self.code += &self.statements(orders);
    }
}
