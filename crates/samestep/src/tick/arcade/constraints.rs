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
    lanes::{Lanes, MAX_WIDTH, Row, Table},
    state::contact::{Contact, ContactKey, Touch},
    tick::{
        contacts::hit_point,
        solver::{Colouring, Link},
    },
};
use alloc::vec::Vec;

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
    links: Vec<Link>,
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

    /// Lists the contacts, each with what is remembered of it. `pairs` gives slots, a key, and whether it is spare.
    #[inline(always)]
    pub fn link(
        &mut self,
        mut earlier: &[Contact],
        fixed: usize,
        pairs: impl ExactSizeIterator<Item = ([u32; 2], ContactKey, bool)>,
    ) {
        let (count, mut kept) = (pairs.len(), 0);
        self.ends.resize(count + 1, [0; 4]);
        self.fates.resize(count, 0);
        self.keys.clear();
        for ((pair, ([a, b], key, spare)), &[_, _, gap, _]) in pairs.enumerate().zip(&self.rows) {
            let (mut touched, mut impulse) = (false, 0);
            while let [old, rest @ ..] = earlier
                && old.key.bodies < key.bodies
            {
                earlier = rest;
            }
            if a as usize == fixed {
                // Only a wall's body has several colliders.
                earlier = &earlier[earlier.iter().take_while(|old| old.key < key).count()..];
                self.keys.extend((gap != APART).then_some(key));
            }
            if let [old, rest @ ..] = earlier {
                let same = (old.key.bodies == key.bodies) & (old.key.colliders == key.colliders);
                touched = same & (old.touch == Touch::Solid);
                // A stored impulse is a substep's.
                impulse = ((old.impulses[0] + old.impulses[1]).min(MAX_IMPULSE / 4) * 4) & -i32::from(touched & !spare);
                earlier = if same { rest } else { earlier };
            }
            self.ends[kept] = [a as i32, b as i32, impulse, pair as i32];
            self.fates[kept] = (fate::TOUCHES * u8::from(gap < if touched { MARGIN } else { SLOP }))
                | (fate::NEW * u8::from(!touched))
                | (fate::SPARE * u8::from(spare));
            kept += usize::from(gap != APART);
        }
        self.fates.truncate(kept);
        self.ends.truncate(kept);
        // It fills unused lanes.
        self.rows[count] = [0; 4];
        self.ends.push([fixed as i32, fixed as i32, 0, count as i32]);
    }

    /// Arranges the contacts in batches, and applies the impulses that they start from.
    pub fn prepare<L: Lanes>(&mut self, lanes: L, units: &mut Units, resolves: bool) {
        let (count, fixed) = (self.fates.len(), units.fixed());
        self.links.clear();
        self.links.extend(
            (0..)
                .zip(&self.ends[..if resolves { count } else { 0 }])
                .map(|(contact, &[a, b, ..])| Link::new(contact, [a as u32, b as u32], [a as usize != fixed, true], 0)),
        );
        self.colouring.arrange::<L>(&self.links, fixed, crate::tick::solver::Groups::WHOLE, count as i32);
        self.table.resize::<L>(self.colouring.order.len() / L::WIDTH);
        lanes.enter(
            #[inline(always)]
            || {
                for (mut batch, contacts) in self.table.batches(lanes).zip(self.colouring.order.chunks_exact(L::WIDTH))
                {
                    relax::set_up(&mut batch, lanes.gather(&self.ends, contacts), &self.rows, &units.discs);
                    relax::warm_start(&batch, &mut units.speeds);
                }
            },
        );
    }

    /// One pass over the contacts. Returns whether it changed anything worth another.
    pub fn relax<L: Lanes>(&mut self, lanes: L, speeds: &mut [Row]) -> bool {
        lanes.enter(
            #[inline(always)]
            || {
                let mut changed = false;
                for mut batch in self.table.batches(lanes) {
                    changed |= relax::solve(&mut batch, speeds);
                }
                changed
            },
        )
    }

    /// The Q20 impulse that a contact took over the tick.
    #[inline(always)]
    pub fn impulse<L: Lanes>(&mut self, lanes: L, contact: usize) -> i32 {
        let Some(&place) = self.colouring.places.get(contact) else { return 0 };
        self.table.batch(lanes, place as usize / L::WIDTH).slice(relax::IMPULSES[0])[place as usize % L::WIDTH]
    }
}
