//! Rolling resistance: friction on the relative spin, bounded by the contact's load. Few contacts have it, so they are
//! solved one by one, in id order.

use super::{Bodies, real_impulse, units::inverse_inertia};
use crate::{Body, round, state::model::Rim, tuning::MAX_SPEED};

#[derive(Clone, Copy)]
pub struct Rolling {
    /// Its contact's place among the links.
    pub link: usize,
    slots: [usize; 2],
    /// The most torque for each newton of load: raw metres.
    arm: i64,
    /// Each body's part of a change in the relative spin: Q30.
    shares: [i64; 2],
    /// The most change in the relative spin for a unit of the contact's impulse: Q20.
    grip: i64,
    /// Q20 rad/s.
    impulse: i64,
}

impl Rolling {
    pub fn new(link: usize, slots: [usize; 2], arm: i64) -> Self {
        Self { link, slots, arm, shares: [0; 2], grip: 0, impulse: 0 }
    }

    pub fn prepare(&mut self, awake: &[Body], bodies: &Bodies) {
        let inverses = self.slots.map(|slot| {
            let [.., mass, response] = bodies.masses[slot];
            inverse_inertia(mass as u32, Rim { scale: bodies.velocities[slot][3] as u32, response }) as i128 >> 27
        });
        let sum = (inverses[0] + inverses[1]).max(1);
        self.shares = inverses.map(|inverse| round::div_wide(inverse << 30, sum) as i64);
        let reduced_mass = match self.slots.map(|slot| awake.get(slot)) {
            [Some(a), Some(b)] => real_impulse(1 << 20, [a, b]),
            [one, other] => one.or(other).and_then(Body::mass).map_or(0, |mass| i64::from(mass.raw()) << 10),
        };
        // Q16 arm, Q24 mass and Q40 inverse inertia.
        self.grip = ((i128::from(self.arm) * i128::from(reduced_mass)).saturating_mul(sum) >> 60).min(1 << 32) as i64;
    }

    pub fn solve(&mut self, load: i64, bodies: &mut Bodies) {
        let spin = |slot: usize| {
            round::shift(i64::from(bodies.velocities[slot][2]) << 5, bodies.velocities[slot][3] as u32 + 1)
        };
        let most = round::shift(load * self.grip, 20).min(MAX_SPEED.into());
        let impulse = (self.impulse - spin(self.slots[1]) + spin(self.slots[0])).clamp(-most, most);
        let change = impulse - core::mem::replace(&mut self.impulse, impulse);
        for (end, sign) in [-1, 1].into_iter().enumerate() {
            let [_, _, rim, scale] = &mut bodies.velocities[self.slots[end]];
            let wanted = i64::from(*rim) + round::shift(sign * change * self.shares[end], 34 - *scale as u32);
            *rim = wanted.clamp((-MAX_SPEED).into(), MAX_SPEED.into()) as i32;
        }
    }
}
