//! The numbers behind `random()`. Each is a hash of what it depends on, so no order of asking, and
//! no thread, changes it.

/// What an agent's random numbers come from just now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chance {
    /// For goals and sensors.
    pub of_goals: u32,
    /// For actions. It also changes after a search that found no plan.
    pub of_actions: u32,
}

/// Stirs a number into a seed, alike on every platform.
pub fn stir(seed: u32, number: u32) -> u32 {
    let bits = (u64::from(seed) << 32 | u64::from(number)).wrapping_add(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    (bits >> 32) as u32
}

/// Stirs text into a seed.
pub fn stir_text(seed: u32, text: &str) -> u32 {
    text.bytes().fold(seed, |seed, byte| stir(seed, byte.into()))
}
