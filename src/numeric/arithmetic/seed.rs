//! Random numbers that are a pure function of where they are used, so that no result depends on
//! the order of the work or on the number of cores.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seed(u64);

impl Seed {
    /// An independent seed for each label, by the SplitMix64 finaliser.
    pub fn at(self, label: usize) -> Self {
        let mut bits = self.0.wrapping_add((label as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ bits >> 31)
    }

    pub fn between(self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.0 >> 11) as f64 / (1u64 << 53) as f64)
    }

    pub fn below(self, count: usize) -> usize {
        ((self.0 >> 8) % count as u64) as usize
    }

    pub fn sign(self) -> f64 {
        if self.0 & 1 == 0 { 1.0 } else { -1.0 }
    }

    /// A factor between 2^−octaves and 2^octaves, with each octave equally likely.
    pub fn scale(self, octaves: usize) -> f64 {
        if octaves == 0 {
            return 1.0;
        }
        2f64.powi(self.below(2 * octaves) as i32 - octaves as i32) * self.at(0).between(1.0, 2.0)
    }
}
