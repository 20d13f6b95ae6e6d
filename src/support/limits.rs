//! The sizes past which input is refused before any work starts.

pub const CELLS_A_SIDE: usize = 1024;
pub const CHASERS: usize = 1000;
pub const ROUND_SECONDS: f32 = 4.0 * 3600.0;
pub const TICK_RATE: f32 = 1000.0;
pub const DOCUMENT_BYTES: u64 = 64 << 20;
pub const SCRIPT_BYTES: u64 = 4 << 20;
/// Of an engine's scene, prefab or asset.
pub const SCENE_BYTES: u64 = 256 << 20;
pub const PROJECT_FILES: usize = 500_000;
/// In one scene, with its instances laid out. Unity's components count.
pub const OBJECTS: usize = 2_000_000;
pub const INSTANCE_DEPTH: usize = 64;
pub const TRACE_BYTES: u64 = 1 << 30;
pub const CONDITION_DEPTH: usize = 32;
/// Points in a route, pop-up points or goals.
pub const POINTS: usize = 10_000;
/// No tunable number means anything beyond this, and squares of it still fit an `f32`.
pub const VALUE: f32 = 1.0e6;
/// Metres from the world's origin. Further out, an `f32` cannot hold a millimetre's worth of movement.
pub const COORDINATE: f32 = 20_000.0;
