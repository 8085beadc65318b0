//! Every operation of every vector level, against one lane at a time and against wide integers.

use super::{any_i32, nearest, pair, seeded};
use proptest::prelude::*;
use samestep_math::lanes::{Engine, Fx, Kernel, Lanes, MAX_WIDTH, ONE_LANE, Plain, Product, Row, SimdLevel, Vec2};

const ONE: i32 = 1 << 30;

type Values = [i32; MAX_WIDTH];

/// Work on four inputs a lane, whose results are named.
trait Formulas: Copy {
    fn apply<L: Lanes>(self, lanes: L, inputs: [L::Int; 4]) -> Vec<(&'static str, L::Int)>;
}

#[derive(Clone, Copy)]
struct Across<F>(F, [Values; 4]);

impl<F: Formulas> Kernel for Across<F> {
    type Output = Vec<(&'static str, Values)>;

    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let mut all = Self::Output::new();
        for first in (0..MAX_WIDTH).step_by(L::WIDTH) {
            let results = lanes.enter(|| self.0.apply(lanes, self.1.map(|values| lanes.load(&values[first..]))));
            all.resize(results.len(), ("", [0; MAX_WIDTH]));
            for ((name, values), result) in all.iter_mut().zip(results) {
                *name = result.0;
                lanes.store(result.1, &mut values[first..]);
            }
        }
        all
    }
}

/// The scalar result, once every other level has given the same.
fn agreed<K: Kernel<Output = Vec<T>> + Copy, T: PartialEq + std::fmt::Debug>(kernel: K) -> Vec<T> {
    let want = kernel.run(ONE_LANE);
    let levels =
        SimdLevel::available().filter_map(Engine::new).map(|engine| (engine.level().name(), engine.run(kernel)));
    for (level, got) in levels.chain([("16 plain lanes", kernel.run(Plain::<16>))]) {
        assert_eq!(got.len(), want.len());
        got.iter().zip(&want).for_each(|(got, want)| assert_eq!(got, want, "on {level}"));
    }
    want
}

fn values() -> impl Strategy<Value = Values> {
    prop::array::uniform16(any_i32())
}

fn fewer() -> ProptestConfig {
    ProptestConfig { cases: 300, ..seeded() }
}

/// With a shift from 1 to 31.
#[derive(Clone, Copy)]
struct Operations(u32);

impl Formulas for Operations {
    fn apply<L: Lanes>(self, lanes: L, [a, b, c, d]: [L::Int; 4]) -> Vec<(&'static str, L::Int)> {
        let (Self(bits), first, second) = (self, lanes.multiply(a, b), lanes.multiply(c, d));
        vec![
            ("splat", lanes.splat(-7)),
            ("add", lanes.add(a, b)),
            ("sub", lanes.sub(a, b)),
            ("min", lanes.min(a, b)),
            ("max", lanes.max(a, b)),
            ("abs", lanes.abs(a)),
            ("and", lanes.and(a, b)),
            ("or", lanes.or(a, b)),
            ("xor", lanes.xor(a, b)),
            ("shl", lanes.shl(a, bits - 1)),
            ("shr", lanes.shr(a, bits)),
            ("shl_each", lanes.shl_each(a, lanes.and(b, lanes.splat(31)))),
            ("highest_bit", lanes.highest_bit(lanes.max(lanes.shr(a, bits - 1), lanes.splat(1)))),
            ("highest of all ones", lanes.highest_bit(lanes.splat(i32::MAX >> (bits - 1)))),
            ("less", lanes.less(a, b)),
            ("equal", lanes.equal(a, lanes.max(a, b))),
            ("select", lanes.select(lanes.less(a, b), c, d)),
            ("multiply", lanes.narrow(first, bits)),
            ("low half", lanes.narrow(first, 0)),
            ("high half", lanes.narrow(first, 32)),
            ("past the high half", lanes.narrow(first, 32 + bits)),
            ("add_wide", lanes.narrow(lanes.add_wide(first, second), bits)),
            ("sub_wide", lanes.narrow(lanes.sub_wide(first, second), bits)),
            ("halve_wide", lanes.narrow(lanes.halve_wide(first), 32)),
            ("nudge", lanes.narrow(lanes.nudge(first, bits), bits)),
            ("cosine", Fx::new(lanes, a).cos_sin().x.raw),
            ("sine", Fx::new(lanes, a).cos_sin().y.raw),
            ("long nudge", lanes.narrow(lanes.nudge(first, bits + 31), bits + 31)),
        ]
    }
}

#[derive(Clone, Copy)]
struct Roundings;

impl Formulas for Roundings {
    fn apply<L: Lanes>(self, lanes: L, inputs: [L::Int; 4]) -> Vec<(&'static str, L::Int)> {
        let [a, b, c, d] = inputs.map(|raw| Fx::<L, 20>::new(lanes, raw).capped(ONE));
        let sum: Product<L, 20, 20> = a * b + c * d;
        vec![
            ("round", sum.round::<8>().raw),
            ("capped by 2", sum.capped::<38>(ONE).raw),
            ("capped by 20", sum.capped::<20>(ONE).raw),
            ("capped by 31", sum.capped::<9>(ONE / 3).raw),
            ("halved", a.halved(5).raw),
            ("halved from any", Fx::<L, 20>::new(lanes, inputs[0]).capped(i32::MAX).halved_from_any(4).raw),
            ("saturated", sum.saturate::<20>().0.raw),
            ("saturates", sum.saturate::<20>().1.select(a.of(1), a.of(0)).raw),
            ("change to a total", sum.clamp_change::<20>(-a.abs(), a.of(ONE)).raw),
            ("lt", (a * b).lt(c * d).select(a.of(1), a.of(0)).raw),
        ]
    }
}

#[derive(Clone, Copy)]
struct Newton;

impl Formulas for Newton {
    fn apply<L: Lanes>(self, lanes: L, [part, whole, x, y]: [L::Int; 4]) -> Vec<(&'static str, L::Int)> {
        let (part, whole) = (Fx::<L, 16>::new(lanes, part), Fx::new(lanes, whole));
        let vector = Vec2::<L, 16>::from_raw(lanes, x, y);
        let (direction, turned) = (vector.direction(), vector.perp().direction());
        vec![
            ("over", part.over(whole).raw),
            ("negative over", (-part).over(whole).raw),
            ("x", direction.x.raw),
            ("y", direction.y.raw),
            ("turned x", turned.x.raw),
            ("turned y", turned.y.raw),
        ]
    }
}

/// Gathers rows in one order and scatters them to the same places, with their fields rotated.
#[derive(Clone, Copy)]
struct Shuffle<'a>(&'a [Row], &'a [i32]);

impl Kernel for Shuffle<'_> {
    /// The scattered rows; then for each index, the first field gathered and whether it is negative.
    type Output = Vec<Row>;

