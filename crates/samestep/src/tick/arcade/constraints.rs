//! A list of arcade contacts: from their geometry to batches for the solver.

use super::{
    relax::{self, COLUMNS, MAX_IMPULSE},
    units::Units,
};
use crate::{
    geom::{
        Manifold,
        tolerance::{MARGIN, SLOP},
    },
    lanes::{Lanes, MAX_WIDTH, Row, Table, Workers, lend_to_first, take_part},
    state::contact::{Contact, ContactKey, Touch},
    tick::{
        contacts::hit_point,
        solver::{Colouring, Groups, Link},
    },
};
use alloc::vec::Vec;
use core::ops::Range;

/// The gap of a pair that makes no contact.
pub const APART: i32 = i32::MAX;

/// The bits that say what becomes of a contact.
pub mod fate {
    /// It touches, even if it takes no impulse.
    pub const TOUCHES: u8 = 1;
    /// It did not touch in the last tick.
    pub const NEW: u8 = 1 << 1;
    /// It is only solved, not kept.
    pub const SPARE: u8 = 1 << 2;
}

/// The fewest pairs that are worth a thread.
pub const SHARE: usize = 1024;

/// The speeds of more units than this are mostly outside the cache.
const CACHED_UNITS: i32 = 1 << 18;

/// One thread's parts of the lists in [`Constraints`].
#[derive(Default)]
struct Run {
    ends: Vec<Row>,
    fates: Vec<u8>,
}

/// A pair's slots and key, and whether it is [spare](fate::SPARE).
pub type Pair = ([u32; 2], ContactKey, bool);

impl Run {
    #[inline(always)]
    fn link(&mut self, earlier: &[Contact], rows: &[Row], pairs: Range<usize>, pair_at: &impl Fn(usize) -> Pair) {
        let room = rows[pairs.clone()].iter().filter(|row| row[2] != APART).count() + 1;
        self.ends.resize(room, [0; 4]);
        self.fates.resize(room, 0);
        let (ends, fates, mut kept) = (&mut self.ends[..], &mut self.fates[..], 0);
        let least = pairs.clone().next().map_or(ContactKey::default(), |first| pair_at(first).1);
        let mut earlier = &earlier[earlier.partition_point(|old| old.key < least)..];
        for (pair, &[_, _, gap, _]) in pairs.clone().zip(&rows[pairs]) {
            let (([a, b], key, spare), mut touched, mut impulse) = (pair_at(pair), false, 0);
            while let [old, rest @ ..] = earlier
                && old.key.as_number() < key.as_number()
            {
                earlier = rest;
            }
            // No branch, since about half of the pairs touched.
            if let Some(old) = earlier.first() {
                let same = (old.key.bodies == key.bodies) & (old.key.colliders == key.colliders);
                touched = same & (old.touch == Touch::Solid);
                // A stored impulse is a substep's.
                impulse = ((old.impulses[0] + old.impulses[1]).min(MAX_IMPULSE / 4) * 4) & -i32::from(touched & !spare);
                earlier = &earlier[usize::from(same)..];
            }
            ends[kept] = [a as i32, b as i32, impulse, pair as i32];
            fates[kept] = (fate::TOUCHES * u8::from(gap < if touched { MARGIN } else { SLOP }))
                | (fate::NEW * u8::from(!touched))
                | (fate::SPARE * u8::from(spare));
            kept += usize::from(gap != APART);
        }
        self.fates.truncate(kept);
        self.ends.truncate(kept);
    }
}

/// Pairs come in the order of their keys. The contacts are those of them that are not [`APART`].
#[derive(Default)]
pub struct Constraints {
    /// For each pair: the Q30 normal and the raw gap.
    pub rows: Vec<Row>,
    /// For each pair, unless all are pairs of discs: where they meet.
    pub points: Vec<[i32; 2]>,
    /// For each contact: the two slots, the impulse to start from, and its pair.
    pub ends: Vec<Row>,
    pub fates: Vec<u8>,
    /// For each contact with a wall.
    pub keys: Vec<ContactKey>,
    /// The slot of what cannot move.
    fixed: i32,
    runs: Vec<Run>,
    colouring: Colouring,
    table: Table<COLUMNS>,
}

