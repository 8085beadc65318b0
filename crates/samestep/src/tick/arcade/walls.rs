//! Contacts between units and what cannot move, and the guarantee that walls win.

use super::{
    constraints::{APART, Constraints, link},
    schedule::Schedule,
    units::{BLOCK, Units},
    wall_pairs::{Pair, WallFinder, WallPairs},
};
use crate::{
    geom::{height, tolerance::SLOP},
    lanes::{Lanes, Row},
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
    pub schedule: Schedule,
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
        let (WallPairs { pairs, rows, .. }, mut done) = (&self.finder.found, 0);
        for (nth, (Pair { slot, .. }, row)) in pairs.iter().zip(rows).enumerate() {
            let [_, _, travel @ ..] = &mut units.plans[*slot as usize];
            if shortfall(row, travel) > 0 && nth >= done {
                let start = nth - pairs[..nth].iter().rev().take_while(|other| other.slot == *slot).count();
                done = nth + pairs[nth..].iter().take_while(|other| other.slot == *slot).count();
                if (0..SLIDES).all(|_| slide(&rows[start..done], travel)) {
                    *travel = [0; 2];
                }
            }
        }
    }
}

/// How much too far a travel goes into a wall, in Q30 raw metres.
#[inline(always)]
fn shortfall(&[nx, ny, gap, _]: &Row, travel: &[i32; 2]) -> i64 {
    // That of a wall which is apart is out of any travel's reach.
    ((-i64::from(SLOP) - i64::from(gap)).min(0) << 30) - height([nx, ny], travel)
}

/// Takes a travel back out of each wall in turn. Returns whether any needed it.
fn slide(walls: &[Row], travel: &mut [i32; 2]) -> bool {
    walls.iter().fold(false, |slid, wall @ &[nx, ny, ..]| {
        let short = shortfall(wall, travel);
        if short > 0 {
            // Two raw units more cover the rounding.
            let back = [nx, ny].map(|k| round::shift(i64::from(k) * ((short >> 30) + 2), 30) as i32);
            *travel = [travel[0] + back[0], travel[1] + back[1]];
        }
        slid | (short > 0)
    })
}
