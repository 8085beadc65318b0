//! Arranging constraints into batches in which no dynamic body appears twice, and running kernels on them.
//!
//! Colours are given greedily, in id order. Constraints of one colour share no dynamic body, so the order among them,
//! and with it the lane width and the number of threads, changes no result. Nor does the colour of a
//! constraint whose bodies have no other, so that alone may depend on the width.

use super::{
    Groups,
    palette::{Palette, SHARED_COLOURS},
};
use crate::lanes::{Batch, Batches, Fx, Lanes, MAX_WIDTH, Mask, Row, SharedRows, Workers};
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use core::{hint::cold_path, ops::Range};

/// A constraint between two bodies.
#[derive(Clone, Copy, Default)]
pub struct Link {
    /// What the caller knows it by.
    pub item: u32,
    /// One more than the slot of each dynamic body; 0 for any other.
    pub nodes: [u32; 2],
    /// Below [`CLASSES`]. Those of a class take the same path through their kernel, so they should share batches.
    class: u8,
}

impl Link {
    #[inline]
    pub fn new(item: u32, slots: [u32; 2], dynamic: [bool; 2], class: u8) -> Self {
        Self { item, nodes: [(slots[0] + 1) * u32::from(dynamic[0]), (slots[1] + 1) * u32::from(dynamic[1])], class }
    }
}

/// A list of them, which can be read more than once.
pub trait Links: ExactSizeIterator<Item = Link> + Clone {}

impl<I: ExactSizeIterator<Item = Link> + Clone> Links for I {}

const CLASSES: u32 = 3;

/// With no more batches than this, it is worth some work to save one. They are too few for threads.
const FEW_BATCHES: usize = 8;

/// The fewest constraints of one colour that are worth a thread.
pub const SHARE: usize = 64;

/// A table with more values than this, 768 KB, does not stay in a core's own cache.
const CACHED_VALUES: usize = 192 << 10;

/// Each thread has a cache line of rows after the bodies', which takes the writes that must go nowhere.
const SINK: usize = 4;

/// How many rows those need.
pub fn sinks(workers: Workers) -> usize {
    SINK * (workers.count() + 1)
}

/// Where a batch is in a pass.
#[derive(Clone, Copy)]
pub struct Place {
    /// Of its first lane in [`Colouring::order`].
    pub lane: usize,
    sink: i32,
}

impl Place {
    /// The start of one thread's lanes, in a pass over `rows` rows that end with the [`sinks`].
    #[inline]
    pub fn new(lane: usize, thread: usize, rows: usize) -> Self {
        Self { lane, sink: (rows - 1 - SINK * thread) as i32 }
    }

    /// The rows to write for these slots. No other batch reads the sink, so none has to wait for this one.
    #[inline(always)]
    pub fn targets<L: Lanes, const Q: u32>(self, slots: Fx<L, Q>, unwritten: Mask<L>) -> Fx<L, Q> {
        unwritten.select(slots.of(self.sink << Q), slots)
    }
}

#[derive(Default)]
pub struct Colouring {
    /// The item in each lane of each batch.
    pub order: Vec<i32>,
    /// Where each link is in `order`.
    pub places: Vec<u32>,
    /// Where each colour of each group starts in `order`, and the end.
    starts: Vec<u32>,
    colours_a_group: usize,
    palette: Palette,
    /// For each link: how many of its colour and class come before it in its group.
    ranks: Vec<u32>,
    /// For each colour of each group: the constraints of each class, in each thread's share of the links.
    counts: Vec<u32>,
    /// How many counts a shared colour has. The others are short, and have one for each class.
    stride: u32,
}

/// The colours of one group.
#[derive(Clone, Copy)]
pub struct Colours<'a>(&'a [u32]);

