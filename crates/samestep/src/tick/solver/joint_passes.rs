//! The passes over the joints.
//!
//! Unlike a contact's, a joint's rows follow its bodies through the tick, or a swinging chain would lose its energy.

use super::{
    Bodies,
    ends::{Ends, Leverage, ONE, arm, inverse_radius},
    joint_rows::*,
    joints::Joints,
};
use crate::{
    lanes::{Batch, Fx, Lanes, Row, Vec2, Workers},
    state::rig::*,
    tuning::{JOINT_BIAS_SHIFT, JOINT_SOFTNESS_SHIFT, MAX_IMPULSE, MAX_PUSH_OUT, MAX_SIDE_IMPULSE, MAX_SPEED},
};

type Speed<L> = Fx<L, 20>;

/// 8,192 m: more than any joint's travel, and small enough to add two.
const MAX_ERROR: i32 = 1 << 29;

#[inline(always)]
fn needs<L: Lanes>(batch: &Batch<L>, flags: i32) -> bool {
    batch.slice(NEEDS)[0] & flags != 0
}

/// `to - from`, which may need 33 bits, clamped.
#[inline(always)]
fn between<L: Lanes>(from: Vec2<L, 16>, to: Vec2<L, 16>) -> Vec2<L, 16> {
    let one = Fx::<L, 2>::splat(from.x.lanes, 4);
    Vec2::new((to.x * one - from.x * one).capped(MAX_ERROR), (to.y * one - from.y * one).capped(MAX_ERROR))
}

/// Works out the linear rows for the bodies' present poses.
#[inline(always)]
pub fn aim<L: Lanes>(batch: &mut Batch<L>, poses: &[Row], scales: [Fx<L, 0>; 2]) {
    let (lanes, flags) = (batch.lanes, batch.get(FLAGS));
    let (a, b) = (batch.gather(poses, SLOTS[0]), batch.gather(poses, SLOTS[1]));
    let turn = Vec2::from_raw(lanes, a[2], a[3]);
    let mut offsets =
        [batch.vec(FIRST_ANCHOR).rotated(turn), batch.vec(SECOND_ANCHOR).rotated(Vec2::from_raw(lanes, b[2], b[3]))];
    let apart = between(Vec2::from_raw(lanes, a[0], a[1]) + offsets[0], Vec2::from_raw(lanes, b[0], b[1]) + offsets[1]);
    let mut direction = Vec2::splat(lanes, [ONE, 0]);
    let mut error = apart;
    if needs(batch, ON_AXIS) {
        direction = flags.has(ON_AXIS).select_vec(batch.vec(AXIS).rotated(turn), direction);
        offsets[0] = flags.has(ON_AXIS).select_vec(offsets[0] + apart, offsets[0]);
    }
    if needs(batch, ON_LINE) {
        // Anchors on one spot part upwards, which a mirror leaves alone.
        let line = (apart.x | apart.y).has(!0).select_vec(apart.direction(), Vec2::splat(lanes, [0, ONE]));
        direction = flags.has(ON_LINE).select_vec(line, direction);
    }
    if needs(batch, ON_AXIS | ON_LINE) {
        error = Vec2::new(apart.dot(direction).round(), apart.dot(direction.perp()).round());
    }
    batch.set_vec(DIRECTION, direction);
    batch.set_vec(ERROR, error);

    let (arms, spin) =
        ([arm(0, offsets[0], scales[0]), arm(1, offsets[1], scales[1])], [batch.get(SPIN[0]), batch.get(SPIN[1])]);
    let (along, across) = (Leverage::new(arms, direction, spin), Leverage::new(arms, direction.perp(), spin));
    along.store(batch, ALONG_LEVERS, ALONG_RESPONSES);
    across.store(batch, ACROSS_LEVERS, ACROSS_RESPONSES);
    // Where both rows hold they are solved together, by eliminating the second from the first.
    let across_mass = across.stiffness().rough_inverse();
    let shared = along.coupling(&across).round::<18>().only(flags.has(HOLDS_ALONG));
    let coupling: Fx<L, 25> = (shared * across_mass).round();
    batch.set(MASS[0], (along.stiffness() - (coupling * shared).round()).max(shared.of(1 << 18)).rough_inverse());
    batch.set(MASS[1], across_mass);
    batch.set(COUPLING, coupling);
}