    fn run<L: Lanes>(self, lanes: L) -> Vec<Row> {
        let (Self(rows, order), mut out) = (self, vec![[0; 4]; self.0.len()]);
        for index in order.chunks_exact(L::WIDTH) {
            let [x, y, z, w] = lanes.gather(rows, index);
            lanes.scatter([y, z, w, x], &mut out, index);
            let first = Fx::<L, 0>::new(lanes, x);
            let bits = first.below(0).bits();
            assert_eq!(bits >> L::WIDTH, 0);
            out.extend((0..L::WIDTH).map(|lane| [first.to_array()[lane], (bits >> lane & 1) as i32, 0, 0]));
        }
        out
    }
}

proptest! {
    #![proptest_config(fewer())]

    #[test]
    fn every_operation_is_the_same_at_every_width(inputs in [values(), values(), values(), values()], bits in 1..32_u32) {
        agreed(Across(Operations(bits), inputs));
    }

    #[test]
    fn products_round_to_nearest_and_clamp(inputs in [values(), values(), values(), values()]) {
        let results = agreed(Across(Roundings, inputs));
        for lane in 0..MAX_WIDTH {
            let [a, b, c, d] = inputs.map(|values| i128::from(values[lane].clamp(-ONE, ONE)));
            let capped = |bits: u32, most: i32| nearest(a * b + c * d, 1_i64 << bits).clamp((-most).into(), most.into());
            let want = [
                capped(32, i32::MAX),
                capped(2, ONE),
                capped(20, ONE),
                capped(31, ONE / 3),
                nearest(a, 32),
                nearest(inputs[0][lane].max(-i32::MAX), 16),
                capped(20, i32::MAX),
                (nearest(a * b + c * d, 1 << 20).abs() > i128::from(i32::MAX)).into(),
                (nearest((a.abs() << 20) + a * b + c * d, 1 << 20).max(0) - a.abs()).min(ONE.into()),
                (a * b < c * d).into(),
            ];
            for ((name, got), want) in results.iter().zip(want) {
                prop_assert_eq!(i128::from(got[lane]), want, "{}", name);
            }
        }
    }

    #[test]
    fn division_and_direction_are_within_their_bounds_and_symmetric(
        fractions in prop::array::uniform16(pair()),
        vectors in prop::array::uniform16(pair()),
    ) {
        let fit = |raw: i32| raw.clamp(1 - ONE, ONE - 1);
        let wholes = fractions.map(|[a, b]| fit(a).abs().max(fit(b).abs()).max(1));
        let inputs = [fractions.map(|[a, _]| fit(a)), wholes, vectors.map(|[x, _]| fit(x)), vectors.map(|[_, y]| fit(y))];
        let results = agreed(Across(Newton, inputs));
        for lane in 0..MAX_WIDTH {
            let [part, whole, x, y] = inputs.map(|values| f64::from(values[lane]));
            let [over, negative, unit_x, unit_y, turned_x, turned_y] = std::array::from_fn(|k| results[k].1[lane]);
            let length = x.hypot(y).max(1.0);
            for (got, want) in [(over, part / whole), (unit_x, x / length), (unit_y, y / length)] {
                prop_assert!((f64::from(got) - want * f64::from(ONE)).abs() <= 16.0, "{} for {}", got, want);
            }
            prop_assert_eq!([negative, turned_x, turned_y], [-over, -unit_y, unit_x]);
        }
    }

    #[test]
    fn rows_are_gathered_and_scattered_by_index(rows in any::<[Row; 24]>(), order in prop::array::uniform32(0..24_i32)) {
        let got = agreed(Shuffle(&rows, &order));
        let scattered = (0..).zip(rows).map(|(i, [x, y, z, w])| if order.contains(&i) { [y, z, w, x] } else { [0; 4] });
        let gathered = order.map(|i| rows[i as usize][0]).map(|x| [x, (x < 0).into(), 0, 0]);
        prop_assert_eq!(got, scattered.chain(gathered).collect::<Vec<_>>());
    }
}

