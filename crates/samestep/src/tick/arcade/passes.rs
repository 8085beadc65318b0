//! Passes over the arcade contacts, colour by colour. Most of a loose crowd's contacts need nothing, so a pass takes
//! only those with a unit that was stirred in it or in the one before.

use super::{
    constraints::{Constraints, fate},
    relax::{self, Lists, Pass},
    units::{CACHED, Units},
};
use crate::{
    geom::sort::list_marked,
    lanes::{Lanes, MAX_WIDTH, Plain, Row, SharedRows, Workers},
    tick::{
        pad,
        solver::{Colouring, Groups, Link, Place},
    },
};
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The fewest contacts of one colour that are worth a thread.
const SHARE: usize = 2048;

/// So many contacts are looked through at a time that the chosen ones stay in the cache.
const BLOCK: usize = 2048;

#[derive(Default)]
pub struct Passes {
    colouring: Colouring,
    /// The two slots of each contact, in the colouring's order.
    slots: Vec<[u32; 2]>,
    threads: Vec<Thread>,
}

#[derive(Default)]
#[repr(align(64))]
struct Thread {
    chosen: Vec<u32>,
    contacts: Vec<i32>,
    changed: bool,
}

/// A pass and its number, from 0 for the warm start.
pub type Turn = (Pass, u8);

impl Passes {
    /// Gives the contacts their colours.
    pub fn arrange(&mut self, contacts: &Constraints, fixed: usize) {
        let links = contacts.ends.iter().enumerate().map(|(contact, &[a, b, ..])| {
            Link::new(contact as u32, [a as u32, b as u32], [a as usize != fixed, true], 0)
        });
        self.colouring.arrange::<Plain<1>>(links, fixed, (Groups::WHOLE, Workers::ONE), 0);
        let ends = self.colouring.order.iter().map(|&contact| contacts.ends[contact as usize]);
        self.slots.clear();
        self.slots.extend(ends.map(|[a, b, ..]| [a as u32, b as u32]));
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
        let stirred = &*AtomicU8::from_mut_slice(&mut units.stirred);
        for places in self.colouring.colours(0).each() {
            let (colour, slots) = (&self.colouring.order[places.clone()], &self.slots[places]);
            let threads = workers.share_with(&mut self.threads, [colour.len(), SHARE], (), |part, (), thread| {
                #[expect(unsafe_code, reason = "threads write to disjoint rows of one list")]
                // SAFETY: a unit is in one contact of a colour, no other body is written, and each part has its own sink.
                let (ends, speeds) = unsafe { (ends.alias(), speeds.alias()) };
                let mut lists = Lists { rows: &contacts.rows, ends, speeds, fixed };
                thread.changed = false;
                for block in colour[part.range.clone()].chunks(BLOCK).zip(slots[part.range].chunks(BLOCK)) {
                    thread.choose(block, &contacts.fates, stirred, turn);
                    thread.solve(lanes, (&mut lists, block.1), stirred, (turn, part.index), rows);
                }
            });
            changed = threads.fold(changed, |any, (_, thread)| any | thread.changed);
        }
        changed
    }
}

impl Thread {
    fn choose(
        &mut self,
        (contacts, slots): (&[i32], &[[u32; 2]]),
        fates: &[u8],
        stirred: &[AtomicU8],
        (pass, number): Turn,
    ) {
        let is_stirred = |&[a, b]: &[u32; 2]| {
            (stirred[a as usize].load(Relaxed) >= number) | (stirred[b as usize].load(Relaxed) >= number)
        };
        let has = |fate: u8| move |&contact: &i32| fates[contact as usize] & fate != 0;
        let (chosen, count) = (&mut self.chosen, contacts.len());
        match pass {
            Pass::WarmStart => list_marked(chosen, count, |run| contacts[run].iter().map(has(fate::LOADED))),
            Pass::First => list_marked(chosen, count, |run| {
                let both = contacts[run.clone()].iter().zip(&slots[run]);
                both.map(|(contact, slots)| has(fate::PRESSING)(contact) | is_stirred(slots))
            }),
            Pass::Overshoot | Pass::Exact => list_marked(chosen, count, |run| slots[run].iter().map(is_stirred)),
        }
        self.contacts.clear();
        self.contacts.extend(chosen.iter().map(|&place| contacts[place as usize]));
    }

    fn solve<L: Lanes>(
        &mut self,
        lanes: L,
        (lists, pairs): (&mut Lists, &[[u32; 2]]),
        stirred: &[AtomicU8],
        ((pass, number), index): (Turn, usize),
        rows: usize,
    ) {
        pad::<L>(&mut self.contacts);
        let place = Place::new(0, index, rows);
        // A mark is a sixteenth of a row, so these sinks are as many times farther apart.
        let unchanged = Place::new(0, size_of::<Row>() * index, stirred.len());
        self.changed |= lanes.enter(
            #[inline(always)]
            || {
                let mut any = false;
                for (at, batch) in (0..).step_by(L::WIDTH).zip(self.contacts.chunks_exact(L::WIDTH)) {
                    if lists.fixed as usize > CACHED {
                        let later = (at + 2 * MAX_WIDTH..self.chosen.len()).take(L::WIDTH);
                        later.for_each(|nth| lists.prefetch(self.contacts[nth], pairs[self.chosen[nth] as usize]));
                    }
                    let (slots, changed) = relax::solve(lanes, batch, lists, (pass, place));
                    for slots in slots {
                        for &slot in &unchanged.targets(slots, !changed).to_array()[..L::WIDTH] {
                            stirred[slot as u32 as usize].store(number + 1, Relaxed);
                        }
                    }
                    any |= changed.any();
                }
                any
            },
        );
    }
}
