//! A list of arcade contacts, sorted into colours within which no unit appears twice.

use super::constraints::{Constraints, SHARE};
use crate::{
    geom::sort::{count_keys, place_by_counts},
    lanes::{MAX_WIDTH, Workers},
    tick::solver::{Palette, SHARED_COLOURS},
};
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Default)]
pub struct Schedule {
    /// How many contacts each colour has.
    pub sizes: Vec<u32>,
    palette: Palette,
    /// Of each contact.
    colours: Vec<u32>,
    /// Each thread sorts a run of the contacts. A colour is its part of each, one after another.
    runs: Vec<Run>,
    used: usize,
}

#[derive(Default)]
struct Run {
    /// Where each colour ends in the lists.
    ends: Vec<u32>,
    contacts: Vec<i32>,
    slots: Vec<[u32; 2]>,
    fates: Vec<u8>,
}

/// Some contacts of one colour. Only `slots` ends with them; the other lists go on for a batch or more.
pub struct Entries<'a> {
    pub contacts: &'a [i32],
    pub slots: &'a [[u32; 2]],
    pub fates: &'a [u8],
}

impl Schedule {
    pub fn arrange(&mut self, workers: Workers, contacts: &Constraints, fixed: usize) {
        let (ends, colours) = (&contacts.ends[..contacts.len()], &mut self.colours);
        let mut brush = self.palette.brush(if ends.is_empty() { 0 } else { fixed + 1 }, fixed);
        colours.clear();
        colours.extend(ends.iter().map(move |&[a, b, ..]| brush.colour([a as u32, b as u32])));
        let count = (SHARED_COLOURS + self.palette.extra_colours()) as usize;
        let runs = workers.share_with(&mut self.runs, [ends.len(), SHARE], (), |part, (), run| {
            run.sort(&colours[part.range.clone()], count, part.range.start, contacts);
        });
        self.used = runs.len();
        // Greedy colours leave none out.
        let sizes = (0..count).map(|colour| self.runs[..self.used].iter().map(|run| run.of(colour).len() as u32).sum());
        self.sizes.clear();
        self.sizes.extend(sizes.take_while(|&size: &u32| size > 0));
    }

    /// Calls `visit` on some of a colour's contacts, at most `block` at a time.
    #[inline(always)]
    pub fn each(&self, colour: usize, mut places: Range<usize>, block: usize, mut visit: impl FnMut(Entries)) {
        for run in &self.runs[..self.used] {
            let own = run.of(colour);
            let end = own.end.min(own.start + places.end);
            for first in (own.start + places.start..end).step_by(block) {
                let slots = &run.slots[first..end.min(first + block)];
                visit(Entries { contacts: &run.contacts[first..], slots, fates: &run.fates[first..] });
            }
            places = places.start.saturating_sub(own.len())..places.end.saturating_sub(own.len());
        }
    }
}

impl Run {
    fn sort(&mut self, colours: &[u32], count: usize, first: usize, all: &Constraints) {
        let (len, key) = (colours.len(), |&colour: &u32| colour as usize);
        self.contacts.resize(len + MAX_WIDTH, 0);
        self.slots.resize(len, [0; 2]);
        self.fates.resize(len + MAX_WIDTH, 0);
        count_keys(colours, &mut self.ends, count, key);
        let (contacts, mut contact) = (&mut self.contacts[..], first as i32);
        place_by_counts(colours, &mut self.ends, key, move |place, _| {
            contacts[place] = contact;
            contact += 1;
        });
        let (ends, fates) = (&all.ends[..all.len()], &all.fates[..all.len()]);
        for (&contact, (slots, fate)) in self.contacts.iter().zip(self.slots.iter_mut().zip(&mut self.fates)) {
            let [a, b, ..] = ends[contact as usize];
            (*slots, *fate) = ([a as u32, b as u32], fates[contact as usize]);
        }
    }

    #[inline(always)]
    fn of(&self, colour: usize) -> Range<usize> {
        colour.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[colour] as usize
    }
}
