//! Inputs made from seeds.

pub mod corpus;
pub mod notes;
pub mod scan;

use fastrand::Rng;

/// Bytes that nothing compresses.
pub fn noise(random: &mut Rng, bytes: usize) -> Vec<u8> {
    let mut noise = vec![0; bytes];
    random.fill(&mut noise);
    noise
}
