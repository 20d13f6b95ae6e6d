//! The way in for `cargo fuzz`, which is the only build that has this module.

use crate::formats::load;
use crate::rules::{Machine, Preset, bundled};
use crate::run::replay::Log;
use crate::run::trace;
use crate::support::text::Text;
use std::sync::LazyLock;

static GUARD: LazyLock<Option<Machine>> = LazyLock::new(|| Machine::compile(&bundled::get("guard")?).ok());

/// Any answer will do, but not a panic or a hang.
pub fn read(bytes: &[u8]) {
    let _ = trace::Reader::new("a.csv", std::io::Cursor::new(bytes.to_vec())).and_then(Log::read);
    if let Ok(Text { content, .. }) = Text::decode(bytes) {
        let _ = load::stage_from_text("absent/a".as_ref(), &content);
        let _ = Preset::from_ron(&content);
        let _ = GUARD.as_ref().map(|guard| guard.condition(&content));
    }
}
