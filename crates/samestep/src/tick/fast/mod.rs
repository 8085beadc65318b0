//! Sweeping fast bodies, so that they pass through nothing.
//!
//! A body is fast if a point of it moves more than half its inner radius in a tick. A slower one cannot get its
//! middle through a surface, unless it is pressed that far in already; then it counts as fast too. A fast one that would
//! sink deeper than that is stopped where it first touches, and keeps its velocity for the next tick's contact to answer.

mod marks;
mod scene;

use super::{contacts::Contacts, proxies::Proxies, ration::Ration, solver::Bodies};
use crate::{
    Counters,
    geom::{
        impact::{Mover, WHOLE},
        pairs::PairFinder,
    },
    lanes::{Lanes, Skew, Workers},
    state::{State, contact::Contact, proxy::Proxy},
};
use alloc::vec::Vec;
use scene::{Scene, Stop};

/// The fewest bodies or pairs to sweep that are worth a thread.
const SHARE: usize = 128;

#[derive(Default)]
pub struct FastBodies {
    /// Nothing is stopped.
    pub senses_only: bool,
    marks: marks::Marks,
    /// Slots, each with one of its impacts.
    stops: Vec<(usize, Stop)>,
    /// The colliders that may cross a resting sensor, or are sensors that may cross what rests.
    sensing: Vec<u32>,
    finder: PairFinder,
    pairs: Vec<[u32; 2]>,
    runs: Vec<Run>,
    skew: Skew,
}

/// One thread's part of the lists.
#[derive(Default)]
struct Run {
    stops: Vec<(usize, Stop)>,
    sensing: Vec<u32>,
    ration: Ration,
}

impl FastBodies {
    /// Shortens the travels of bodies that would pass into something, and lists the sensors crossed.
    pub fn sweep<L: Lanes>(
        &mut self,
        cpu: (L, Workers),
        state: &State,
        proxies: &Proxies,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        counters: &mut Counters,
    ) {
        self.marks.find(cpu, state, bodies, &contacts.sunk);
        counters.swept = self.marks.slots.len() as u32;
        if counters.swept == 0 {
            return;
        }
        // Moving obstacles come first, since they may carry a body along; then fixed ones, which always win.
        self.pairs.clear();
        if !proxies.swept_against_all.is_empty() {
            self.meet_moving(cpu, Scene { state, proxies, travels: &bodies.travels });
            self.apply_stops(bodies);
        }
        let scene = Scene { state, proxies, travels: &bodies.travels };
        // The ration is first come, first served, so only one thread can tell who goes short.
        if !self.meet_resting(cpu.1, scene) && cpu.1.count() > 1 {
            self.meet_resting(Workers::ONE, scene);
        }
        self.apply_stops(bodies);
        self.sense(Scene { state, proxies, travels: &bodies.travels }, &mut contacts.sensed);
    }

    fn meet_moving<L: Lanes>(&mut self, cpu: (L, Workers), scene: Scene) {
        let proxies = scene.proxies;
        self.marks.list_boxes(cpu, scene);
        self.finder.find_with(cpu, &self.marks.boxes, &proxies.swept_against_all, &mut self.pairs);
        self.pairs.retain(|pair| {
            let ([a, b], fast) = (pair.map(|proxy| proxy as usize), &self.marks.fast);
            (fast[proxies.slot(a)] || fast[proxies.slot(b)]) && proxies.list[a].meets(&proxies.list[b])
        });
        let runs = cpu.1.share_with(&mut self.runs, [self.pairs.len(), SHARE], (), |part, (), run| {
            for &[a, b] in &self.pairs[part.range] {
                for [ours, theirs] in [[a as usize, b as usize], [b as usize, a as usize]] {
                    run.stops.extend(scene.meet_moving(ours, theirs).map(|stop| (proxies.slot(ours), stop)));
                }
            }
        });
        runs.for_each(|(_, run)| self.stops.append(&mut run.stops));
        self.stops.iter().for_each(|&(slot, _)| self.marks.add(slot));
    }

    /// Returns whether the ration was enough for all.
    fn meet_resting(&mut self, workers: Workers, scene: Scene) -> bool {
        self.marks.slots.sort_unstable();
        let runs = workers.share_unevenly(
            (&mut self.runs, Some(&self.skew)),
            [self.marks.slots.len(), SHARE],
            (),
            |part, (), run| {
                for &slot in &self.marks.slots[part.range] {
                    for proxy in scene.proxies.of(slot) {
                        let (stop, senses) = scene.meet_resting(proxy, &mut run.ration);
                        run.stops.extend((stop.time <= WHOLE).then_some((slot, stop)));
                        run.sensing.extend(senses.then_some(proxy as u32));
                    }
                }
            },
        );
        let mut ration = Ration::default();
        self.stops.clear();
        self.sensing.clear();
        for (_, run) in runs {
            self.stops.append(&mut run.stops);
            self.sensing.append(&mut run.sensing);
            ration.add(core::mem::take(&mut run.ration));
        }
        ration.was_enough()
    }

    /// Stops each body at its first impact.
    fn apply_stops(&mut self, bodies: &mut Bodies) {
        self.stops.sort_unstable();
        self.stops.dedup_by_key(|stop| stop.0);
        for (slot, Stop { time, carry, .. }) in self.stops.drain(..) {
            if time <= WHOLE && !self.senses_only {
                bodies.stop(slot, time, carry);
            }
        }
    }

    fn sense(&self, scene: Scene, crossings: &mut Vec<Contact>) {
        let is_sensor = |proxy: u32| scene.proxies.list[proxy as usize].is(Proxy::SENSOR);
        for &proxy in &self.sensing {
            // The way is no longer than the one that was rationed.
            scene.resting_in_way(proxy as usize, &mut Ration::default(), |placed| {
                if is_sensor(proxy) || placed.proxy.is(Proxy::SENSOR) {
                    scene.cross(proxy as usize, &placed.proxy, &Mover::still(placed.hull.view()), crossings);
                }
            });
        }
        for &[a, b] in self.pairs.iter().filter(|&&[a, b]| is_sensor(a) || is_sensor(b)) {
            let [a, b] = [a.min(b), a.max(b)].map(|proxy| proxy as usize);
            scene.cross(a, &scene.proxies.list[b], &scene.mover(b), crossings);
        }
    }
}
