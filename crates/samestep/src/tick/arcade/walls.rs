//! Contacts between units and what cannot move, and the guarantee that walls win.

use super::{
    constraints::{APART, Constraints, link},
    passes::Passes,
    units::{BLOCK, Units},
    wall_pairs::{Pair, WallFinder, WallPairs},
};
use crate::{
    geom::{height, tolerance::SLOP},
    lanes::Lanes,
    round,
    state::{State, contact::ContactKey, unit::role},
    tick::slots::Slots,
};
use alloc::vec::Vec;

/// A unit that still goes into a wall after sliding along its walls this many times stays where it is.
const SLIDES: usize = 4;

#[derive(Default)]
pub struct Walls {
    pub finder: WallFinder,
    /// Every normal points from the wall to the unit.
    pub contacts: Constraints,
    pub passes: Passes,
    /// The lower id of each contact, above the place of its pair.
    order: Vec<u64>,
    slots: Vec<[u32; 2]>,
}

impl Walls {
    pub fn count(&self) -> u32 {
        self.finder.found.pairs.len() as u32
    }

    /// Lists the contacts, once it is known which units are lent.
    pub fn link<L: Lanes>(&mut self, lanes: L, state: &State, slots: &Slots, units: &Units) {
        let WallPairs { pairs, rows, points } = &self.finder.found;
        let key_of = |place: usize| {
            let Pair { slot, wall, collider } = pairs[place];
            let id = slots.id(slot as usize);
            if wall < id {
                ContactKey::new([wall, id], [collider, 0])
            } else {
                ContactKey::new([id, wall], [0, collider])
            }
        };
        // The pairs of one body, wall or unit, are already in the order of their keys.
        let ranked = |place: usize| u64::from(key_of(place).ids()[0].0) << 32 | place as u64;
        self.order.clear();
        self.order.extend((0..rows.len()).filter(|&place| rows[place][2] != APART).map(ranked));
        self.order.sort_unstable();

        let (contacts, places) = (&mut self.contacts, self.order.iter().map(|&rank| rank as u32 as usize));
        contacts.resize(places.len(), 0);
        contacts.rows.iter_mut().zip(places.clone()).for_each(|(row, place)| *row = rows[place]);
        contacts.keys.clear();
        contacts.keys.extend(places.clone().map(key_of));
        contacts.points.clear();
        contacts.points.extend(places.clone().map(|place| points[place]));
        self.slots.clear();
        self.slots.extend(places.map(|place| [units.fixed() as u32, pairs[place].slot]));

        let Constraints { count, rows, ends, fates, keys, .. } = contacts;
        let mut earlier = &state.contacts.awake[..];
        *count = 0;
        for (at, block) in (0..).step_by(BLOCK).zip(self.slots.chunks(BLOCK)) {
            // The rigid stages have a lent unit's contacts too, and it is theirs that are kept.
            let key =
                |place, [_, slot]: [u32; 2]| (units.roles[slot as usize] & role::LENT == 0).then(|| keys[at + place]);
            let places = (&mut rows[at..], &mut ends[at..], &mut fates[at..]);
            *count += link(lanes, places, (block, units.fixed()), &mut earlier, key);
        }
    }

    /// Whatever the passes left undone, no unit goes deeper into a wall than it is, or than can be seen.
    pub fn guard(&self, units: &mut Units) {
        let mut rows = &self.finder.found.rows[..];
        for pairs in self.finder.found.pairs.chunk_by(|a, b| a.slot == b.slot) {
            let walls = rows.split_off(..pairs.len()).unwrap_or_default().iter().filter(|row| row[2] != APART);
            let [_, _, travel @ ..] = &mut units.plans[pairs[0].slot as usize];
            let mut slide = || {
                walls.clone().fold(false, |slid, &[nx, ny, gap, _]| {
                    let short = (i64::from((-SLOP - gap).min(0)) << 30) - height([nx, ny], travel);
                    if short > 0 {
                        // Two raw units more cover the rounding.
                        let back = [nx, ny].map(|k| round::shift(i64::from(k) * ((short >> 30) + 2), 30) as i32);
                        *travel = [travel[0] + back[0], travel[1] + back[1]];
                    }
                    slid | (short > 0)
                })
            };
            if (0..SLIDES).all(|_| slide()) {
                *travel = [0; 2];
            }
        }
    }
}
