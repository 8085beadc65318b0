//! Area, centroid and radius of gyration.

use crate::{Aabb, Shape, shape::after};
use samestep_math::{
    Angle, RawVec2,
    round::{div_wide, shift, shift_wide},
};

/// How a shape's area is spread. Times a density, it gives mass and inertia.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MassProperties {
    /// Square metres, Q32.
    pub area: u64,
    /// The centre of the area.
    pub centroid: RawVec2,
    /// Inertia about the centroid for each kilogram: square metres, Q32.
    pub gyration_squared: u64,
}

/// π in Q30.
const PI: i128 = 3_373_259_426;

type Wide = [i128; 2];

fn dot(a: Wide, b: Wide) -> i128 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: Wide, b: Wide) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}

/// Integrals of 1, of position and of squared distance over an area, times 2, 6 and 12 so that triangles are exact.
/// A shape lies within 2³⁰ raw units of its origin, so the last stays under 2¹²⁶.
#[derive(Default)]
struct Moments {
    area: i128,
    first: Wide,
    second: i128,
}

impl Moments {
    fn add(&mut self, area: i128, first: Wide, second: i128) {
        self.area += area;
        self.first = [self.first[0] + first[0], self.first[1] + first[1]];
        self.second += second;
    }

    /// Its corners are under 2³⁰ from the origin, so each factor fits 64 bits.
    fn add_triangle(&mut self, a: Wide, b: Wide) {
        let (a, b) = ([a[0] as i64, a[1] as i64], [b[0] as i64, b[1] as i64]);
        let (area, sum) = (i128::from(a[0] * b[1] - a[1] * b[0]), [a[0] + b[0], a[1] + b[1]]);
        let squares = a[0] * sum[0] + b[0] * b[0] + a[1] * sum[1] + b[1] * b[1];
        self.add(area, [area * i128::from(sum[0]), area * i128::from(sum[1])], area * i128::from(squares));
    }

    /// The strip of thickness `radius` outside the face from `a` to `b`.
    fn add_strip(&mut self, a: Wide, b: Wide, normal: Wide, radius: i128) {
        let length = shift_wide(cross(normal, [b[0] - a[0], b[1] - a[1]]), 30);
        let (area, middle) = (length * radius, [0, 1].map(|k| a[k] + b[k] + shift_wide(normal[k] * radius, 30)));
        let second = area * (length * length + radius * radius + 3 * dot(middle, middle));
        self.add(2 * area, middle.map(|doubled| 3 * area * doubled), second);
    }

    /// The slice of a disc at `corner`, `turns` (Q32) wide, between two face normals.
    fn add_sector(&mut self, corner: Wide, before: Wide, after: Wide, turns: i128, radius: i128) {
        let square = radius * radius;
        let area = shift_wide(shift_wide(turns * PI, 30) * square, 31);
        let own = [after[1] - before[1], before[0] - after[0]].map(|k| 2 * shift_wide(k * square * radius, 30));
        let second = 3 * area * square + 4 * dot(own, corner) + 6 * area * dot(corner, corner);
        self.add(area, [0, 1].map(|k| own[k] + 3 * area * corner[k]), second);
    }
}

impl Shape {
    /// Exact but for rounding, rounded corners included. A segment has no area, and the spread of a thin rod.
    pub fn mass_properties(&self) -> MassProperties {
        let (rows, radius) = (self.rows(), i128::from(self.radius().raw()));
        let bounds = rows.iter().fold(Aabb::EMPTY, |bounds, row| bounds.union(Aabb::point([row[0], row[1]])));
        let origin = bounds.doubled_centre().map(|doubled| i128::from(shift(doubled, 1)));
        let vertex = |i: usize| [i128::from(rows[i][0]) - origin[0], i128::from(rows[i][1]) - origin[1]];
        let normal = |i: usize| [i128::from(rows[i][2]), i128::from(rows[i][3])];
        let mut sums = Moments::default();
        for i in 0..rows.len() {
            let next = after(i, rows.len());
            sums.add_triangle(vertex(i), vertex(next));
            if radius > 0 {
                let (before, after) = (normal(i), normal(next));
                let turns = match rows.len() {
                    1 => 1 << 32,
                    2 => 1 << 31,
                    _ => Angle::atan2(cross(before, after).abs() as i64, dot(before, after) as i64).raw().into(),
                };
                if next != i {
                    sums.add_strip(vertex(i), vertex(next), before, radius);
                }
                sums.add_sector(vertex(next), before, after, turns, radius);
            }
        }
        let (centre, spread) = match (sums.area, bounds.size().map(i128::from)) {
            (0, size) => ([0, 0], dot(size, size) / 12),
            (area, _) => {
                (sums.first.map(|k| if k == 0 { 0 } else { div_wide(k, 3 * area) }), div_wide(sums.second, 6 * area))
            }
        };
        MassProperties {
            area: shift_wide(sums.area, 1) as u64,
            centroid: RawVec2::from_raw([0, 1].map(|k| (origin[k] + centre[k]) as i32)),
            gyration_squared: (spread - dot(centre, centre)).max(1) as u64,
        }
    }
}
