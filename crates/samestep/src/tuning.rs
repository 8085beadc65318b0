//! The constants of the solver and of sleep, each with its reason. Changing one changes the rules revision.
//!
//! Solver speeds are Q20 m/s. An impulse is stored as the change of relative speed that it causes in one substep: the
//! real impulse times the pair's summed inverse mass. Lengths are in [`samestep_geom::tolerance`].

/// Substeps of 1/256 s in a tick. Shifts throughout the solver rely on it.
pub const SUBSTEPS: usize = 4;

/// 1 m/s in the solver's format.
const SPEED: i32 = 1 << 20;

/// The most speed inside the solver, along an axis or at a body's rim: twice what a body can keep.
pub const MAX_SPEED: i32 = 256 * SPEED;

/// The most impulse at a point: it carries 13,000 times the lighter body's weight.
pub const MAX_IMPULSE: i32 = 512 * SPEED;

/// The most impulse of friction, and of a joint's motor, spring or limit. With the two above, no sum leaves 32 bits.
pub const MAX_SIDE_IMPULSE: i32 = 256 * SPEED;

/// Constraints see a body's radius of gyration as at least 1/32 of its rim, so that its response fits Q20.
pub const MAX_SPIN_RESPONSE: i32 = 1024 << 20;

/// Each substep removes 1/16 of an overlap, and 1/32 of the impulse: a spring of 55 Hz with a damping ratio of 10.
/// Against what cannot move, both shifts change by one: 110 Hz.
pub const CONTACT_BIAS_SHIFT: u32 = 4;
/// See [`CONTACT_BIAS_SHIFT`].
pub const CONTACT_SOFTNESS_SHIFT: u32 = 5;

/// Face to face, bodies of like mass resist tilting 4 times as stiffly as sinking. With one stiffness for both, a column
/// of over 20 boxes buckles under its own weight.
pub const TILT_STIFFNESS_SHIFT: u32 = 2;

/// Each pass overshoots their tilt by this much (Q30, 0.59), which carries a bend along a stack fast enough for that
/// stiffness to be stable. From about 0.75 the overshoot itself rings.
pub const TILT_OVERSHOOT: i32 = 150 << 22;

/// Masses are alike if neither body's share of an impulse is this far from a half (Q30): 7 to 3. Under a much heavier
/// body the passes converge too slowly, and the stiffer tilt would keep it rocking.
pub const ALIKE_MASSES: i32 = (1 << 30) / 5;

/// Overlapping bodies part no faster than this, so that a spawn inside a pile is no explosion.
pub const MAX_PUSH_OUT: i32 = 3 * SPEED;

/// Slower impacts neither bounce nor count as hits, or resting bodies would never settle.
pub const IMPACT_SPEED: i32 = SPEED;

/// Each substep removes 1/4 of a joint's error, and 1/16 of its impulse: about 80 Hz, with a damping ratio near 3.
pub const JOINT_BIAS_SHIFT: u32 = 2;
/// See [`JOINT_BIAS_SHIFT`].
pub const JOINT_SOFTNESS_SHIFT: u32 = 4;

/// A body is still while none of its points moves this far in a tick: raw metres, 5 cm/s.
pub const STILL_TRAVEL: i64 = 51;

/// An island sleeps when all its bodies have been still for half a second.
pub const STILL_TICKS: u8 = 32;

/// Islands are looked for on one tick in this many, since finding them costs a pass over the contacts.
pub const ISLAND_PERIOD: u64 = 4;
