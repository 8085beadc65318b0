//! Passes over the arcade contacts, colour by colour. Most of a loose crowd's contacts need nothing, so a pass takes
//! only those with a unit that was stirred in it or in the one before.

use super::{
    constraints::{Constraints, fate},
    relax::{self, Lists, Pass},
    units::{CACHED, Units},
};
use crate::{
    geom::sort::list_marked,
    lanes::{Lanes, MAX_WIDTH, Plain, SharedRows, Workers},
    tick::{
        pad,
        solver::{Colouring, Groups, Link, Place},
    },
};
use alloc::vec::Vec;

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
    /// The slots of the contacts that it changed.
    changed: Vec<[u32; 2]>,
}

/// A pass and its number, from 0 for the warm start.
pub type Turn = (Pass, u8);

impl Passes {
    /// Gives the contacts their colours.
    pub fn arrange(&mut self, workers: Workers, contacts: &Constraints, fixed: usize) {
        let links = contacts.ends.iter().enumerate().map(|(contact, &[a, b, ..])| {
            Link::new(contact as u32, [a as u32, b as u32], [a as usize != fixed, true], 0)
        });
        self.colouring.arrange::<Plain<1>>(links, fixed, (Groups::WHOLE, Workers::ONE), 0);
        self.slots.resize(contacts.len(), [0; 2]);
        workers.share(contacts.len(), SHARE, &mut self.slots[..], |part, slots| {
            let ends = self.colouring.order[part.range].iter().map(|&contact| contacts.ends[contact as usize]);
            slots.iter_mut().zip(ends).for_each(|(slots, [a, b, ..])| *slots = [a as u32, b as u32]);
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
        for places in self.colouring.colours(0).each() {
            let (colour, slots) = (&self.colouring.order[places.clone()], &self.slots[places]);
            let threads = workers.share_with(&mut self.threads, [colour.len(), SHARE], (), |part, (), thread| {
                #[expect(unsafe_code, reason = "threads write to disjoint rows of one list")]
                // SAFETY: a unit is in one contact of a colour, no other body is written, and each part has its own sink.
                let (ends, speeds) = unsafe { (ends.alias(), speeds.alias()) };
                let mut lists = Lists { rows: &contacts.rows, ends, speeds, fixed };
                thread.changed.clear();
                for block in colour[part.range.clone()].chunks(BLOCK).zip(slots[part.range].chunks(BLOCK)) {
                    thread.choose(block, &contacts.fates, &units.stirred, turn);
                    thread.solve(lanes, &mut lists, block.1, (turn.0, Place::new(0, part.index, rows)));
                }
            });
            // Threads that marked as they went would fight over every cache line.
            for (_, thread) in threads {
                let stirred = &mut units.stirred[..];
                thread.changed.as_flattened().iter().for_each(|&slot| stirred[slot as usize] = turn.1 + 1);
                changed |= !thread.changed.is_empty();
            }
        }
        changed
    }
}

impl Thread {
    fn choose(&mut self, (contacts, slots): (&[i32], &[[u32; 2]]), fates: &[u8], stirred: &[u8], (pass, number): Turn) {
        let is_stirred = |&[a, b]: &[u32; 2]| (stirred[a as usize] >= number) | (stirred[b as usize] >= number);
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

    fn solve<L: Lanes>(&mut self, lanes: L, lists: &mut Lists, pairs: &[[u32; 2]], pass: (Pass, Place)) {
        pad::<L>(&mut self.contacts);
        let mut len = self.changed.len();
        self.changed.resize(len + self.contacts.len(), [0; 2]);
        lanes.enter(
            #[inline(always)]
            || {
                for (at, batch) in (0..).step_by(L::WIDTH).zip(self.contacts.chunks_exact(L::WIDTH)) {
                    if lists.fixed as usize > CACHED {
                        let later = (at + 2 * MAX_WIDTH..self.chosen.len()).take(L::WIDTH);
                        later.for_each(|nth| lists.prefetch(self.contacts[nth], pairs[self.chosen[nth] as usize]));
                    }
                    let (slots, changed) = relax::solve(lanes, batch, lists, pass);
                    len += changed.list(slots, &mut self.changed[len..]);
                }
            },
        );
        self.changed.truncate(len);
    }
}
