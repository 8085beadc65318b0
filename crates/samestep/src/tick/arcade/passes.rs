//! Passes over the arcade contacts, colour by colour. Most of a loose crowd's contacts need nothing, so a pass takes
//! only those with a unit that was stirred in it or in the one before.

use super::{
    constraints::{Constraints, fate},
    relax::{self, Lists, Pass},
    units::{CACHED, Units},
};
use crate::{
    geom::sort::{count_keys, list_where, place_by_counts},
    lanes::{Fx, Lanes, Listing, MAX_WIDTH, SharedRows, Workers},
    tick::solver::{Palette, Place, SHARED_COLOURS},
};
use alloc::vec::Vec;

/// The fewest contacts of one colour that are worth a thread.
const SHARE: usize = 512;

/// So many contacts are looked through at a time that the chosen ones stay in the cache.
const BLOCK: usize = 2048;

#[derive(Default)]
pub struct Passes {
    palette: Palette,
    /// Of each contact.
    colours: Vec<u32>,
    /// Where each colour ends in `order`.
    colour_ends: Vec<u32>,
    /// The contacts by colour, and on for a batch.
    order: Vec<i32>,
    /// The two slots of each contact, in that order.
    slots: Vec<[u32; 2]>,
    /// In the same order, and on for a batch.
    fates: Vec<u8>,
    threads: Vec<Thread>,
}

#[derive(Default)]
struct Thread {
    /// For a block of contacts: the [stamps](stamp) of their units.
    stamps: Vec<u8>,
    contacts: Listing<i32>,
    /// The slots of the contacts that it changed.
    changed: Listing<[u32; 2]>,
}

/// A pass and its number, from 0 for the warm start.
pub type Turn = (Pass, u8);

/// What a unit is stirred with in the pass of this number. One that comes round again only costs a needless look.
fn stamp(number: u8) -> u8 {
    1 << (number % 8)
}

impl Passes {
    /// Gives the contacts their colours.
    pub fn arrange(&mut self, workers: Workers, contacts: &Constraints, fixed: usize) {
        let mut brush = self.palette.brush(if contacts.len() == 0 { 0 } else { fixed + 1 }, fixed);
        self.colours.clear();
        self.colours
            .extend(contacts.ends[..contacts.len()].iter().map(move |&[a, b, ..]| brush.colour([a as u32, b as u32])));
        let (count, key) = (SHARED_COLOURS + self.palette.extra_colours(), |&colour: &u32| colour as usize);
        count_keys(&self.colours, &mut self.colour_ends, count as usize, key);
        // Greedy colours leave none out.
        self.colour_ends.truncate(self.colour_ends.partition_point(|&count| count > 0));
        self.order.resize(contacts.len() + MAX_WIDTH, 0);
        let (order, mut contact) = (&mut self.order[..], 0);
        place_by_counts(&self.colours, &mut self.colour_ends, key, move |place, _| {
            order[place] = contact;
            contact += 1;
        });
        self.slots.resize(contacts.len(), [0; 2]);
        self.fates.resize(contacts.len() + MAX_WIDTH, 0);
        workers.share(contacts.len(), SHARE, (&mut self.slots[..], &mut self.fates[..]), |part, (slots, fates)| {
            let (all_ends, all_fates) = (&contacts.ends[..contacts.len()], &contacts.fates[..]);
            for (&contact, (slots, fate)) in self.order[part.range].iter().zip(slots.iter_mut().zip(fates)) {
                let [a, b, ..] = all_ends[contact as usize];
                (*slots, *fate) = ([a as u32, b as u32], all_fates[contact as usize]);
            }
            0
        });
    }

