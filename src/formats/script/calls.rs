//! The engines' calls and properties, by name. One more spelling of a known meaning is one more word in a row.
//!
//! A name is looked up in small letters and with no underscores. What it is called on counts as its first argument, so
//! `a.distance_to(b)` and `Vector3.Distance(a, b)` are one row.

use super::value::{has_word, mentions};
use crate::support::words::loosely;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    // On objects.
    Same,
    Position,
    Forward,
    Basis,
    Velocity,
    Rotation,
    Find,
    FindAll,
    Component,
    Tag,
    HasTag,
    Exists,
    Count,
    IsEmpty,
    Element,
    Equals,
    Add,
    Remove,
    Contains,
    AnyOne,
    Radius,
    Yes,
    No,
    // On numbers and vectors.
    Distance,
    SquaredDistance,
    Direction,
    Length,
    SquaredLength,
    Normalised,
    Limited,
    Angle,
    AngleInRadians,
    Dot,
    NewVector,
    Flat,
    Vertical,
    Toward,
    Blend,
    Looking,
    ToLocal,
    Zero,
    Up,
    Min,
    Max,
    Abs,
    Floor,
    Clamp,
    Power,
    Root,
    Cosine,
    Sine,
    Rotated,
    Endless,
    Tiny,
    HalfTurn,
    FullTurn,
    Right,
    ToRadians,
    ToDegrees,
    Random,
    Chance,
    InsideCircle,
    Modulo,
    Tick,
    Clock,
    // Senses.
    Touches,
    Overlap,
    Overlapping,
    Ray,
    ThickRay,
    Line,
    Query,
    IsColliding,
    Collider,
    OnFloor,
    OnWall,
    Remaining,
    Pending,
    HasPath,
    Finished,
    Reachable,
    Corner,
    OnMesh,
    Sample,
    // Orders.
    SetDestination,
    Stopped,
    ResetPath,
    Resume,
    Speed,
    Acceleration,
    TurnRate,
    StoppingDistance,
    Brakes,
    MovePosition,
    Push,
    Move,
    Slide,
    LookAt,
    Rotate,
    Warp,
    Spawn,
    Destroy,
    Restart,
    // Time.
    Seconds,
    Start,
    Stop,
    WaitTime,
    OneShot,
    Autostart,
    IsInvoking,
    Invoke,
    Repeat,
    CancelInvoke,
    Coroutine,
    StopCoroutines,
    Connect,
    /// Known to bear on no decision.
    Nothing,
}

use Meaning::*;

