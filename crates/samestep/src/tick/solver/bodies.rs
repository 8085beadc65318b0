//! Bodies as the solver sees them.
//!
//! Free motion is integrated at Q24 and rounded once a tick. The solver runs the same motion at Q20, and only what the
//! constraints changed in it is added, so a body that touches nothing loses no precision.

use super::sinks;
use crate::{
    AngularVelocity, Body, Counters, LinearVelocity,
    geom::impact::Sweep,
    lanes::{Fx, Lanes, MAX_WIDTH, Row, Workers},
    round,
    state::{
        State,
        body::Course,
        model::{Model, Rim},
    },
    tuning::MAX_SPEED,
};
use alloc::vec::Vec;
use core::{hint::cold_path, ops::Range};

/// The fewest bodies that are worth a thread.
pub(super) const SHARE: usize = 1024;

/// 2³²/4π: from 2⁻³³ rad to a Q32 binary angle.
pub(super) const TURNS_PER_RADIAN: i32 = 341_782_638;

/// The raw spin that turns a body by exactly this binary angle in one tick, up to the speed limit.
pub fn spin_for_turn(turn: i32) -> i32 {
    round::saturate(round::div(i64::from(turn) << 29, TURNS_PER_RADIAN.into()))
}

/// The coming tick's motion of a body whose velocity nothing changes.
pub fn steady_sweep(body: &Body) -> Sweep {
    let ([x, y], moves) = (body.velocity().raw(), body.motion.course != Course::Arrived);
    let [x, y, spin] = [x, y, body.motion.spin.raw()].map(|speed| i64::from(speed) * i64::from(moves));
    let (travel, turn) = (
        [x, y].map(|speed| round::shift(speed, 14) as i32),
        round::shift(spin * i64::from(TURNS_PER_RADIAN), 29) as i32,
    );
    Sweep { start: body.motion.centre, travel, angle: body.motion.angle, turn, pivot: body.model.pivot }
}

/// One row for each awake body, one for all that cannot move, one for each resting body on a joint, and the sinks.
#[derive(Default)]
pub struct Bodies {
    /// Q20 velocity, the speed of the rim, and the rim's scale.
    pub velocities: Vec<Row>,
    /// The centre, the raw mass (0 if nothing can push it) and the rim's response.
    pub masses: Vec<Row>,
    /// The velocities that the last substep moved at.
    pub moved: Vec<Row>,
    /// Their sum so far: Q28 metres.
    pub sums: Vec<Row>,
    /// What free motion adds to the velocities each substep.
    pub(super) gains: Vec<Row>,
    /// The velocities before this substep's constraints.
    pub unconstrained: Vec<Row>,
    /// The velocities at the start of the tick.
    pub(super) initial: Vec<Row>,
    /// The Q24 velocity and spin at the start of the tick, with the rim's scale; and as free motion would leave them.
    /// Advancing replaces the second with how the tick really ends.
    pub(super) before: Vec<Row>,
    pub(super) after: Vec<Row>,
    /// The [limits](Model::limits) of each.
    pub limits: Vec<Row>,
    /// For each awake body: raw metres and a binary angle.
    pub travels: Vec<Row>,
    awake: usize,
}

/// The velocity that gravity, pushes and damping would leave a dynamic body with.
pub fn free_velocity(body: &Body, gravity: [i32; 2]) -> [i64; 3] {
    let (motion, model) = (&body.motion, &*body.model);
    let ([vx, vy], [x, y]) = (motion.velocity.raw(), model.properties.gravity.pull(gravity));
    let gain =
        |speed: i32, pull: i64, push: i64| i64::from(speed) + round::shift(pull + push.clamp(-1 << 60, 1 << 60), 6);
    let free = [gain(vx, x, motion.push[0]), gain(vy, y, motion.push[1]), gain(motion.spin.raw(), 0, motion.push[2])];
    damped(model, free, |speed, kept| match i32::try_from(speed) {
        Ok(_) => round::shift(speed * kept, 30),
        Err(_) => round::shift_wide(i128::from(speed) * i128::from(kept), 30) as i64,
    })
}

/// `scale` multiplies by a Q30 share.
#[inline(always)]
fn damped(model: &Model, [mut x, mut y, mut spin]: [i64; 3], scale: impl Fn(i64, i64) -> i64) -> [i64; 3] {
    let [linear, angular] = model.retained;
    if linear != 1 << 30 {
        (x, y) = (scale(x, linear.into()), scale(y, linear.into()));
    }
    if angular != 1 << 30 {
        spin = scale(spin, angular.into());
    }
    [x, y, spin]
}

/// Whether Q24 speeds are all within 64, from where no tick's fall reaches the limit.
#[inline(always)]
pub fn is_far_from_limit<const N: usize>(speeds: [i32; N]) -> bool {
    speeds.iter().fold(0, |all, speed| all | speed.wrapping_add(1 << 30)) >= 0
}

