//! A list for kernels that write a whole batch to keep a few of its lanes.

use super::Lanes;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

/// Unlike a `Vec`, it need not clear the places past its end each time before they are written.
#[derive(Default)]
pub struct Listing<T> {
    places: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Listing<T> {
    /// At least `count` places, from the first item on. Those past the items may hold anything.
    #[inline(always)]
    pub fn room(&mut self, count: usize) -> &mut [T] {
        if self.places.len() < count {
            self.grow(count);
        }
        &mut self.places
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.places.resize(count.next_multiple_of(64), T::default());
    }

    /// Makes so many of the [places](Self::room) its items.
    #[inline(always)]
    pub fn set_len(&mut self, len: usize) {
        self.len = len;
    }

    /// The items, with the last repeated to fill whole batches.
    #[inline(always)]
    pub fn padded<L: Lanes>(&mut self) -> &[T] {
        let (len, Some(&last)) = (self.len, self.last()) else { return &[] };
        let places = self.room(len + L::WIDTH);
        places[len..len + L::WIDTH].fill(last);
        &places[..len.next_multiple_of(L::WIDTH)]
    }
}

impl<T> Deref for Listing<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.places[..self.len]
    }
}

impl<T> DerefMut for Listing<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.places[..self.len]
    }
}