const ROWS: &[(Meaning, &str)] = &[
    (
        Same,
        "transform gameobject globaltransform attachedrigidbody root parent value instance timeout float int duplicate tostring callable getparent toarray tolist",
    ),
    (Position, "position globalposition origin localposition"),
    (Forward, "forward"),
    (Basis, "basis globalbasis"),
    (Velocity, "velocity linearvelocity desiredvelocity setvelocity"),
    (Rotation, "rotation localrotation eulerangles rotationdegrees globalrotation"),
    (
        Find,
        "find findwithtag findgameobjectwithtag findobjectoftype findfirstobjectbytype findanyobjectbytype getfirstnodeingroup getnode getnodeornull findchild",
    ),
    (FindAll, "findgameobjectswithtag getnodesingroup getchildren"),
    (Component, "getcomponent getcomponentinchildren getcomponentinparent"),
    (Tag, "tag name"),
    (HasTag, "comparetag isingroup hasmethod ischildof trygetcomponent"),
    (Exists, "isinstancevalid activeself activeinhierarchy isactiveandenabled enabled isinsidetree"),
    (Count, "length count size childcount getchildcount"),
    (IsEmpty, "isempty"),
    (Element, "getchild front first"),
    (Equals, "equals"),
    (Add, "add append pushback"),
    (Remove, "remove erase clear"),
    (Contains, "contains has"),
    (AnyOne, "pickrandom randi"),
    (Yes, "isserver isowner ismine ismasterclient ismultiplayerauthority hasnode"),
    (Radius, "radius"),
    (No, "istrigger iseditorhint isconnected"),
    (Distance, "distance distanceto"),
    (SquaredDistance, "distancesquaredto"),
    (Direction, "directionto"),
    (Length, "magnitude"),
    (SquaredLength, "sqrmagnitude lengthsquared"),
    (Normalised, "normalized normalize"),
    (Limited, "clampmagnitude limitlength"),
    (Angle, "angle"),
    (AngleInRadians, "angleto"),
    (Dot, "dot"),
    (NewVector, "vector2 vector3"),
    (Flat, "x z"),
    (Vertical, "y"),
    (Toward, "movetowards movetoward"),
    (Blend, "lerp slerp rotatetowards"),
    (Looking, "lookrotation"),
    (ToLocal, "tolocal"),
    (Zero, "zero"),
    (Up, "up down getgravity"),
    (Min, "min minf mini"),
    (Max, "max maxf maxi"),
    (Abs, "abs absf absi"),
    (Floor, "floor floorf floori floortoint"),
    (Clamp, "clamp clampf clampi clamp01"),
    (Power, "pow"),
    (Root, "sqrt"),
    (Cosine, "cos"),
    (Sine, "sin"),
    (Rotated, "rotated fromangle"),
    (Endless, "infinity inf positiveinfinity maxvalue"),
    (Tiny, "epsilon"),
    (HalfTurn, "pi"),
    (FullTurn, "tau"),
    (Right, "right"),
    (ToRadians, "degtorad deg2rad"),
    (ToDegrees, "radtodeg rad2deg"),
    (Random, "range randfrange randirange randrange"),
    (Chance, "randf"),
    (InsideCircle, "insideunitsphere insideunitcircle"),
    (Modulo, "wrapi posmod fmod"),
    (Tick, "deltatime fixeddeltatime getphysicsprocessdeltatime getprocessdeltatime"),
    (Clock, "time fixedtime timesincelevelload realtimesincestartup"),
    (Touches, "checksphere"),
    (Overlap, "overlapsphere overlapcircle overlapcircleall"),
    (ThickRay, "spherecast circlecast"),
    (Overlapping, "getoverlappingbodies hasoverlappingbodies overlapsbody"),
    (Ray, "raycast"),
    (Line, "linecast"),
    (Query, "intersectray"),
    (IsColliding, "iscolliding"),
    (Collider, "collider getcollider"),
    (OnFloor, "isonfloor isgrounded"),
    (OnWall, "isonwall"),
    (Remaining, "remainingdistance distancetotarget"),
    (Pending, "pathpending"),
    (HasPath, "haspath"),
    (Finished, "isnavigationfinished istargetreached"),
    (Reachable, "istargetreachable"),
    (Corner, "getnextpathposition getnextlocation steeringtarget"),
    (OnMesh, "isonnavmesh"),
    (Sample, "sampleposition"),
    (SetDestination, "setdestination destination targetposition settargetposition settargetlocation"),
    (Stopped, "isstopped"),
    (ResetPath, "resetpath"),
    (Resume, "resume"),
    (Speed, "speed maxspeed"),
    (Acceleration, "acceleration"),
    (TurnRate, "angularspeed"),
    (StoppingDistance, "stoppingdistance targetdesireddistance"),
    (Brakes, "autobraking"),
    (MovePosition, "moveposition"),
    (Push, "addforce applyforce applycentralforce"),
    (Move, "translate move simplemove moveandcollide globaltranslate"),
    (Slide, "moveandslide"),
    (LookAt, "lookat moverotation"),
    (Rotate, "rotate rotatey"),
    (Warp, "warp"),
    (Spawn, "instantiate"),
    (Destroy, "destroy queuefree"),
    (Restart, "loadscene reloadcurrentscene changescenetofile"),
    (Seconds, "waitforseconds waitforsecondsrealtime createtimer"),
    (Start, "start"),
    (Stop, "stop"),
    (WaitTime, "waittime"),
    (OneShot, "oneshot"),
    (Autostart, "autostart"),
    (IsInvoking, "isinvoking"),
    (Invoke, "invoke calldeferred"),
    (Repeat, "invokerepeating"),
    (CancelInvoke, "cancelinvoke"),
    (Coroutine, "startcoroutine"),
    (StopCoroutines, "stopallcoroutines stopcoroutine"),
    (Connect, "connect"),
    (
        Nothing,
        "print printerr prints printdebug pusherror pushwarning assert randomize emitsignal emit addtogroup removefromgroup addchild queueredraw \
        forceraycastupdate addexception dontdestroyonload show hide freezerotation constraints updaterotation updateupaxis simulated \
        pathdesireddistance avoidancepriority obstacleavoidancetype localscale scale modulate visible zindex flip fliph exclude \
        collisionmask collisionlayer setcollisionlayervalue setcollisionmaskvalue usegravity gravityscale iskinematic setactive \
        createtween height debugenabled ignorecollision avoidanceenabled motionmode interpolation drag mass",
    ),
];

