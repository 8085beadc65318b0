//! A list of arcade contacts, each with what is remembered of it.

use super::relax::{self, MAX_IMPULSE};
use crate::{
    geom::{
        Manifold,
        tolerance::{MARGIN, SLOP},
    },
    lanes::{Fx, ONE_LANE, Row, Vec2, take_part},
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

/// A contact as the geometry gives it.
pub struct Found {
    pub slots: [u32; 2],
    pub key: ContactKey,
    /// The Q30 normal, the raw gap and the first body's share of an impulse, whose last bit is whether it presses.
    pub row: Row,
    pub spare: bool,
}

/// The [row](Found::row) of a manifold, between bodies with these rows of speeds.
pub fn row_of(manifold: &Manifold, [a, b]: [Row; 2], share: i32) -> Row {
    if manifold.is_empty() {
        return [0, 0, APART, 0];
    }
    let speed = Vec2::<_, 26>::splat(ONE_LANE, [b[0] - a[0], b[1] - a[1]]);
    let parting = Vec2::<_, 30>::splat(ONE_LANE, manifold.normal).dot(speed).round();
    let presses = relax::presses(Fx::splat(ONE_LANE, manifold.gap()), parting).any();
    [manifold.normal[0], manifold.normal[1], manifold.gap(), share & !1 | i32::from(presses)]
}

/// In the order of their keys.
#[derive(Default)]
pub struct Constraints {
    /// As in [`relax::Lists`].
    pub rows: Vec<Row>,
    pub ends: Vec<Row>,
    pub fates: Vec<u8>,
    /// Unless all are pairs of discs: where each pair meets.
    pub points: Vec<[i32; 2]>,
    /// Of those with walls.
    pub keys: Vec<ContactKey>,
}

impl Constraints {
    pub fn len(&self) -> usize {
        self.fates.len()
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.ends.clear();
        self.fates.clear();
        self.points.clear();
        self.keys.clear();
    }

    /// Growing by steps would leave the allocator with holes as large as the lists.
    pub fn reserve(&mut self, count: usize) {
        self.rows.reserve(count);
        self.ends.reserve(count);
    }

    /// Adds contacts. Those of the last tick are taken off `earlier` as far as they have come.
    #[inline(always)]
    pub fn link(&mut self, earlier: &mut &[Contact], found: impl ExactSizeIterator<Item = Found>) {
        let (start, end, mut rest) = (self.len(), self.len() + found.len(), *earlier);
        self.rows.resize(end, [0; 4]);
        self.ends.resize(end, [0; 4]);
        self.fates.resize(end, 0);
        let lists = self.rows[start..].iter_mut().zip(self.ends[start..].iter_mut().zip(&mut self.fates[start..]));
        for (Found { slots: [a, b], key, row: [nx, ny, gap, share], spare }, (row, (ends, fates))) in found.zip(lists) {
            let (mut touched, mut impulse) = (false, 0);
            while let [old, later @ ..] = rest
                && old.key.as_number() < key.as_number()
            {
                rest = later;
            }
            // No branch, since about half of the pairs touched.
            if let Some(old) = rest.first() {
                let same = (old.key.bodies == key.bodies) & (old.key.colliders == key.colliders);
                touched = same & (old.touch == Touch::Solid);
                // A stored impulse is a substep's.
                let load = (old.impulses[0] + old.impulses[1]).min(MAX_IMPULSE / 4) * 4;
                impulse = load & -i32::from(touched & !spare);
                rest = &rest[usize::from(same)..];
            }
            *ends = [a as i32, b as i32, impulse, impulse];
            *fates = (fate::SPARE * u8::from(spare))
                | (fate::PRESSING * (share & 1) as u8)
                | (fate::TOUCHES * u8::from(gap < if touched { MARGIN } else { SLOP }))
                | (fate::LOADED * u8::from(impulse > 0))
                | (fate::NEW * u8::from(!touched));
            *row = [nx, ny, relax::slack(gap, impulse), share & !1];
        }
        *earlier = rest;
    }

    /// As [`take_part`], for contacts between units, which have no `keys`.
    pub fn take_part(&mut self, part: &mut Self, index: usize) {
        take_part(&mut self.rows, &mut part.rows, index);
        take_part(&mut self.ends, &mut part.ends, index);
        take_part(&mut self.fates, &mut part.fates, index);
        take_part(&mut self.points, &mut part.points, index);
    }
}