/// The three values clamped, and whether that changed any.
#[inline(always)]
pub fn saturated([x, y, spin]: [i64; 3]) -> (Row, bool) {
    if (x.abs() | y.abs() | spin.abs()) >> 31 == 0 {
        return ([x as i32, y as i32, spin as i32, 0], false);
    }
    cold_path();
    ([round::saturate(x), round::saturate(y), round::saturate(spin), 0], true)
}

/// A Q24 velocity and spin in the solver's form.
#[inline(always)]
fn to_solver<L: Lanes>(lanes: L, [x, y, spin, _]: [L::Int; 4], scale: Fx<L, 0>) -> [Fx<L, 20>; 3] {
    let (one, radius) = (Fx::<L, 0>::splat(lanes, 1), scale.of(1).shl_each(scale).reread::<4>());
    // The margin keeps free motion clear of the solver's clamp, whatever the rounding of the gain.
    let rim = (Fx::<L, 24>::new(lanes, spin) * radius).capped(MAX_SPEED - 4);
    [(Fx::<L, 24>::new(lanes, x) * one).round(), (Fx::<L, 24>::new(lanes, y) * one).round(), rim]
}

impl Bodies {
    /// How many are awake, which is also the slot of what cannot move.
    pub fn awake(&self) -> usize {
        self.awake
    }

    /// The rows that the passes over the bodies cover: those of the awake ones, in whole batches.
    pub fn moving_rows(&self) -> usize {
        self.awake.next_multiple_of(MAX_WIDTH)
    }

    /// `reaches` is empty, or holds for each awake body the farthest that a joint acts from its centre.
    pub fn load<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        state: &mut State,
        reaches: &[u32],
        anchors: &[Row],
        counters: &mut Counters,
    ) {
        self.awake = state.bodies.awake.len();
        let (awake, moving) = (self.awake, self.moving_rows());
        let Self {
            velocities, masses, moved, sums, gains, unconstrained, initial, before, after, limits, travels, ..
        } = self;
        let rows = moving.max(awake + 1 + anchors.len()) + sinks(workers);
        for list in [&mut *masses, &mut *gains, &mut *after, &mut *sums, &mut *limits, travels] {
            list.resize(rows, [0; 4]);
            list[awake..].fill([0; 4]);
        }
        for list in [&mut *initial, &mut *before] {
            list.resize(rows, [0; 4]);
            list[awake..].fill([0, 0, 0, Rim::MAX_SCALE as i32]);
        }

        let gravity = state.settings.gravity.raw();
        let lists = (
            &mut state.bodies.awake[..],
            (&mut masses[..], &mut limits[..]),
            (&mut before[..], &mut after[..]),
            (&mut initial[..], &mut gains[..]),
        );
        let saturations = workers.share(
            awake,
            SHARE,
            lists,
            |part, (bodies, (masses, limits), (before, after), (initial, gains))| {
                let saturations =
                    read(bodies, gravity, reaches.get(part.range).unwrap_or_default(), [masses, limits, before, after]);
                lanes.enter(
                    #[inline(always)]
                    || {
                        for at in (0..bodies.len()).step_by(L::WIDTH) {
                            let before = lanes.read_rows(&before[at..]);
                            let scale = Fx::new(lanes, before[3]);
                            let (from, to) = (
                                to_solver(lanes, before, scale),
                                to_solver(lanes, lanes.read_rows(&after[at..]), scale),
                            );
                            let gain =
                                [(to[0] - from[0]).halved(2), (to[1] - from[1]).halved(2), (to[2] - from[2]).halved(2)];
                            lanes.write_rows([from[0].raw, from[1].raw, from[2].raw, scale.raw], &mut initial[at..]);
                            lanes.write_rows([gain[0].raw, gain[1].raw, gain[2].raw, lanes.splat(0)], &mut gains[at..]);
                        }
                    },
                );
                saturations
            },
        );
        counters.awake = awake as u32;
        counters.saturations = counters.saturations.saturating_add(saturations);
        // A kinematic body's rows serve every group, whether or not its own has had its turn.
        for list in [velocities, unconstrained, moved] {
            list.clone_from(initial);
        }
        sums[..awake].fill([0; 4]);
    }

    /// Copies from `all` the rows of some runs of slots, as they are before the first substep.
    pub(super) fn copy_start(&mut self, all: &Self, runs: impl Iterator<Item = Range<usize>>) {
        self.awake = all.awake;
        let Self { velocities, masses, moved, sums, gains, unconstrained, initial, .. } = self;
        let mut lists = [velocities, moved, unconstrained, initial, masses, gains, sums];
        for list in lists.iter_mut().filter(|list| list.len() < all.initial.len()) {
            // Fresh zeros take no memory until they are written, and most never are.
            **list = alloc::vec![[0; 4]; all.initial.len() + all.initial.len() / 4];
        }
        let [starts @ .., masses, gains, sums] = &mut lists;
        for slots in runs {
            starts.iter_mut().for_each(|list| list[slots.clone()].copy_from_slice(&all.initial[slots.clone()]));
            masses[slots.clone()].copy_from_slice(&all.masses[slots.clone()]);
            gains[slots.clone()].copy_from_slice(&all.gains[slots.clone()]);
            sums[slots].fill([0; 4]);
        }
    }

    /// Adds a substep of free motion, and repeats what the constraints did in the substep before.
    pub fn accelerate<L: Lanes>(&mut self, cpu: (L, Workers), slots: Range<usize>) {
        each_vector(
            cpu,
            slots,
            [&mut self.velocities, &mut self.unconstrained, &mut self.gains],
            #[inline(always)]
            |[now, unconstrained, gain]| {
                [Some((now + gain + (now - unconstrained)).capped(MAX_SPEED)), Some(now + gain), None]
            },
        );
    }

    /// Moves the bodies by a substep.
    pub fn integrate<L: Lanes>(&mut self, cpu: (L, Workers), slots: Range<usize>) {
        each_vector(
            cpu,
            slots,
            [&mut self.velocities, &mut self.moved, &mut self.sums],
            #[inline(always)]
            |[now, _, sum]| [None, Some(now), Some(sum + now)],
        );
    }

    /// Warm starting lets velocities pass the limit while opposed impulses cancel; this brings them back.
    pub fn clamp<L: Lanes>(&mut self, cpu: (L, Workers), slots: Range<usize>) {
        each_vector(
            cpu,
            slots,
            [&mut self.velocities, &mut self.moved, &mut self.sums],
            #[inline(always)]
            |[now, ..]| [Some(now.capped(MAX_SPEED)), None, None],
        );
    }
}