impl Colouring {
    /// `spare` is the item for lanes left over. Returns `false`, and arranges nothing, if several groups would need
    /// more colours than there are links.
    #[inline]
    pub fn arrange<L: Lanes>(
        &mut self,
        links: impl Links,
        slots: usize,
        (groups, workers): (&Groups, Workers),
        spare: i32,
    ) -> bool {
        let threads = workers.parts(links.len(), 8 * SHARE) as u32;
        self.counts.clear();
        self.stride = CLASSES;
        if groups.len() > 1 {
            if !self.colour_groups(links.clone(), slots, groups) {
                return false;
            }
        } else if threads > 1 {
            // Sorted by class alone, a colour would give one thread all the idle constraints. Shares are Q32.
            let (mut share, step) = (0, (u64::from(threads) << 32) / links.len() as u64);
            self.stride *= threads;
            self.colour(links.clone(), slots, |_| {
                share += step;
                CLASSES * ((share - step) >> 32) as u32
            });
        } else {
            self.colour(links.clone(), slots, |_| 0);
            if links.len() <= FEW_BATCHES * L::WIDTH && self.palette.extra_colours() == 0 {
                self.fill_gaps(links.clone(), L::WIDTH as u32);
            }
        }
        self.lay_out(links, L::WIDTH as u32, spare);
        self.colours_a_group = (self.starts.len() - 1) / groups.len();
        true
    }

    /// Every group has as many colours as the one that needs most, which a first try tells.
    fn colour_groups(&mut self, links: impl Links, slots: usize, groups: &Groups) -> bool {
        let mut colours = SHARED_COLOURS;
        loop {
            self.counts.clear();
            self.counts.resize(groups.len() * (colours * CLASSES) as usize, 0);
            self.colour(links.clone(), slots, |link| groups.of(link) as u32 * colours * CLASSES);
            let needed = SHARED_COLOURS + self.palette.extra_colours();
            if needed <= colours || groups.len().saturating_mul(needed as usize) > links.len() {
                return needed <= colours;
            }
            colours = needed;
        }
    }

    /// Leaves each link's place in `counts` in `places`. `offset` moves it on to its group's, or its thread's.
    #[inline(never)]
    fn colour(&mut self, links: impl Links, slots: usize, mut offset: impl FnMut(&Link) -> u32) {
        let mut brush = self.palette.brush(if links.len() == 0 { 1 } else { slots + 1 }, 0);
        self.places.resize(links.len(), 0);
        self.ranks.resize(links.len(), 0);
        let (stride, mut counts) = (self.stride, &mut self.counts[..]);
        for (link, (place, rank)) in links.zip(self.places.iter_mut().zip(&mut self.ranks)) {
            let (colour, offset) = (brush.colour(link.nodes), offset(&link));
            let (start, len, own) = if colour < SHARED_COLOURS {
                (stride * colour, stride, offset)
            } else {
                cold_path();
                let extra = colour - SHARED_COLOURS;
                (stride * SHARED_COLOURS + CLASSES * extra, CLASSES, if stride == CLASSES { offset } else { 0 })
            };
            let at = start + own + u32::from(link.class);
            if counts.len() <= at as usize {
                cold_path();
                self.counts.resize((start + len) as usize, 0);
                counts = &mut self.counts[..];
            }
            let count = &mut counts[at as usize];
            (*place, *rank) = (at, core::mem::replace(count, *count + 1));
        }
    }

    /// Spares the first colour's last batch, if the other colours have lanes left over for it. A constraint whose
    /// bodies have no other gives the same result in any colour.
    #[inline]
    fn fill_gaps(&mut self, links: impl Links, width: u32) {
        let mut sizes =
            self.counts.as_chunks::<{ CLASSES as usize }>().0.iter().map(|classes| classes.iter().sum::<u32>());
        let excess = sizes.next().unwrap_or(0) % width;
        let gaps = (1..)
            .zip(sizes)
            .flat_map(|(colour, size)| core::iter::repeat_n(colour, (size.wrapping_neg() % width) as usize));
        let gaps: ArrayVec<u32, MAX_WIDTH> = gaps.take(excess as usize).collect();
        if excess == 0 || gaps.len() < excess as usize {
            return;
        }
        let alone = links.zip(&mut self.places).filter(|(link, _)| self.palette.is_alone(link.nodes));
        gaps.iter().zip(alone).for_each(|(colour, (_, place))| *place += CLASSES * colour);
        self.counts.fill(0);
        for (&place, rank) in self.places.iter().zip(&mut self.ranks) {
            let count = &mut self.counts[place as usize];
            *rank = core::mem::replace(count, *count + 1);
        }
    }

