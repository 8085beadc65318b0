//! Passes over the arcade contacts, colour by colour. Most of a loose crowd's contacts need nothing, so a pass takes
//! only those with a unit that was stirred in it or in the one before.

use super::{
    constraints::{Constraints, fate},
    relax::{self, Lists, Pass},
    schedule::{Entries, Schedule},
    units::{CACHED, Units},
};
use crate::{
    geom::sort::list_where,
    lanes::{Fx, Lanes, Listing, SharedRows, Workers},
    tick::solver::Place,
};
use alloc::vec::Vec;

/// The fewest contacts of one colour that are worth a thread.
const SHARE: usize = 512;

/// So many contacts are looked through at a time that the chosen ones stay in the cache.
const BLOCK: usize = 2048;

#[derive(Default)]
pub struct Passes {
    threads: Vec<Thread>,
    /// How many of them this tick may use.
    used: usize,
    /// If that is several: the slots of the contacts that this pass has changed.
    news: Vec<[u32; 2]>,
}

#[derive(Default)]
struct Thread {
    /// For each unit: 0 until a contact changes its speeds, then the [`stamp`] of that pass. Threads that shared one
    /// list would fight over every cache line of it.
    stirred: Vec<u8>,
    /// How much of the news that has taken in.
    heard: usize,
    /// For a block of contacts: the stamps of their units.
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
    /// Leaves no unit stirred. No colour may have more contacts than `most`.
    pub fn start(&mut self, workers: Workers, units: &Units, most: usize) {
        self.used = workers.parts(most, SHARE);
        self.on_each_thread(workers, |thread, _| {
            thread.stirred.clear();
            thread.stirred.resize(units.speeds.len().next_power_of_two(), 0);
        });
    }

    /// Ends the news.
    fn on_each_thread(&mut self, workers: Workers, act: impl Fn(&mut Thread, &[[u32; 2]]) + Sync) {
        let _ = workers.share_with(&mut self.threads, [self.used * SHARE, SHARE], (), |_, (), thread| {
            let heard = core::mem::take(&mut thread.heard);
            act(thread, &self.news[heard..]);
        });
        self.news.clear();
    }

    /// Makes the first pass look at a unit's contacts.
    pub fn stir(&mut self, slot: usize) {
        self.threads[..self.used].iter_mut().for_each(|thread| thread.stirred[slot] = stamp(0));
    }

    /// For each unit, and on for a batch: 0 unless its speeds have changed.
    pub fn stirred(&self) -> &[u8] {
        &self.threads[0].stirred
    }

    /// Returns whether it changed anything.
    pub fn run<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        (contacts, schedule): (&mut Constraints, &Schedule),
        units: &mut Units,
        turn: Turn,
    ) -> bool {
        let (fixed, rows, mut changed) = (units.fixed() as i32, units.speeds.len(), false);
        let (ends, speeds) = (SharedRows::new(&mut contacts.ends), SharedRows::new(&mut units.speeds));
        for (colour, &size) in schedule.sizes.iter().enumerate() {
            let threads = workers.share_with(&mut self.threads, [size as usize, SHARE], (), |part, (), thread| {
                mark(&mut thread.stirred, &self.news[thread.heard..], turn);
                thread.heard = self.news.len();
                thread.changed.set_len(0);
                schedule.each(colour, part.range, BLOCK, |entries| {
                    thread.choose(lanes, entries, turn);
                    #[expect(unsafe_code, reason = "threads write to disjoint rows of one list")]
                    // SAFETY: a unit is in one contact of a colour, no other body is written, and each part has its own sink.
                    let (ends, speeds) = unsafe { (ends.alias(), speeds.alias()) };
                    let lists = Lists { rows: &contacts.rows, ends, speeds, fixed };
                    thread.solve(lanes, lists, (turn.0, Place::new(0, part.index, rows)));
                });
            });
            for (_, thread) in threads {
                changed |= !thread.changed.is_empty();
                match self.used {
                    1 => mark(&mut thread.stirred, &thread.changed, turn),
                    _ => self.news.extend_from_slice(&thread.changed),
                }
            }
        }
        if !self.news.is_empty() {
            self.on_each_thread(workers, |thread, news| mark(&mut thread.stirred, news, turn));
        }
        changed
    }
}

#[inline(always)]
fn mark(stirred: &mut [u8], changed: &[[u32; 2]], (_, number): Turn) {
    changed.as_flattened().iter().for_each(|&slot| stirred[slot as usize] = stamp(number));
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
    fn choose<L: Lanes>(&mut self, lanes: L, Entries { contacts, slots, fates }: Entries, (pass, number): Turn) {
        let (marks, wanted) = if pass == Pass::WarmStart {
            (fates, fate::LOADED)
        } else {
            self.stamps.resize(BLOCK, 0);
            read_stamps(slots, &self.stirred, &mut self.stamps);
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
