//! Tile maps, drawn as rows of characters.

use samestep::{Collider, Length, Tile, TileMap};

use super::table::{Refusal, count_items};

/// One collider for each tile that is not empty, in reading order. The map's bottom left corner is the origin.
pub(super) fn tile_colliders(rows: &[String], size: [Length; 2]) -> Result<Vec<Collider>, Refusal> {
    let drawn = rows.iter().flat_map(|row| row.chars());
    count_items(drawn.filter(|&tile| Tile::try_from(tile) != Ok(Tile::Empty)).count())?;

    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let map = TileMap::new(width.try_into()?, rows.len().try_into()?, size)?;
    let mut colliders = Vec::new();
    for ((index, row), level) in rows.iter().enumerate().zip((0..rows.len() as u32).rev()) {
        for (column, drawn) in (0..).zip(row.chars()) {
            let tile = Tile::try_from(drawn).map_err(|error| format!("`rows[{index}]` holds {drawn:?}: {error}"))?;
            colliders.extend(map.collider([column, level], tile)?);
        }
    }
    Ok(colliders)
}