    fn lay_out(&mut self, links: impl Links, width: u32, spare: i32) {
        self.starts.clear();
        let mut end = 0;
        let shared = self.counts.len().min((self.stride * SHARED_COLOURS) as usize);
        let (shared, others) = self.counts.split_at_mut(shared);
        for classes in shared.chunks_mut(self.stride as usize).chain(others.chunks_mut(CLASSES as usize)) {
            self.starts.push(end);
            for count in classes {
                end += core::mem::replace(count, end);
            }
            end = (end + width - 1) & !(width - 1);
        }
        self.starts.push(end);
        self.order.clear();
        self.order.resize(end as usize, spare);
        let (order, firsts) = (&mut self.order[..], &self.counts[..]);
        for (link, (place, rank)) in links.zip(self.places.iter_mut().zip(&self.ranks)) {
            *place = firsts[*place as usize] + rank;
            order[*place as usize] = link.item as i32;
        }
    }

    #[inline]
    pub fn colours(&self, group: usize) -> Colours<'_> {
        Colours(&self.starts[group * self.colours_a_group..][..=self.colours_a_group])
    }
}

impl Colours<'_> {
    /// Their places in [`Colouring::order`].
    #[inline]
    pub fn lanes(self) -> Range<usize> {
        self.0[0] as usize..self.0[self.0.len() - 1] as usize
    }

    /// The places of each.
    #[inline]
    pub fn each(self) -> impl Iterator<Item = Range<usize>> {
        self.0.array_windows().map(|&[start, end]| start as usize..end as usize)
    }

    /// Runs `kernel` on every batch, and returns whether it was true of any. It may write only the rows of its batch's
    /// [targets](Place::targets), and read only those of its bodies. `rows` ends with the [`sinks`].
    #[inline]
    pub fn pass<L: Lanes, const COLUMNS: usize>(
        self,
        (lanes, workers): (L, Workers),
        batches: Batches<L, COLUMNS>,
        rows: &mut [Row],
        kernel: impl Fn(&mut Batch<L>, &mut SharedRows, Place) -> bool + Sync,
    ) -> bool {
        let (all, row_count) = (self.lanes(), rows.len());
        if all.is_empty() {
            return false;
        }
        let outgrows_cache = all.len() * COLUMNS > CACHED_VALUES;
        let run = |part: usize, first: usize, batches: Batches<L, COLUMNS>, mut rows: SharedRows| {
            lanes.enter(
                #[inline(always)]
                || {
                    let (mut place, mut any) = (Place::new(first, part, row_count), false);
                    for mut batch in batches {
                        if outgrows_cache {
                            batch.prefetch_next();
                        }
                        any |= kernel(&mut batch, &mut rows, place);
                        place.lane += L::WIDTH;
                    }
                    any
                },
            )
        };
        let run: &(dyn Fn(_, _, Batches<L, COLUMNS>, SharedRows) -> _ + Sync) = &run;
        let rows = SharedRows::new(rows);
        if workers.parts(all.len(), 2 * SHARE) == 1 {
            return run(0, all.start, batches, rows);
        }
        0 < workers.share_in_turn(self.each(), SHARE, batches, |part, batches| {
            #[expect(unsafe_code, reason = "threads write to disjoint rows of one list")]
            // SAFETY: a dynamic body is in one batch of a colour, no other is written, and each part has its own sink.
            let rows = unsafe { rows.alias() };
            run(part.index, part.range.start, batches, rows).into()
        })
    }
}