/// Lists the lanes of a mask of sixteen, as single values and as pairs.
#[derive(Clone, Copy)]
struct Keep(u32);

impl Kernel for Keep {
    type Output = Vec<(i32, [u32; 2])>;

    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let marks: [u8; MAX_WIDTH] = std::array::from_fn(|lane| (self.0 >> lane & 1) as u8 * 200);
        let (mut values, mut pairs, mut counts) = ([0; 2 * MAX_WIDTH], [[0; 2]; 2 * MAX_WIDTH], [0; 2]);
        for at in (0..MAX_WIDTH).step_by(L::WIDTH) {
            lanes.enter(|| {
                let (mask, lane) = (Fx::load_bytes(lanes, &marks[at..]).above(0), Fx::counting(lanes, at));
                counts[0] += mask.keep(-lane, &mut values[counts[0]..]);
                counts[1] += mask.list([lane, lane + lane.of(100)], &mut pairs[counts[1]..]);
            });
        }
        assert_eq!(counts[0], counts[1]);
        values.into_iter().zip(pairs).take(counts[0]).collect()
    }
}

#[test]
fn the_lanes_of_any_mask_are_listed_in_order() {
    for mask in (0..256).map(|low| low | (low * 77 % 256) << 8) {
        let set = (0..16).filter(|lane| mask >> lane & 1 == 1);
        assert_eq!(agreed(Keep(mask)), set.map(|lane| (-(lane as i32), [lane, lane + 100])).collect::<Vec<_>>());
    }
}
