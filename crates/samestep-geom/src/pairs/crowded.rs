//! Pairs in a pile-up, where listing them all would take quadratic time.

use crate::{Aabb, Tree};
use alloc::vec::Vec;
use samestep_math::lanes::Row;

/// In a pile-up, a box that overlaps more than this many others is crowded.
pub const CROWD: usize = 64;

/// How many of the next crowded boxes a crowded box is tested against.
pub const NEIGHBOURS: usize = 8;

/// Returns how many boxes are crowded.
pub fn find(boxes: &[Row], pairs: &mut Vec<[u32; 2]>) -> u32 {
    let bounds = |index: u32| Aabb::from_raw(boxes[index as usize]);
    let all = 0..boxes.len() as u32;
    let tree: Tree<u32> = all.clone().map(|index| (bounds(index), index)).collect();
    let is_crowded = |index: u32| {
        let mut others = 0;
        tree.any_overlapping(bounds(index), |_, &other| {
            others += usize::from(other != index);
            others > CROWD
        })
    };
    let crowded: Vec<bool> = all.clone().map(is_crowded).collect();
    let (pile, free): (Vec<u32>, Vec<u32>) = all.partition(|&index| crowded[index as usize]);
    pairs.clear();
    for index in free {
        tree.overlapping(bounds(index), |_, &other| {
            if other > index || crowded[other as usize] {
                pairs.push([index.min(other), index.max(other)]);
            }
        });
    }
    for (place, &index) in pile.iter().enumerate() {
        let next = pile[place + 1..].iter().take(NEIGHBOURS);
        pairs.extend(next.filter(|&&other| bounds(index).overlaps(bounds(other))).map(|&other| [index, other]));
    }
    pile.len() as u32
}