pub fn meaning(name: &str) -> Option<Meaning> {
    static BY_NAME: LazyLock<FxHashMap<&str, Meaning>> = LazyLock::new(|| {
        ROWS.iter().flat_map(|(meaning, names)| names.split_whitespace().map(|name| (name, *meaning))).collect()
    });
    BY_NAME.get(loosely(name).as_str()).copied()
}

impl Meaning {
    /// Whether it is asked of an object, so that with none written it is asked of the enemy.
    pub fn is_on_own(self) -> bool {
        matches!(
            self,
            Component
                | Find
                | FindAll
                | ToLocal
                | OnFloor
                | OnWall
                | Move
                | Slide
                | LookAt
                | Rotate
                | Velocity
                | Connect
                | Query
        )
    }
}

/// Whether a name is one of the engines' classes, whose members take no object.
pub fn is_engine_class(name: &str) -> bool {
    "Vector2 Vector3 Mathf Math MathF Physics Physics2D Quaternion Random Time NavMesh SceneManager Object GameObject float"
        .split(' ')
        .any(|own| own == name)
        || name.starts_with("UnityEngine")
}

/// Whether a class that extends this one takes no behaviour from it.
pub fn is_engine_base(name: &str) -> bool {
    let is_interface = name.starts_with('I') && name.chars().nth(1).is_some_and(char::is_uppercase);
    is_interface
        || ["", "Node"].contains(&name)
        || name.ends_with("2D")
        || name.ends_with("3D")
        || ["MonoBehaviour", "NetworkBehaviour"].iter().any(|own| name.contains(own))
}

/// Words that tell what a name stands for, each a list for [`super::value::mentions`].
pub const PLAYER: &str = "player hero victim prey jugador jogador joueur spieler giocatore gracz oyuncu igrok";
pub const QUARRY: &str = "target goal enemy follow";
pub const ROUTE: &str = "waypoint patrol point path route post marker spot node position location";
pub const WALLS: &str = "obstacle obstruct wall cover block ground environment terrain level world solid";
pub const HURTS: &str = "damage hurt hit attack harm";
pub const KILLS: &str = "kill die death dead gameover loselife caught catch respawn loadcheckpoint";
const PRESENTATION: &str = "anim audio sound sfx music sprite render mesh particle light text label icon bar slider debug gizmo \
    effect vfx tween material image canvas camera handles";
/// What is spawned and is no shot.
pub const LEFTOVERS: &str =
    "loot drop coin item pickup explo blood corpse ragdoll death dead reward popup smoke spark gem orb";
/// For [`has_word`].
pub const DYING: &str = "die dies died dead death dying kill killed destroy despawn remove";

/// Whether a method's name says that the enemy has been hit.
pub fn is_hit(method: &str) -> bool {
    has_word(method, "damage damaged dmg hurt hit shot hurtbox")
        && !has_word(method, "deal do attack hitbox player inflict")
}

/// On an object that is not known, such a call may well be what moves the enemy.
pub const MOVES: &str =
    "move goto chase follow destination patrol seek wander flee changestate setstate transition attack shoot";

/// The "mesh" in "NavMesh" is not.
pub fn is_for_show(name: &str) -> bool {
    mentions(&loosely(name).replace("navmesh", ""), PRESENTATION)
}
