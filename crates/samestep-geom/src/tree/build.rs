//! A whole tree at once. Items are sorted along a Z curve, on which every square of a quadtree is one run.

use super::{Child, FANOUT, Node, centre, spread};
use crate::Aabb;
use alloc::vec::Vec;
use arrayvec::ArrayVec;

/// An entry's place on the curve in the high half, and in the list in the low half.
type Key = u64;

/// Puts a zero above each of the low 16 bits of both halves.
#[inline]
fn space_out(mut bits: u64) -> u64 {
    bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
    bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
    bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & 0x5555_5555_5555_5555
}

fn sorted_keys<T>(entries: &[(Aabb, T)]) -> Vec<Key> {
    let spread = spread(entries);
    let ([left, bottom, ..], [width, height]) = (spread.raw(), spread.size());
    let excess = (i64::BITS - (width | height).leading_zeros()).saturating_sub(16);
    let key = |(place, entry): (u64, &(Aabb, T))| {
        let [x, y] = centre(entry.0);
        let cell = space_out(u64::from(x.abs_diff(left) >> excess) << 32 | u64::from(y.abs_diff(bottom) >> excess));
        (cell >> 32 << 1 | cell) << 32 | place
    };
    let mut keys: Vec<_> = (0..).zip(entries).map(key).collect();
    keys.sort_unstable();
    keys
}

/// Cuts a run of two keys or more along the coarsest line of the quadtree, or in the middle if none parts them.
fn halve(run: &[Key]) -> (&[Key], &[Key]) {
    let coarsest = (run[0] ^ run[run.len() - 1]).ilog2();
    run.split_at(if coarsest < 32 { run.len() / 2 } else { run.partition_point(|key| key >> coarsest & 1 == 0) })
}

fn node<T: Clone>(run: &[Key], entries: &mut [(Aabb, Option<T>)]) -> Node<T> {
    let mut parts = ArrayVec::<_, FANOUT>::new();
    if run.len() <= FANOUT {
        parts.extend(run.chunks(1));
    } else {
        parts.push(run);
        while !parts.is_full()
            && let Some(longest) = parts.iter_mut().max_by_key(|part| part.len()).filter(|part| part.len() > FANOUT)
        {
            let second;
            (*longest, second) = halve(longest);
            parts.push(second);
        }
    }
    Node::new(parts.into_iter().filter_map(|part| match *part {
        [key] => {
            let (bounds, item) = &mut entries[key as u32 as usize];
            Some((*bounds, Child::Item(item.take()?)))
        }
        _ => Some(node(part, entries).into_child()),
    }))
}

/// There must be at least one entry.
pub(super) fn root<T: Clone>(mut entries: Vec<(Aabb, Option<T>)>) -> Node<T> {
    node(&sorted_keys(&entries), &mut entries)
}
