//! Levels made of square cells.

use crate::{
    BodyKey, Collider, Error, GeometryPoint, Length, RawVec2, Result, Shape, ShapeError, UnitVec2, World,
    error::require,
};
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// What fills a cell of a [`TileMap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tile {
    /// Nothing: `.` or a space.
    #[default]
    Empty,
    /// All of it: `#`.
    Solid,
    /// The half under a slope that rises to the right: `/`.
    Rising,
    /// The half under a slope that falls to the right: `\`.
    Falling,
    /// A line along its top, solid only from above: `-`.
    OneWay,
}

impl TryFrom<char> for Tile {
    type Error = Error;

    fn try_from(drawn: char) -> Result<Self> {
        match drawn {
            '.' | ' ' => Ok(Self::Empty),
            '#' => Ok(Self::Solid),
            '/' => Ok(Self::Rising),
            '\\' => Ok(Self::Falling),
            '-' => Ok(Self::OneWay),
            _ => Err(Error::Invalid { what: "a tile", allowed: "one of # / \\ - . or a space" }),
        }
    }
}

/// A grid of cells on a body, each of which is one collider or none.
///
/// The tiles live in the world, so they roll back with it; this holds only the layout. A cell is `[column, row]`,
/// counted from the bottom left corner, which is the body's origin.
///
/// ```
/// use samestep::{BodyDef, Tile, TileMap, World, q};
///
/// let mut world = World::new();
/// let level = world.spawn(BodyDef::fixed())?;
/// let map = TileMap::new(6, 2, [q!(1), q!(1)])?;
/// map.draw(&mut world, level, [0, 0], &["--../#", "######"])?;
/// map.set(&mut world, level, [2, 0], Tile::Empty)?;
/// assert!(world.query().ray(q!(2.5, 9), q!(0, -20)).is_none());
/// # Ok::<(), samestep::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TileMap {
    columns: u32,
    rows: u32,
    size: [Length; 2],
    /// The material, filter and so on of every tile that is set from now on. Its shape is not used.
    pub surface: Collider,
}

impl TileMap {
    /// A grid of cells of a width and height. Its far corner must lie less than 16,384 m from its origin.
    pub fn new(columns: u32, rows: u32, size: [Length; 2]) -> Result<Self> {
        require(columns.checked_mul(rows).is_some(), "a tile map's number of cells", "at most 4294967295")?;
        let map = Self { columns, rows, size, surface: Shape::rectangle(size[0], size[1])?.into() };
        Shape::segment(RawVec2::ZERO, map.corner([columns.max(1), rows.max(1)])?)?;
        Ok(map)
    }

    /// The index of a cell's collider, if the cell is on the map.
    pub fn index(&self, [column, row]: [u32; 2]) -> Option<u32> {
        (column < self.columns && row < self.rows).then(|| row.checked_mul(self.columns)?.checked_add(column))?
    }

    /// The cell whose collider has this index, such as that of a [`CastHit`](crate::CastHit).
    pub fn cell(&self, index: u32) -> Option<[u32; 2]> {
        let row = index.checked_div(self.columns).filter(|&row| row < self.rows)?;
        Some([index % self.columns, row])
    }

    /// The cell of `body` that holds a world point. Each holds its left and bottom edges.
    pub fn cell_at(&self, world: &World, body: impl BodyKey, point: GeometryPoint) -> Option<[u32; 2]> {
        let local = world.body(body)?.local_point(point).raw();
        let count = |axis: usize| u32::try_from(local[axis]).ok()?.checked_div(self.size[axis].raw());
        Some([count(0)?, count(1)?]).filter(|&cell| self.index(cell).is_some())
    }

    fn corner(&self, cell: [u32; 2]) -> Result<RawVec2> {
        let place = |axis: usize| i32::try_from(u64::from(cell[axis]) * u64::from(self.size[axis].raw())).ok();
        Ok(RawVec2::from_raw(place(0).zip(place(1)).ok_or(ShapeError::TooLarge)?.into()))
    }

    fn checked_index(&self, cell: [u32; 2]) -> Result<u32> {
        self.index(cell).ok_or(Error::Invalid { what: "a cell", allowed: "within the tile map's columns and rows" })
    }

    /// The collider of a tile in a cell. To give one tile its own surface or shape, change this and pass it to
    /// [`World::set_collider`] with the cell's [`index`](Self::index).
    pub fn collider(&self, cell @ [column, row]: [u32; 2], tile: Tile) -> Result<Option<Collider>> {
        self.checked_index(cell)?;
        let ([left, bottom], [right, top]) = (self.corner(cell)?.raw(), self.corner([column + 1, row + 1])?.raw());
        let corners = [[left, bottom], [right, bottom], [right, top], [left, top]].map(RawVec2::from_raw);
        let shape = match tile {
            Tile::Empty => return Ok(None),
            Tile::Solid => Shape::convex(&corners)?,
            Tile::Rising => Shape::convex(&corners[..3])?,
            Tile::Falling => Shape::convex(&[corners[0], corners[1], corners[3]])?,
            Tile::OneWay => Shape::segment(corners[3], corners[2])?,
        };
        let one_way = if tile == Tile::OneWay { Some(UnitVec2::Y) } else { self.surface.one_way };
        Ok(Some(Collider { shape, one_way, ..self.surface.clone() }))
    }

    /// The tile in a cell of `body`: `None` if there is no such body or cell, or its shape is none of the tiles'.
    pub fn get(&self, world: &World, body: impl BodyKey, cell: [u32; 2]) -> Option<Tile> {
        let Some(found) = world.body(body)?.collider(self.index(cell)?) else { return Some(Tile::Empty) };
        let fits = |&tile: &Tile| self.collider(cell, tile).ok().flatten().is_some_and(|it| it.shape == found.shape);
        [Tile::Solid, Tile::Rising, Tile::Falling, Tile::OneWay].into_iter().find(fits)
    }

    /// Changes one cell of `body`, and wakes what lies against it. On a static body the size of the map does not matter.
    pub fn set(&self, world: &mut World, body: impl BodyKey, cell: [u32; 2], tile: Tile) -> Result<()> {
        world.replace_colliders(body, [(self.checked_index(cell)?, self.collider(cell, tile)?)])
    }

    /// Sets a block of cells from lines of [`Tile`] characters, top line first. Its bottom left cell is `at`.
    pub fn draw(&self, world: &mut World, body: impl BodyKey, at: [u32; 2], lines: &[impl AsRef<str>]) -> Result<()> {
        let mut changes = Vec::new();
        for (row, line) in (at[1]..=u32::MAX).zip(lines.iter().rev()) {
            for (column, drawn) in (at[0]..=u32::MAX).zip(line.as_ref().chars()) {
                changes.push((self.checked_index([column, row])?, self.collider([column, row], drawn.try_into()?)?));
            }
        }
        world.replace_colliders(body, changes)
    }
}
