//! The building blocks of the layout: postcard values, tables of definitions, and lists of changes.

use super::{Loaded, SnapshotError::Malformed, records::Record};
use alloc::{collections::BTreeMap, vec::Vec};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

/// Appends a value's postcard form.
pub fn put(bytes: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_extend(value, bytes).expect("the engine's types all have a postcard form");
}

/// The same for an unsigned integer, at a fraction of the cost.
#[inline]
fn put_varint(bytes: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

/// Definitions, each stored once and numbered from 1 in order of first use.
#[derive(Default)]
pub struct Table {
    /// By their hash first, which is quicker to compare.
    numbers: BTreeMap<(u64, Vec<u8>), u32>,
    bytes: Vec<u8>,
    scratch: (u64, Vec<u8>),
}

impl Table {
    /// The number of the definition that `write` appends.
    pub fn number(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> i64 {
        let (hash, definition) = &mut self.scratch;
        definition.clear();
        write(definition);
        *hash = XxHash3_64::oneshot(definition);
        let next = self.numbers.len() as u32 + 1;
        let number = *self.numbers.entry(self.scratch.clone()).or_insert(next);
        if number == next {
            self.bytes.extend(&self.scratch.1);
        }
        number.into()
    }

    pub fn write_to(&self, bytes: &mut Vec<u8>) {
        put(bytes, &(self.numbers.len() as u32));
        bytes.extend(&self.bytes);
    }
}

/// A [`Table`] of plain values. Neighbours are often alike, so it remembers the last.
pub struct Values<T> {
    pub table: Table,
    last: Option<(T, i64)>,
}

impl<T> Default for Values<T> {
    fn default() -> Self {
        Self { table: Table::default(), last: None }
    }
}

impl<T: PartialEq + Serialize> Values<T> {
    #[inline]
    pub fn number(&mut self, value: T) -> i64 {
        match &self.last {
            Some((last, number)) if *last == value => *number,
            _ => {
                let number = self.table.number(|bytes| put(bytes, &value));
                self.last.insert((value, number)).1
            }
        }
    }
}

/// Appends a bit for each word that differs from its guess, plus `bias`, and then those differences in zigzag form.
#[inline]
fn put_row<const N: usize>(bytes: &mut Vec<u8>, row: &[i64; N], guess: &[i64; N], bias: u64) {
    let mut changed = (0..N).fold(0, |mask, word| mask | u64::from(row[word] != guess[word]) << word);
    put_varint(bytes, changed + bias);
    while changed != 0 {
        let word = changed.trailing_zeros() as usize;
        let step = row[word].wrapping_sub(guess[word]);
        put_varint(bytes, (step << 1 ^ step >> 63) as u64);
        changed &= changed - 1;
    }
}

/// Appends what turns `old` into `new`, both in key order. `link` fills in the words that number a record's
/// definitions, and leaves them 0 where they are those of the old record.
pub fn put_changes<T: Record<K, N>, const K: usize, const N: usize>(
    bytes: &mut Vec<u8>,
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
    mut link: impl FnMut(&T, Option<&T>, &mut [i64; N]),
) {
    let (start, mut old) = (bytes.len(), old.peekable());
    let (mut last_key, mut last_row, mut count) = ([0; K], [0; N], 0);
    let mut put_change = |key: [i64; K], change: Option<([i64; N], Option<[i64; N]>)>| {
        put_row(bytes, &key, &last_key, 0);
        match change {
            Some((row, guess)) => {
                put_row(bytes, &row, guess.as_ref().unwrap_or(&last_row), 1);
                last_row = row;
            }
            None => bytes.push(0),
        }
        (last_key, count) = (key, count + 1);
    };
    for record in new {
        let (key, mut row) = (record.key(), record.words());
        while let Some(gone) = old.next_if(|old| old.key() < key) {
            put_change(gone.key(), None);
        }
        let before = old.next_if(|old| old.key() == key);
        link(&record, before.as_ref(), &mut row);
        let guess = before.as_ref().map(T::words);
        if guess != Some(row) {
            put_change(key, Some((row, guess)));
        }
    }
    old.for_each(|gone| put_change(gone.key(), None));
    // The count goes first.
    let end = bytes.len();
    put_varint(bytes, count);
    let digits = bytes.len() - end;
    bytes[start..].rotate_right(digits);
}

/// The bytes that are yet to be read.
pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    pub fn take<T: Deserialize<'a>>(&mut self) -> Loaded<T> {
        let value;
        (value, self.0) = postcard::take_from_bytes(self.0).map_err(|error| match error {
            postcard::DeserializerError::Decode(postcard::DecodeError::Pop(_)) => Malformed("it ends early"),
            _ => Malformed("a value is out of range"),
        })?;
        Ok(value)
    }

    /// Reads a [`Table`] of at most `limit` definitions.
    pub fn table<T>(
        &mut self,
        what: &'static str,
        limit: u32,
        mut read: impl FnMut(&mut Self) -> Loaded<T>,
    ) -> Loaded<Definitions<T>> {
        let count: u32 = self.take()?;
        super::error::within(what, count as usize, limit)?;
        (0..count).map(|_| read(self)).collect::<Loaded<_>>().map(Definitions)
    }

    fn row<const N: usize>(&mut self, changed: u32, mut row: [i64; N]) -> Loaded<[i64; N]> {
        if changed >> N != 0 {
            return Err(Malformed("a record has too many words"));
        }
        for word in (0..N).filter(|word| changed >> word & 1 == 1) {
            row[word] = row[word].wrapping_add(self.take()?);
        }
        Ok(row)
    }

    /// Reads what [`put_changes`] wrote. `apply` gets each key, the old record, and the new words unless it is removed.
    pub fn changes<T: Record<K, N>, const K: usize, const N: usize>(
        &mut self,
        old: impl Fn(T::Key) -> Option<T>,
        mut apply: impl FnMut(T::Key, Option<T>, Option<[i64; N]>) -> Loaded<()>,
    ) -> Loaded<()> {
        let (mut last_key, mut last_row) = (None, [0; N]);
        for _ in 0..self.take::<u32>()? {
            let changed = self.take()?;
            let words = self.row(changed, last_key.unwrap_or([0; K]))?;
            let key = T::parse_key(words).filter(|_| last_key < Some(words));
            let key = key.ok_or(Malformed("a key is out of range or out of order"))?;
            let before = old(key);
            let row = match self.take::<u32>()?.checked_sub(1) {
                Some(changed) => Some(self.row(changed, before.as_ref().map_or(last_row, T::words))?),
                None if before.is_some() => None,
                None => return Err(Malformed("it removes something that is not there")),
            };
            (last_key, last_row) = (Some(words), row.unwrap_or(last_row));
            apply(key, before, row)?;
        }
        Ok(())
    }
}

/// A [`Table`] that has been read.
pub struct Definitions<T>(Vec<T>);

impl<T: Clone> Definitions<T> {
    /// The definition with that number; for 0, the old record's.
    pub fn get(&self, number: i64, old: impl FnOnce() -> Option<T>) -> Loaded<T> {
        let found = match usize::try_from(number) {
            Ok(0) => old(),
            Ok(number) => self.0.get(number - 1).cloned(),
            Err(_) => None,
        };
        found.ok_or(Malformed("it uses a definition that is not there"))
    }
}
