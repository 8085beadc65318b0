//! Which bodies are fast, and the boxes that all colliders sweep.

use super::scene::{Scene, allowance, exceeds, sweep_of};
use crate::{
    lanes::{Fx, Lanes, Listing, MAX_WIDTH, Row, Workers, lend_to_first},
    state::State,
    tick::solver::Bodies,
};
use alloc::vec::Vec;
use core::ops::Range;

/// The fewest bodies that are worth a thread.
const SHARE: usize = 1024;

#[derive(Default)]
pub struct Marks {
    pub fast: Vec<bool>,
    /// Of the fast bodies.
    pub slots: Vec<usize>,
    /// For each awake collider.
    pub boxes: Vec<Row>,
    /// For each body that is not fast: at least how far any point of it goes along an axis.
    paces: Vec<i32>,
    runs: Vec<Run>,
}

/// One thread's bodies.
#[derive(Default)]
struct Run {
    /// The slots that may be fast.
    suspects: Listing<i32>,
    slots: Vec<usize>,
}

impl Run {
    #[inline]
    fn find<L: Lanes>(&mut self, lanes: L, (state, bodies): (&State, &Bodies), range: Range<usize>, paces: &mut [i32]) {
        let (awake, suspects, mut count) = (&state.bodies.awake[..], self.suspects.room(range.len() + L::WIDTH), 0);
        lanes.enter(
            #[inline(always)]
            || {
                for at in range.clone().step_by(L::WIDTH) {
                    let ([x, y, turn, _], [reach, allowance, ..]) =
                        (lanes.read_rows(&bodies.travels[at..]), lanes.read_rows(&bodies.limits[at..]));
                    let (x, y) = (Fx::<L, 16>::new(lanes, x).abs(), Fx::new(lanes, y).abs());
                    // 7 is over 2π, and the cap over any allowance.
                    let turns = (Fx::<L, 32>::new(lanes, turn).abs() * Fx::<L, 16>::new(lanes, reach))
                        .floor()
                        .min(x.of(1 << 27))
                        + x.of(1);
                    let (arc, slot) = (turns.doubled(3) - turns, Fx::counting(lanes, at));
                    lanes.store((x.max(y) + arc).raw, &mut paces[at - range.start..]);
                    let suspect = (x + y + arc).gt(Fx::new(lanes, allowance)) & slot.below(awake.len() as i32);
                    count += suspect.keep(slot, &mut suspects[count..]);
                }
            },
        );
        let is_fast = |&slot: &usize| {
            let (body, travel @ [x, y, turn, _]) = (&awake[slot], bodies.travels[slot]);
            match body.mass() {
                Some(_) => {
                    exceeds([x.into(), y.into()], sweep_of(body, travel).arc(body.model.core_reach), allowance(body))
                }
                // A kinematic body may be slow for its own size, and still fast for what it meets.
                None => x | y | turn != 0,
            }
        };
        self.slots.clear();
        self.slots.extend(suspects[..count].iter().map(|&slot| slot as usize).filter(is_fast));
    }
}

impl Marks {
    /// Those that have `sunk` count as fast too.
    pub fn find<L: Lanes>(&mut self, (lanes, workers): (L, Workers), state: &State, bodies: &Bodies, sunk: &[usize]) {
        let awake = state.bodies.awake.len();
        self.paces.resize(bodies.moving_rows(), 0);
        lend_to_first(&mut self.slots, &mut self.runs, |run| &mut run.slots);
        let runs = workers.share_with(&mut self.runs, [awake, SHARE], &mut self.paces[..], |part, paces, run| {
            run.find(lanes, (state, bodies), part.range, paces);
        });
        runs.for_each(|(index, run)| workers.take_part(&mut self.slots, &mut run.slots, index));
        self.fast.clear();
        self.fast.resize(awake, false);
        self.slots.iter().for_each(|&slot| self.fast[slot] = true);
        sunk.iter().for_each(|&slot| self.add(slot));
    }

    pub fn add(&mut self, slot: usize) {
        self.slots.extend((!core::mem::replace(&mut self.fast[slot], true)).then_some(slot));
    }

    pub fn list_boxes<L: Lanes>(&mut self, (lanes, workers): (L, Workers), scene: Scene) {
        let (proxies, awake) = (scene.proxies, scene.proxies.awake);
        self.boxes.resize(awake.next_multiple_of(L::WIDTH), [0; 4]);
        workers.share(awake, SHARE, &mut self.boxes[..], |part, boxes| {
            let (hulls, placed) = (&proxies.hulls[part.range.clone()], &proxies.bounds[part.range.clone()]);
            boxes[..placed.len()].copy_from_slice(placed);
            lanes.enter(
                #[inline(always)]
                || {
                    for (boxes, hulls) in boxes.chunks_exact_mut(L::WIDTH).zip(hulls.chunks(L::WIDTH)) {
                        let mut paces = [0; MAX_WIDTH];
                        paces.iter_mut().zip(hulls).for_each(|(pace, hull)| *pace = self.paces[hull[3] as usize]);
                        let (pace, mut sides) = (Fx::<L, 16>::load(lanes, &paces), lanes.read_rows(boxes));
                        let room = pace.of(i32::MAX) - pace;
                        for axis in 0..2 {
                            sides[axis] = (Fx::new(lanes, sides[axis]).max(-room) - pace).raw;
                            sides[axis + 2] = (Fx::new(lanes, sides[axis + 2]).min(room) + pace).raw;
                        }
                        lanes.write_rows(sides, boxes);
                    }
                },
            );
            let colliders = self.slots.iter().flat_map(|&slot| proxies.of(slot));
            for proxy in colliders.filter(|proxy| part.range.contains(proxy)) {
                boxes[proxy - part.range.start] = scene.swept_bounds(proxy).raw();
            }
            0
        });
        self.boxes.truncate(awake);
    }
}