    /// Returns whether it changed anything.
    pub fn run<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        contacts: &mut Constraints,
        units: &mut Units,
        turn: Turn,
    ) -> bool {
        let (fixed, rows, mut changed) = (units.fixed() as i32, units.speeds.len(), false);
        let (ends, speeds) = (SharedRows::new(&mut contacts.ends), SharedRows::new(&mut units.speeds));
        let mut start = 0;
        for places in self.colour_ends.iter().map(|&end| core::mem::replace(&mut start, end as usize)..end as usize) {
            let threads = workers.share_with(&mut self.threads, [places.len(), SHARE], (), |part, (), thread| {
                thread.changed.set_len(0);
                let end = places.start + part.range.end;
                for first in (places.start + part.range.start..end).step_by(BLOCK) {
                    let block = (&self.order[first..], &self.fates[first..]);
                    thread.choose(lanes, &self.slots[first..end.min(first + BLOCK)], block, &units.stirred, turn);
                    #[expect(unsafe_code, reason = "threads write to disjoint rows of one list")]
                    // SAFETY: a unit is in one contact of a colour, no other body is written, and each part has its own sink.
                    let (ends, speeds) = unsafe { (ends.alias(), speeds.alias()) };
                    thread.solve(
                        lanes,
                        Lists { rows: &contacts.rows, ends, speeds, fixed },
                        (turn.0, Place::new(0, part.index, rows)),
                    );
                }
            });
            // Threads that marked as they went would fight over every cache line.
            for (_, thread) in threads {
                let (stirred, stamp) = (&mut units.stirred[..], stamp(turn.1));
                thread.changed.as_flattened().iter().for_each(|&slot| stirred[slot as usize] = stamp);
                changed |= !thread.changed.is_empty();
            }
        }
        changed
    }
}

/// The length of `stirred` is a power of two, so that no index needs a check.
#[inline(never)]
fn read_stamps(slots: &[[u32; 2]], stirred: &[u8], stamps: &mut [u8]) {
    let Some(last) = stirred.len().checked_sub(1) else { return };
    for (stamp, &[a, b]) in stamps.iter_mut().zip(slots) {
        *stamp = stirred[a as usize & last] | stirred[b as usize & last];
    }
}

impl Thread {
    fn choose<L: Lanes>(
        &mut self,
        lanes: L,
        slots: &[[u32; 2]],
        (contacts, fates): (&[i32], &[u8]),
        stirred: &[u8],
        (pass, number): Turn,
    ) {
        let (marks, wanted) = if pass == Pass::WarmStart {
            (fates, fate::LOADED)
        } else {
            self.stamps.resize(BLOCK, 0);
            read_stamps(slots, stirred, &mut self.stamps);
            if pass == Pass::First {
                let each = self.stamps[..slots.len()].iter_mut().zip(fates);
                each.for_each(|(mark, fate)| *mark |= stamp(number) * u8::from(fate & fate::PRESSING != 0));
            }
            (&self.stamps[..], stamp(number - 1) | stamp(number))
        };
        list_where(
            lanes,
            (&mut self.contacts, slots.len()),
            marks.chunks_exact(L::WIDTH).zip(contacts.chunks_exact(L::WIDTH)),
            #[inline(always)]
            move |(marks, contacts)| {
                let marks = Fx::load_bytes(lanes, marks);
                ((marks & marks.of(wanted.into())).above(0), Fx::<L, 0>::load(lanes, contacts).as_index().reread())
            },
        );
    }

    fn solve<L: Lanes>(&mut self, lanes: L, lists: Lists, pass: (Pass, Place)) {
        if self.contacts.is_empty() {
            return;
        }
        let (len, contacts) = (self.changed.len(), self.contacts.padded::<L>());
        let (changes, is_large) = (self.changed.room(len + contacts.len()), lists.fixed as usize > CACHED);
        let len = lanes.enter(
            #[inline(always)]
            move || {
                let (lists, mut len) = (&mut { lists }, len);
                // Each batch is read one turn early, since finding its units has to wait for that.
                let mut next = relax::Batch::read(lanes, contacts, lists);
                for at in (0..contacts.len()).step_by(L::WIDTH) {
                    let batch = next;
                    if is_large {
                        lists.prefetch::<L>(&contacts[at..]);
                    }
                    if at + L::WIDTH < contacts.len() {
                        next = relax::Batch::read(lanes, &contacts[at + L::WIDTH..], lists);
                    }
                    let (slots, changed) = batch.solve(lanes, &contacts[at..], lists, pass);
                    len += changed.list(slots, &mut changes[len..]);
                }
                len
            },
        );
        self.changed.set_len(len);
    }
}
