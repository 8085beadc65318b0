//! Contact points and separations.

use crate::oracle::*;
use samestep_geom::{
    manifold::{Features, collide, separation},
    tolerance::{FACE_BIAS, MARGIN, SLOP},
};
use samestep_math::lanes::{Engine, Fx, Kernel, Lanes, Plain, Row, SimdLevel, Vec2};

/// The bias between faces, and some rounding.
const TOLERANCE: f64 = FACE_BIAS as f64 + 12.0;

#[derive(Debug)]
struct Pair {
    shapes: [Shape; 2],
    poses: [(Position, Angle); 2],
}

impl Pair {
    /// Two shapes of 5 cm to 2 km anywhere in the world, with about this raw gap between them.
    fn any(rng: &mut Rng, gap: f64) -> Self {
        let sizes = [(); 2].map(|()| METRE * [0.05, 0.5, 1.0, 20.0, 1000.0][rng.usize(0..5)]);
        let (start, way) = (Position::ZERO + raw(polar(12_000.0 * METRE * rng.f64(), rng.f64())), rng.f64());
        let square = rng.u32(0..3) == 0;
        let angles = [(); 2].map(|()| Angle::from_raw(rng.u32(..) & if square { 3 << 30 } else { !0 }));
        let mut pair =
            Self { shapes: sizes.map(|size| any_shape(rng, size)), poses: angles.map(|angle| (start, angle)) };
        // Circles are off-centre, so the search starts with the two middles together.
        for (pose, shape) in pair.poses.iter_mut().zip(&pair.shapes) {
            pose.0 -= pose.1.rotation().rotate(shape.mass_properties().centroid);
        }
        let (together, mut near, mut far) = (pair.poses[1].0, 0.0, 1.6 * (sizes[0] + sizes[1]) + 2.0 * gap.abs());
        while far - near > 1.0 {
            let middle = (near + far) / 2.0;
            pair.poses[1].0 = together + raw(polar(middle, way));
            let [a, b] = pair.figures();
            *(if a.gap(&b) < gap { &mut near } else { &mut far }) = middle;
        }
        pair
    }

    fn hulls(&self) -> [Hull; 2] {
        [0, 1].map(|i| Hull::new(&self.shapes[i], &Transform::new(self.poses[i].0, self.poses[i].1)))
    }

    fn figures(&self) -> [Figure; 2] {
        self.hulls().map(|hull| Figure::of(hull.view().rows, hull.view().radius))
    }

    fn manifold(&self) -> Manifold {
        let [a, b] = self.hulls();
        Manifold::between(a.view(), b.view())
    }
}

fn pairs(seed: u64, count: usize, [least, most]: [f64; 2]) -> impl Iterator<Item = Pair> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(move |_| {
        let gap = between(&mut rng, least, most);
        Pair::any(&mut rng, gap)
    })
}

#[test]
fn a_separation_never_exceeds_the_distance_and_equals_it_unless_sharp_corners_are_nearest() {
    for pair in pairs(1, 4000, [-1500.0, 3000.0]).chain(pairs(2, 2000, [0.0, 20.0 * METRE])) {
        let ([a, b], [first, second]) = (pair.hulls(), pair.figures());
        let (got, want) = (separation(a.view(), b.view()).1 as f64, first.gap(&second));
        assert!(got <= want + 3.0, "{got} for {want}: {pair:?}");
        let exact = want < 0.0 || first.radius + second.radius > 0.0;
        assert!(!exact || got >= want - TOLERANCE, "{got} for {want}: {pair:?}");
        assert!(want < 200.0 || got > 0.0, "{got} for {want}: {pair:?}");
    }
}

