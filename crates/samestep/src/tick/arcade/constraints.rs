//! A list of arcade contacts, each with what is remembered of it.

use super::{
    relax::{self, MAX_IMPULSE},
    units::BLOCK,
};
use crate::{
    BodyId,
    geom::tolerance::{MARGIN, SLOP},
    lanes::{Fx, Lanes, MAX_WIDTH, Mask, Row, Vec2, whole_batch},
    state::contact::{Contact, ContactKey, Touch},
};
use alloc::vec::Vec;

/// The bits that say what becomes of a contact.
pub mod fate {
    /// It touches, even if it takes no impulse.
    pub const TOUCHES: u8 = 1;
    /// It did not touch in the last tick.
    pub const NEW: u8 = 1 << 1;
    /// It is only solved, not kept.
    pub const SPARE: u8 = 1 << 2;
    /// It may need an impulse even if no other contact stirs its units.
    pub const PRESSING: u8 = 1 << 3;
    /// It starts from an impulse.
    pub const LOADED: u8 = 1 << 4;
}

/// The fewest pairs that are worth a thread.
pub const SHARE: usize = 1024;

/// The gap of a pair that makes no contact.
pub const APART: i32 = i32::MAX;

/// In place of a load: the contact is new, or it is [spare](fate::SPARE).
const NEW: i32 = -1;
const SPARE: i32 = -2;

/// The rows of contacts that open by `parting` in a tick, as the geometry gives them: the Q30 normal, the raw gap and
/// the first body's share of an impulse, whose last bit is whether it presses.
#[inline(always)]
pub fn rows_of<L: Lanes>(
    (normal, gap): (Vec2<L, 30>, Fx<L, 16>),
    parting: Fx<L, 16>,
    share: Fx<L, 30>,
    near: Mask<L>,
) -> [L::Int; 4] {
    let share = share & share.of(!1) | share.of(1).only(relax::presses(gap, parting));
    [normal.x.raw, normal.y.raw, near.select(gap, gap.of(APART)).raw, share.raw]
}

/// The key of a contact between the units in two slots.
#[inline(always)]
pub fn key_between(ids: &[u32], [a, b]: [u32; 2]) -> ContactKey {
    ContactKey::new([BodyId(ids[a as usize]), BodyId(ids[b as usize])], [0; 2])
}

/// Takes contacts off a sorted list as far as `key`, and returns the one that has it.
#[inline(always)]
fn advance_to<'a>(contacts: &mut &'a [Contact], key: ContactKey) -> Option<&'a Contact> {
    while let [contact, rest @ ..] = contacts {
        if contact.key == key {
            *contacts = rest;
            return Some(contact);
        } else if contact.key > key {
            break;
        }
        *contacts = rest;
    }
    None
}

/// In the order of their keys. A pair that makes no contact keeps its place, as a spare one between no units.
#[derive(Default)]
pub struct Constraints {
    /// How many of the pairs make one.
    pub count: u32,
    /// As in [`relax::Lists`], once they are [linked](link).
    pub rows: Vec<Row>,
    pub ends: Vec<Row>,
    /// Filled up to whole batches with spare ones, as are those above.
    pub fates: Vec<u8>,
    /// Unless all are pairs of discs: where each pair meets.
    pub points: Vec<[i32; 2]>,
    /// Of those with walls.
    pub keys: Vec<ContactKey>,
    len: usize,
}

/// The rows, ends and fates from some contact on.
pub type Places<'a> = (&'a mut [Row], &'a mut [Row], &'a mut [u8]);

impl Constraints {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Makes room for `len` pairs, and reserves it for `expected`: growing by steps would leave the allocator with
    /// holes as large as the lists.
    pub fn resize(&mut self, len: usize, expected: usize) {
        let whole = len.next_multiple_of(MAX_WIDTH);
        for list in [&mut self.rows, &mut self.ends] {
            list.reserve(expected.saturating_sub(list.len()));
            list.resize(whole, [0; 4]);
        }
        self.fates.resize(whole, 0);
        self.fates[len..].fill(fate::SPARE);
        self.len = len;
    }
}

/// Completes a [`BLOCK`] of contacts from their [rows](rows_of), and returns how many are not [`APART`]. A spare one
/// has no `key`. Those of the last tick are taken off `earlier` as far as they have come.
#[inline(never)]
pub fn link<L: Lanes>(
    lanes: L,
    (rows, ends, fates): Places,
    (pairs, fixed): (&[[u32; 2]], usize),
    earlier: &mut &[Contact],
    key: impl Fn(usize, [u32; 2]) -> Option<ContactKey>,
) -> u32 {
    let (mut loads, mut rest) = ([SPARE; BLOCK], *earlier);
    for (place, (load, &pair)) in loads.iter_mut().zip(pairs).enumerate() {
        if let Some(key) = key(place, pair) {
            let old = advance_to(&mut rest, key).filter(|old| old.touch == Touch::Solid);
            *load = old.map_or(NEW, |old| old.impulses[0] + old.impulses[1]);
        }
    }
    *earlier = rest;
    let given = pairs.chunks(L::WIDTH).zip(loads.chunks_exact(L::WIDTH));
    let places =
        rows.chunks_exact_mut(L::WIDTH).zip(ends.chunks_exact_mut(L::WIDTH).zip(fates.chunks_exact_mut(L::WIDTH)));
    lanes.enter(
        #[inline(always)]
        move || {
            let mut count = 0;
            for ((pairs, loads), (rows, (ends, fates))) in given.zip(places) {
                let ([nx, ny, gap, share], load) = (lanes.read_rows(rows), Fx::<L, 0>::load(lanes, loads));
                let (gap, share) = (Fx::<L, 16>::new(lanes, gap), Fx::<L, 0>::new(lanes, share));
                let [a, b] = Fx::load_pairs(lanes, whole_batch::<L, _>(pairs, [fixed as u32; 2], &mut None));
                let (near, new) = (gap.below(APART) & b.below(fixed as i32), load.below(0));
                // A stored impulse is a substep's.
                let impulse = load.positive().min(load.of(MAX_IMPULSE / 4)).doubled(2).only(near).reread();
                let fate = load.of(fate::SPARE.into()).only(load.below(NEW))
                    | load.of(fate::NEW.into()).only(new)
                    | load.of(fate::PRESSING.into()).only(share.has(1))
                    | load.of(fate::TOUCHES.into()).only(gap.lt(new.select(gap.of(SLOP), gap.of(MARGIN))))
                    | load.of(fate::LOADED.into()).only(impulse.above(0));
                near.select(fate, fate.of(fate::SPARE.into())).store_bytes(fates);
                let (a, b) = (near.select(a, a.of(fixed as i32)), near.select(b, b.of(fixed as i32)));
                lanes.write_rows([a.raw, b.raw, impulse.raw, impulse.raw], ends);
                lanes.write_rows([nx, ny, relax::slack(gap, impulse).raw, (share & share.of(!1)).raw], rows);
                count += near.bits().count_ones();
            }
            count
        },
    )
}
