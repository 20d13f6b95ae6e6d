//! The running hash that tells whether two runs went the same way.

use glam::Vec2;

/// A running hash that is the same on every system and in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest(pub u64);

impl Digest {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    pub fn of_text(text: &str) -> Self {
        let mut digest = Self::EMPTY;
        for byte in text.bytes() {
            digest.add(byte.into());
        }
        digest
    }

    #[inline]
    pub fn add(&mut self, word: u64) {
        let mixed = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = mixed ^ (mixed >> 29);
    }

    #[inline]
    pub fn add_point(&mut self, point: Vec2) {
        self.add(u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits()));
    }
}