#[test]
fn contact_points_lie_between_the_surfaces_with_true_gaps() {
    let mut counts = [0; 3];
    for pair in pairs(3, 8000, [-1500.0, 2500.0]) {
        let (manifold, [a, b]) = (pair.manifold(), pair.figures());
        let (want, context) = (a.gap(&b), format!("{manifold:?} {pair:?}"));
        counts[manifold.features.count()] += 1;
        if manifold.is_empty() {
            let reach = if a.radius + b.radius > 0.0 { MARGIN } else { -SLOP };
            assert!(want > f64::from(reach) - TOLERANCE, "none at {want}: {context}");
            continue;
        }
        let got = f64::from(manifold.gap());
        assert!(got >= want - TOLERANCE && got <= want.max(0.0) + f64::from(MARGIN), "{got} for {want}: {context}");
        assert!(want > -f64::from(SLOP) || got < 0.0, "{got} for {want}: {context}");
        let normal = manifold.normal.map(|k| f64::from(k) / f64::from(1 << 30));
        assert!((dot(normal, normal) - 1.0).abs() < 1e-7, "{context}");
        for (point, gap) in manifold.points.into_iter().zip(manifold.gaps) {
            for (figure, way) in [(&a, -0.5), (&b, 0.5)] {
                let surface = [0, 1].map(|k| f64::from(point[k]) + normal[k] * way * f64::from(gap));
                let off = figure.gap(&Figure::point(surface));
                // Under the raised end of a tilted capsule, the normal meets its side before its cap.
                let sunk = if gap > manifold.gap() && off < 0.0 { 1.0 } else { 0.3 };
                assert!(off.abs() < f64::from(SLOP) + sunk * figure.radius, "{off} off the surface: {context}");
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn a_manifold_mirrors_and_shifts_exactly() {
    for pair in pairs(4, 6000, [-6000.0, 1500.0]) {
        let shift = RawVec2::from_raw([77_777_777, -123_456_789]);
        let flip =
            |(at, angle): (Position, Angle)| (at.with_x(-at.x()) + shift, Angle::from_raw(angle.raw().wrapping_neg()));
        let image = Pair { shapes: pair.shapes.each_ref().map(mirrored), poses: pair.poses.map(flip) };
        let (ours, theirs) = (pair.manifold(), image.manifold());
        assert_eq!(ours.features.count(), theirs.features.count(), "{pair:?}");
        // A pair that is its own mirror image must still part to one side.
        let hulls = pair.hulls();
        let axis = hulls[0].view().bounds().doubled_centre()[0];
        let is_symmetric = hulls.iter().map(|hull| hull.view().rows).all(|rows| {
            rows.iter().all(|p| rows.iter().any(|q| i64::from(p[0]) + i64::from(q[0]) == axis && p[1] == q[1]))
        });
        if !ours.is_empty() && !is_symmetric {
            let mut want = [0, 1]
                .map(|k| ([shift.raw()[0] - ours.points[k][0], shift.raw()[1] + ours.points[k][1]], ours.gaps[k]));
            let mut got = [0, 1].map(|k| (theirs.points[k], theirs.gaps[k]));
            want.sort_unstable();
            got.sort_unstable();
            assert_eq!((theirs.normal, got), ([-ours.normal[0], ours.normal[1]], want), "{pair:?}");
        }
    }
}

#[test]
fn feature_ids_last_while_a_shape_slides_and_rocks() {
    let ground = Shape::rectangle(q!(10), q!(1)).unwrap();
    let capsule = Shape::capsule(q!(-0.5, 0), q!(0.5, 0), q!(0.5));
    for (shape, points) in [(Shape::rectangle(q!(1), q!(1)), 2), (capsule, 2), (Shape::circle(q!(0.5)), 1)] {
        let shapes = [ground.clone(), shape.unwrap()];
        let features = [(q!(-3, 0.999), q!(0.2)), (q!(0, 1), q!(0)), (q!(2, 1.001), q!(-0.2))]
            .map(|pose| Pair { shapes: shapes.clone(), poses: [(q!(0, 0), q!(0)), pose] }.manifold().features);
        assert!(features.iter().all(|&each| each == features[0] && each.count() == points), "{features:?}");
        assert!(points == 1 || features[0].id(0) != features[0].id(1));
    }
}

/// Collides hulls two by two, a batch at a time.
#[derive(Clone, Copy)]
struct Batches<'a>(&'a [[Hull; 2]]);

impl Kernel for Batches<'_> {
    type Output = Vec<Option<Manifold>>;

    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let (mut rows, mut sides) = (Vec::new(), [Vec::<Row>::new(), Vec::new()]);
        for (side, hull) in self.0.iter().flat_map(|pair| pair.iter().map(Hull::view).enumerate()) {
            sides[side].push([rows.len() as i32, hull.rows.len() as i32, hull.radius, 0]);
            rows.extend_from_slice(hull.rows);
        }
        let (mut found, mut features) = ([vec![[0; 4]; self.0.len()], vec![[0; 4]; self.0.len()]], Vec::new());
        for batch in (0..self.0.len() as i32).collect::<Vec<_>>().chunks_exact(L::WIDTH) {
            let hulls = sides
                .each_ref()
                .map(|side| lanes.gather(side, batch))
                .map(|[first, count, radius, _]| [first, count, radius]);
            let manifolds = collide(lanes, &rows, hulls, || Vec2::splat(lanes, [0, 1 << 30]));
            found.iter_mut().zip(manifolds.rows()).for_each(|(found, rows)| lanes.scatter(rows, found, batch));
            features.extend_from_slice(&Fx::to_array(manifolds.features)[..L::WIDTH]);
        }
        let manifold =
            |(i, &bits): (usize, &i32)| Manifold::from_rows([found[0][i], found[1][i]], Features(bits as u16));
        features.iter().enumerate().map(manifold).map(|it| (!it.is_empty()).then_some(it)).collect()
    }
}

/// Shapes with corners on a coarse grid, of raw units or of metres, so that points coincide and scores tie.
fn pairs_on_a_grid(count: usize) -> impl Iterator<Item = Pair> {
    let mut rng = Rng::with_seed(6);
    let shape = |rng: &mut Rng| loop {
        let step = [1, 1 << 16][rng.usize(0..2)];
        let corners: Vec<_> =
            (0..rng.u32(1..5)).map(|_| RawVec2::from_raw([(); 2].map(|()| step * rng.i32(-2..=2)))).collect();
        let radius = Length::from_raw([0, 0, 1, 1 << 16][rng.usize(0..4)]);
        if let Ok(shape) = Shape::from_parts(&corners, radius, false) {
            return shape;
        }
    };
    let pose = (Position::ZERO, Angle::ZERO);
    (0..count).map(move |_| Pair { shapes: [shape(&mut rng), shape(&mut rng)], poses: [pose; 2] })
}

#[test]
fn a_manifold_does_not_depend_on_its_batch() {
    let all: Vec<_> = pairs(5, 3200, [-6000.0, 2000.0]).chain(pairs_on_a_grid(16_000)).collect();
    let hulls: Vec<_> = all.iter().map(Pair::hulls).collect();
    let levels = SimdLevel::available().filter_map(Engine::new).map(|engine| engine.run(Batches(&hulls)));
    for found in levels.chain([Batches(&hulls).run(Plain::<16>)]) {
        assert_eq!(found.len(), all.len());
        for (pair, got) in all.iter().zip(found) {
            assert_eq!(got, Some(pair.manifold()).filter(|it| !it.is_empty()), "{pair:?}");
        }
    }
}