impl Constraints {
    pub fn reset(&mut self, pairs: usize, with_points: bool) {
        self.rows.resize(pairs + MAX_WIDTH, [0; 4]);
        self.points.resize(if with_points { pairs } else { 0 }, [0; 2]);
    }

    pub fn set(&mut self, pair: usize, manifold: &Manifold) {
        let gap = if manifold.is_empty() { APART } else { manifold.gap() };
        self.rows[pair] = [manifold.normal[0], manifold.normal[1], gap, 0];
        self.points[pair] = hit_point(manifold);
    }

    /// Lists the contacts, each with what is remembered of it.
    pub fn link(
        &mut self,
        workers: Workers,
        earlier: &[Contact],
        fixed: usize,
        pair_at: impl Fn(usize) -> Pair + Sync,
    ) {
        let count = self.rows.len() - MAX_WIDTH;
        lend_to_first(&mut self.ends, &mut self.runs, |run| &mut run.ends);
        lend_to_first(&mut self.fates, &mut self.runs, |run| &mut run.fates);
        let runs = workers.share_with(&mut self.runs, [count, SHARE], (), |part, (), run| {
            run.link(earlier, &self.rows, part.range, &pair_at);
        });
        for (index, run) in runs {
            take_part(&mut self.ends, &mut run.ends, index);
            take_part(&mut self.fates, &mut run.fates, index);
        }
        // It fills unused lanes.
        self.rows[count] = [0; 4];
        self.fixed = fixed as i32;
        self.ends.push([self.fixed, self.fixed, 0, count as i32]);
    }

    /// Arranges the contacts in batches.
    pub fn arrange<L: Lanes>(&mut self, resolves: bool) {
        let (count, fixed) = (self.fates.len(), self.fixed as usize);
        let links = self.ends[..if resolves { count } else { 0 }].iter().enumerate().map(|(contact, &[a, b, ..])| {
            Link::new(contact as u32, [a as u32, b as u32], [a as usize != fixed, true], 0)
        });
        self.colouring.arrange::<L>(links, fixed, Groups::WHOLE, count as i32);
        self.table.resize::<L>(self.colouring.order.len() / L::WIDTH);
    }

    /// Sets up the batches, and applies the impulses that they start from.
    pub fn start<L: Lanes>(&mut self, cpu: (L, Workers), units: &mut Units) {
        self.colouring.colours(0).pass(
            cpu,
            self.table.batches(cpu.0),
            &mut units.speeds,
            #[inline(always)]
            |batch, speeds, place| {
                let ends = cpu.0.gather(&self.ends, &self.colouring.order[place.lane..]);
                relax::set_up(batch, ends, &self.rows, &units.discs);
                relax::warm_start(batch, speeds, (place, self.fixed));
                false
            },
        );
    }

    /// One pass over the contacts. Returns whether it changed anything worth another.
    pub fn relax<L: Lanes>(&mut self, cpu: (L, Workers), speeds: &mut [Row], overshoot: bool) -> bool {
        self.colouring.colours(0).pass(
            cpu,
            self.table.batches(cpu.0),
            speeds,
            #[inline(always)]
            |batch, speeds, place| {
                if self.fixed > CACHED_UNITS {
                    // The first slots come in order, but the second are anywhere.
                    for &contact in self.colouring.order.iter().skip(place.lane + 2 * MAX_WIDTH).take(L::WIDTH) {
                        speeds.prefetch(self.ends[contact as usize][1]);
                    }
                }
                relax::solve(batch, speeds, (place, self.fixed), overshoot)
            },
        )
    }

    /// The Q20 impulse that a contact took over the tick.
    #[inline(always)]
    pub fn impulse<L: Lanes>(&self, contact: usize) -> i32 {
        let place = self.colouring.places.get(contact);
        place.map_or(0, |&place| self.table.value::<L, _>(relax::IMPULSES[0], place as usize))
    }
}
