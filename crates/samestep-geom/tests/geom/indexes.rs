//! The tree and the pair finder, against testing every pair.

use crate::oracle::*;
use samestep_geom::pairs::{CROWD, NEIGHBOURS, PairFinder};
use samestep_math::lanes::{Engine, Kernel, Lanes, Plain, Row, SimdLevel, Workers};

/// Boxes on a grid that share edges, small ones with a few giants, a row, or any that the numbers allow.
fn any_box(rng: &mut Rng, style: u64) -> Aabb {
    let (corner, size) = match style % 4 {
        0 => ([rng.i32(-20..20) << 16, rng.i32(-20..20) << 16], [rng.i32(0..3) << 16, 1 << 16]),
        1 => (
            [rng.i32(0..1 << 20), rng.i32(-1 << 30..(-1 << 30) + (1 << 20))],
            [if rng.u32(0..50) == 0 { 1 << 26 } else { 40_000 }; 2],
        ),
        2 => ([rng.i32(..), 5], [rng.i32(0..1 << 25), 0]),
        _ => (
            [rng.i32(..), rng.i32(..)].map(|k| k.saturating_add(k / 8)),
            [(); 2].map(|()| rng.i32(0..) >> rng.u32(0..10)),
        ),
    };
    Aabb::point(corner).swept(size)
}

#[test]
fn a_tree_finds_what_a_list_does_and_leaves_its_clones_alone() {
    for seed in 0..8 {
        let (rng, mut tree, mut list, mut saved) = (&mut Rng::with_seed(seed), Tree::default(), Vec::new(), Vec::new());
        for round in 0..600_u32 {
            if rng.u32(0..600) > round {
                let count = if round % 100 == 50 { 300 } else { rng.u32(1..4) };
                let items: Vec<_> = (0..count).map(|i| (any_box(rng, seed), 1000 * round + i)).collect();
                list.extend_from_slice(&items);
                tree.extend(items);
            } else {
                for _ in 0..list.len().min(8) {
                    let (bounds, gone) = list.swap_remove(rng.usize(0..list.len()));
                    assert!(tree.remove(bounds, |&item| item == gone) && !tree.remove(bounds, |&item| item == gone));
                }
            }
            saved.extend((round % 20 == 0).then(|| (tree.clone(), list.clone())));
        }
        for (tree, list) in saved {
            assert_eq!(tree.len(), list.len());
            for area in (0..30).map(|_| any_box(rng, seed)) {
                let (mut got, mut want) = (Vec::new(), list.clone());
                tree.overlapping(area, |bounds, &item| got.push((bounds, item)));
                want.retain(|entry| entry.0.overlaps(area));
                [&mut got, &mut want].into_iter().for_each(|found| found.sort_by_key(|entry| entry.1));
                assert_eq!(got, want, "seed {seed}");
            }
        }
    }
}

struct Find<'a>(&'a mut PairFinder, &'a [Row], Option<&'a [u32]>, usize);

impl Kernel for Find<'_> {
    /// The pairs in order, and how many boxes were crowded.
    type Output = (Vec<[u32; 2]>, u32);

    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let (Self(finder, boxes, chosen, threads), mut pairs, mut crowded) = (self, vec![[7, 7]], 0);
        Workers::run(threads, |workers| match chosen {
            Some(chosen) => finder.find_with((lanes, workers), boxes, chosen, &mut pairs),
            None => crowded = finder.find(lanes, workers, boxes, &mut pairs),
        });
        (pairs, crowded)
    }
}

#[track_caller]
fn assert_finds(finder: &mut PairFinder, boxes: &[Row], chosen: Option<&[u32]>, want: (Vec<[u32; 2]>, u32)) {
    for engine in SimdLevel::available().filter_map(Engine::new) {
        assert!(engine.run(Find(finder, boxes, chosen, 1)) == want, "{} boxes on {}", boxes.len(), engine.level());
    }
    assert!(Find(finder, boxes, chosen, 3).run(Plain::<16>) == want, "{} boxes", boxes.len());
}

fn every_pair(boxes: &[Row]) -> Vec<[u32; 2]> {
    let all = (0..boxes.len() as u32).flat_map(|a| (a + 1..boxes.len() as u32).map(move |b| [a, b]));
    all.filter(|&[a, b]| Aabb::from_raw(boxes[a as usize]).overlaps(Aabb::from_raw(boxes[b as usize]))).collect()
}

#[test]
fn the_pair_finder_lists_each_overlap_once() {
    let finder = &mut PairFinder::default();
    for (seed, count) in (0..12).flat_map(|seed| [700, 0, 1, 17, 32, 33, 200].map(|count| (seed, count))) {
        let rng = &mut Rng::with_seed(seed);
        let boxes: Vec<_> = (0..count).map(|_| any_box(rng, seed).raw()).collect();
        let mut want = every_pair(&boxes);
        assert_finds(finder, &boxes, None, (want.clone(), 0));
        want.retain(|pair| pair.iter().any(|index| index % 5 == 0));
        assert_finds(finder, &boxes, Some(&(0..count).step_by(5).collect::<Vec<_>>()), (want, 0));
    }
}

#[test]
fn many_boxes_give_the_pairs_that_a_tree_does() {
    let rng = &mut Rng::with_seed(2);
    let mut scatter = |i: u32| {
        let size = if i.is_multiple_of(4000) { 40 << 16 } else { 2 << 16 };
        Aabb::point([rng.i32(-100 << 16..100 << 16), rng.i32(0..160 << 16)]).swept([rng.i32(0..size), rng.i32(0..size)])
    };
    let boxes: Vec<_> = (0..40_000).map(|i| (scatter(i), i)).collect();
    let (tree, mut want) = (boxes.iter().copied().collect::<Tree<u32>>(), Vec::new());
    for &(bounds, index) in &boxes {
        tree.overlapping(bounds, |_, &other| want.extend((index < other).then_some([index, other])));
    }
    want.sort_unstable();
    let rows: Vec<_> = boxes.iter().map(|entry| entry.0.raw()).collect();
    assert_finds(&mut PairFinder::default(), &rows, None, (want.clone(), 0));
    want.retain(|pair| pair.iter().any(|index| index % 1000 == 0));
    assert_finds(&mut PairFinder::default(), &rows, Some(&(0..40_000).step_by(1000).collect::<Vec<_>>()), (want, 0));
}

#[test]
fn a_pile_up_drops_only_pairs_of_two_crowded_boxes_that_are_far_apart_in_order() {
    let rng = &mut Rng::with_seed(1);
    let heaped =
        |i: u32| if i.is_multiple_of(3) { any_box(rng, 0) } else { Aabb::point([rng.i32(0..9), 0]).grown(100) };
    let boxes: Vec<_> = (0..1800).map(heaped).map(Aabb::raw).collect();
    let (mut want, mut overlaps) = (every_pair(&boxes), vec![0; boxes.len()]);
    want.iter().flatten().for_each(|&index| overlaps[index as usize] += 1);
    let crowded: Vec<_> = (0..1800).filter(|&index| overlaps[index as usize] > CROWD).collect();
    want.retain(
        |pair| !matches!(pair.map(|index| crowded.binary_search(&index)), [Ok(a), Ok(b)] if b - a > NEIGHBOURS),
    );
    assert_finds(&mut PairFinder::default(), &boxes, None, (want, crowded.len() as u32));
}
