//! Tile maps, drawn as rows of characters.

use samestep::{Collider, Length, RawVec2, Shape, UnitVec2};

use super::table::{Refusal, count_items};

/// One collider for each tile that is not empty, in reading order. The map's bottom left corner is the origin.
pub(super) fn tile_colliders(rows: &[String], size: [Length; 2]) -> Result<Vec<Collider>, Refusal> {
    let corner = |column: usize, level: usize| -> Result<RawVec2, Refusal> {
        let scale = |count: usize, side: Length| i32::try_from(count as u64 * u64::from(side.raw())).ok();
        let (x, y) =
            scale(column, size[0]).zip(scale(level, size[1])).ok_or("a tile map must span less than 16384 m")?;
        Ok(RawVec2::from_raw([x, y]))
    };

    let is_tile = |character: char| !matches!(character, '.' | ' ');
    count_items(rows.iter().flat_map(|row| row.chars()).filter(|&character| is_tile(character)).count())?;

    let mut colliders = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let level = rows.len() - 1 - index;
        for (column, tile) in row.chars().enumerate().filter(|&(_, tile)| is_tile(tile)) {
            let [low_left, low_right] = [corner(column, level)?, corner(column + 1, level)?];
            let [top_left, top_right] = [corner(column, level + 1)?, corner(column + 1, level + 1)?];
            let shape = match tile {
                '#' => Shape::convex(&[low_left, low_right, top_right, top_left])?,
                '/' => Shape::convex(&[low_left, low_right, top_right])?,
                '\\' => Shape::convex(&[low_left, low_right, top_left])?,
                '-' => Shape::segment(top_left, top_right)?,
                _ => {
                    return Err(
                        format!("`rows[{index}]` holds {tile:?}: a tile is one of # / \\ - . or a space").into()
                    );
                }
            };
            colliders.push(Collider { one_way: (tile == '-').then_some(UnitVec2::Y), ..Collider::new(shape) });
        }
    }
    Ok(colliders)
}