/// The sum of a drive's impulses.
#[inline(always)]
fn driven<L: Lanes>(batch: &Batch<L>, row: usize) -> Speed<L> {
    batch.get(IMPULSES[2 + 3 * row]) + batch.get(IMPULSES[3 + 3 * row]) + batch.get(IMPULSES[4 + 3 * row])
}

/// What impulses along and across do: the impulse in the world, and the change in each rim's speed.
#[derive(Clone, Copy)]
struct Effect<L: Lanes>(Vec2<L, 20>, [Speed<L>; 2]);

impl<L: Lanes> Effect<L> {
    /// For impulses within 768 m/s. Each value of the result is under 1,087.
    #[inline(always)]
    fn of(batch: &Batch<L>, impulse: Vec2<L, 20>) -> Self {
        let mut rims = [impulse.x; 2];
        for (end, rim) in rims.iter_mut().enumerate() {
            *rim = (batch.get(ALONG_RESPONSES[end]) * impulse.x + batch.get(ACROSS_RESPONSES[end]) * impulse.y)
                .capped(3 * MAX_SPEED);
        }
        Self(if needs(batch, ON_AXIS | ON_LINE) { impulse.rotated(batch.vec(DIRECTION)) } else { impulse }, rims)
    }

    /// Of all that the linear rows have applied in this substep.
    #[inline(always)]
    fn so_far(batch: &Batch<L>) -> Self {
        let along = (batch.get(IMPULSES[0]) + driven(batch, SLIDE)).capped(MAX_IMPULSE);
        Self::of(batch, Vec2::new(along, batch.get(IMPULSES[1])))
    }

    #[inline(always)]
    fn apply(self, batch: &Batch<L>, ends: &mut Ends<L>) {
        ends.push(self.0, batch.get(SHARE));
        ends.rim = [ends.rim[0] + self.1[0], ends.rim[1] + self.1[1]];
    }
}

#[inline(always)]
fn limit_speeds<L: Lanes>(ends: &mut Ends<L>, most: i32) {
    for end in 0..2 {
        (ends.linear[end], ends.rim[end]) = (ends.linear[end].capped(most), ends.rim[end].capped(most));
    }
}

/// The second body's spin less the first's, in rad/s. A turn's impulses are changes in this.
#[inline(always)]
fn relative_spin<L: Lanes>(ends: &Ends<L>) -> Speed<L> {
    (ends.rim[1] * inverse_radius(ends.scale[1]) - ends.rim[0] * inverse_radius(ends.scale[0])).capped(MAX_IMPULSE)
}

#[inline(always)]
fn apply_turn<L: Lanes>(batch: &Batch<L>, ends: &mut Ends<L>, impulse: Speed<L>, most: i32) {
    for (end, response) in TURN_RESPONSES.into_iter().enumerate() {
        ends.rim[end] = (ends.rim[end] + (batch.get(response) * impulse).capped(ONE)).capped(most);
    }
}

/// A speed as the impulse that would cause it. A turn has no `mass`, since its impulses are speeds.
#[inline(always)]
fn weighed<L: Lanes>(speed: Speed<L>, mass: Option<Fx<L, 30>>) -> Speed<L> {
    match mass {
        Some(mass) => (speed * mass).round(),
        None => speed,
    }
}