/// Fills in each body's mass, and its velocities before and after free motion. Returns how many met the limit.
fn read(bodies: &mut [Body], gravity: [i32; 2], reaches: &[u32], lists: [&mut [Row]; 4]) -> u32 {
    let ([fall_x, fall_y], mut saturations) = (gravity.map(|pull| round::shift(pull.into(), 6)), 0);
    let [masses, limits, before, after] = lists.map(|list| &mut list[..bodies.len()]);
    for (slot, body) in bodies.iter_mut().enumerate() {
        if body.motion.course == Course::Arrived {
            cold_path();
            (body.motion.velocity, body.motion.spin) = (LinearVelocity::ZERO, AngularVelocity::ZERO);
        }
        let (model, [x, y], [vx, vy]) = (&**body.model, body.motion.centre.raw(), body.motion.velocity.raw());
        let rim = reaches.get(slot).map_or(model.rim, |&reach| model.rim.reaching(reach));
        let (spin, push) = (body.motion.spin.raw(), body.motion.push);
        masses[slot] = [x, y, model.mass.map_or(0, |mass| mass.raw() as i32), rim.response];
        (before[slot], limits[slot]) = ([vx, vy, spin, rim.scale as i32], model.limits);
        if model.falls_plainly && push[0] | push[1] | push[2] == 0 && is_far_from_limit([vx, vy, spin]) {
            let [x, y, spin] =
                damped(model, [i64::from(vx) + fall_x, i64::from(vy) + fall_y, spin.into()], |speed, kept| {
                    round::shift(speed * kept, 30)
                });
            after[slot] = [x as i32, y as i32, spin as i32, 0];
        } else {
            let (free, clamped) =
                if model.mass.is_some() { saturated(free_velocity(body, gravity)) } else { (before[slot], false) };
            (after[slot], saturations) = (free, saturations + u32::from(clamped));
        }
    }
    saturations
}

/// Changes rows as plain runs of values. A row's fourth value is small and gains nothing, so it stays as it is.
#[inline(always)]
fn each_vector<L: Lanes>(
    (lanes, workers): (L, Workers),
    slots: Range<usize>,
    [a, b, c]: [&mut [Row]; 3],
    change: impl Fn([Fx<L, 20>; 3]) -> [Option<Fx<L, 20>>; 3] + Sync,
) {
    let lists = (&mut a[slots.clone()], &mut b[slots.clone()], &mut c[slots.clone()]);
    workers.share(slots.len(), SHARE, lists, |_, (a, b, c)| {
        lanes.enter(
            #[inline(always)]
            || {
                let (a, b, c) = (a.as_flattened_mut(), b.as_flattened_mut(), c.as_flattened_mut());
                for ((a, b), c) in
                    a.chunks_exact_mut(L::WIDTH).zip(b.chunks_exact_mut(L::WIDTH)).zip(c.chunks_exact_mut(L::WIDTH))
                {
                    let changed = change([Fx::load(lanes, a), Fx::load(lanes, b), Fx::load(lanes, c)]);
                    for (list, to) in [a, b, c].iter_mut().enumerate() {
                        if let Some(value) = changed[list] {
                            lanes.store(value.raw, to);
                        }
                    }
                }
            },
        );
        0
    });
}