/// Solves the motor, spring and limit of one free coordinate in turn, and returns the change in their impulses.
#[inline(always)]
fn drive<L: Lanes>(
    batch: &mut Batch<L>,
    row: usize,
    position: Fx<L, 16>,
    speed: Speed<L>,
    mass: Option<Fx<L, 30>>,
    softly: bool,
) -> Speed<L> {
    let (flags, before) = (batch.get(FLAGS).shifted_down(4 * row as u32), driven(batch, row));
    let [motor, spring, limit] = [IMPULSES[2 + 3 * row], IMPULSES[3 + 3 * row], IMPULSES[4 + 3 * row]];
    // The impulse that would stop the coordinate is minus this.
    let mut momentum = weighed(speed, mass).capped(MAX_IMPULSE);
    if needs(batch, MOTOR << (4 * row)) {
        let (old, target) = (batch.get(motor), weighed(batch.get(MOTOR_SPEED[row]), mass));
        let new = (old - momentum + target).within(batch.get(MOTOR_LIMIT[row])).only(flags.has(MOTOR));
        momentum = (momentum + (new - old)).capped(MAX_IMPULSE);
        batch.set(motor, new);
    }
    if needs(batch, SPRING << (4 * row)) {
        let (old, stretch) = (batch.get(spring), position - batch.get(SPRING_REST[row]));
        let pull = weighed((batch.get(SPRING_GAIN[row]) * stretch).capped(MAX_IMPULSE), mass);
        let new = ((batch.get(SPRING_KEEP[row]) * (old - momentum)).round() - pull)
            .capped(MAX_SIDE_IMPULSE)
            .only(flags.has(SPRING));
        momentum = (momentum + (new - old)).capped(MAX_IMPULSE);
        batch.set(spring, new);
    }
    if needs(batch, LIMIT << (4 * row)) {
        // The room on each side, as the speed that would use it up in a substep. A lock has none on either.
        let (low, high) = (batch.get(LOW[row]), batch.get(HIGH[row]));
        let mut slack = [speed; 2];
        for (slack, room) in slack.iter_mut().zip([position - low, high - position]) {
            let room = room.capped(1 << 16).reread::<20>();
            let bias = if softly { room.doubled(12 - JOINT_BIAS_SHIFT) } else { room.of(0) };
            // A limit that starts far exceeded must not fling the body.
            let bias = low.lt(high).select(bias.max(room.of(-MAX_PUSH_OUT)), bias);
            *slack = weighed((room.above(0) & low.lt(high)).select(room.doubled(12), bias), mass);
        }
        let stopping = batch.get(limit) - momentum;
        let mut new = ((stopping - slack[0]).positive() - (-stopping - slack[1]).positive()).capped(MAX_SIDE_IMPULSE);
        if softly {
            new = new - new.halved(JOINT_SOFTNESS_SHIFT).only(!(position.gt(low) & position.lt(high)));
        }
        batch.set(limit, new.only(flags.has(LIMIT)));
    }
    (driven(batch, row) - before).capped(3 * MAX_SIDE_IMPULSE)
}

/// Solves the rows that hold the anchors together, and returns the change in their impulses.
#[inline(always)]
fn hold<L: Lanes>(batch: &mut Batch<L>, speed: Vec2<L, 20>, softly: bool) -> Vec2<L, 20> {
    let (flags, old) = (batch.get(FLAGS), batch.vec([IMPULSES[0], IMPULSES[1]]));
    let mut excess = speed.capped(MAX_IMPULSE);
    let mut kept = old;
    if softly || needs(batch, PULLS) {
        // A pull is a real spring, so it is soft in the rigid pass too.
        let soft = flags.has(if softly { !0 } else { PULLS });
        let (keep, gain, error) =
            (soft.select(batch.get(KEEP), Fx::splat(batch.lanes, ONE)), batch.get(GAIN).only(soft), batch.vec(ERROR));
        excess =
            excess.scaled(keep) + Vec2::new((gain * error.x).capped(MAX_SPEED), (gain * error.y).capped(MAX_SPEED));
        kept = old.scaled(keep);
    }
    let (along_mass, across_mass, coupling) = (batch.get(MASS[0]), batch.get(MASS[1]), batch.get(COUPLING));
    let lessened: Fx<L, 25> = (along_mass * coupling).round();
    let along =
        (lessened * excess.y - along_mass.halved(5).reread::<25>() * excess.x).capped(ONE).only(flags.has(HOLDS_ALONG));
    let across =
        (-across_mass.halved(5).reread::<25>() * excess.y - coupling * along).capped(ONE).only(flags.has(HOLDS_ACROSS));
    let mut new = (kept + Vec2::new(along, across)).capped(MAX_IMPULSE);
    if needs(batch, PULLS) {
        let (direction, most) = (new.direction(), batch.get(MAX_PULL));
        new = (flags.has(PULLS) & new.dot(direction).round().gt(most)).select_vec(direction.scaled(most), new);
    }
    batch.set_vec([IMPULSES[0], IMPULSES[1]], new);
    new - old
}

#[inline(always)]
fn solve<L: Lanes>(batch: &mut Batch<L>, ends: &mut Ends<L>, softly: bool) {
    if needs(batch, TURNS) {
        let change = drive(batch, TURN, batch.get(ANGLE).halved(8).reread(), relative_spin(ends), None, softly);
        apply_turn(batch, ends, change, MAX_SPEED);
    }
    let direction = batch.vec(DIRECTION);
    let speed = Vec2::new(
        (ends.along(direction) + ends.swing(batch, ALONG_LEVERS)).round(),
        (ends.along(direction.perp()) + ends.swing(batch, ACROSS_LEVERS)).round(),
    );
    let mut change = hold(batch, speed, softly);
    if needs(batch, DRIVES) {
        // Sliding rows do not hold along, so only the row across has changed their speed.
        let swing =
            Leverage { levers: [batch.get(ALONG_LEVERS[0]), batch.get(ALONG_LEVERS[1])], responses: [speed.x; 2] };
        let across = Leverage { responses: [batch.get(ACROSS_RESPONSES[0]), batch.get(ACROSS_RESPONSES[1])], ..swing };
        let now = speed.x + (swing.coupling(&across).round::<18>() * change.y).capped(MAX_IMPULSE);
        change.x = change.x + drive(batch, SLIDE, batch.get(ERROR[0]), now, Some(batch.get(MASS[0])), softly);
    }
    Effect::of(batch, change.capped(3 * MAX_SPEED)).apply(batch, ends);
}

#[inline(always)]
pub fn warm_start<L: Lanes>(batch: &Batch<L>, ends: &mut Ends<L>) {
    if needs(batch, TURNS) {
        apply_turn(batch, ends, driven(batch, TURN), 3 * MAX_SPEED);
    }
    Effect::so_far(batch).apply(batch, ends);
}

impl Joints {
    pub fn solve_softly<L: Lanes>(&mut self, cpu: (L, Workers), bodies: &mut Bodies) {
        self.colouring.colours(0).pass(
            cpu,
            self.table.batches(cpu.0),
            &mut bodies.velocities,
            #[inline(always)]
            |batch, velocities, _| {
                let mut ends = Ends::gather_shared(batch, SLOTS, velocities);
                let shift = Vec2::new(batch.get(SHIFT[0]), batch.get(SHIFT[1]));
                Effect(shift, [batch.get(SHIFT[2]), batch.get(SHIFT[3])]).apply(batch, &mut ends);
                limit_speeds(&mut ends, MAX_SPEED);
                solve(batch, &mut ends, true);
                ends.scatter(batch, TARGETS, velocities, MAX_SPEED);
                false
            },
        );
    }

    pub fn relax<L: Lanes>(&mut self, cpu: (L, Workers), bodies: &mut Bodies) {
        self.follow(cpu, bodies);
        self.colouring.colours(0).pass(
            cpu,
            self.table.batches(cpu.0),
            &mut bodies.velocities,
            #[inline(always)]
            |batch, velocities, _| {
                if needs(batch, TURNS) {
                    let turned = relative_spin(&Ends::gather(batch, SLOTS, &bodies.moved)).halved(4).reread();
                    batch.set(ANGLE, batch.get(ANGLE) + turned);
                }
                // The next substep repeats the impulses so far, and must do so along the new rows.
                let mut ends = Ends::gather_shared(batch, SLOTS, velocities);
                let old = Effect::so_far(batch);
                aim(batch, &self.poses, ends.scale);
                let new = Effect::so_far(batch);
                batch.set_vec([SHIFT[0], SHIFT[1]], new.0 - old.0);
                batch.set(SHIFT[2], new.1[0] - old.1[0]);
                batch.set(SHIFT[3], new.1[1] - old.1[1]);
                solve(batch, &mut ends, false);
                ends.scatter(batch, TARGETS, velocities, MAX_SPEED);
                false
            },
        );
        self.note_loads::<L>();
    }
}
