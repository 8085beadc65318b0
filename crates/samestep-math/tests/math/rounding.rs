use proptest::prelude::*;
use samestep_math::round;

use crate::{any_i64, nearest, seeded, to_i32, to_i64};

fn any_i128() -> impl Strategy<Value = i128> {
    (any_i64(), any_i64(), 0..=64).prop_map(|(high, low, shift)| (i128::from(high) << shift) ^ i128::from(low as u64))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn shifts_round_to_nearest(value in any_i64(), bits in 0..64u32, wide in any_i128(), wide_bits in 0..127u32) {
        assert_eq!(i128::from(round::shift(value, bits)), nearest(value, 1i128 << bits));
        assert_eq!(round::shift_wide(wide, wide_bits), nearest(wide, 1i128 << wide_bits));
    }

    #[test]
    fn quotients_round_to_nearest(a in any_i64(), b in any_i64(), c in any_i128(), d in any_i128()) {
        if b != 0 {
            assert_eq!(round::div(a, b), to_i64(nearest(a, b)));
        }
        if d != 0 && c != i128::MIN {
            assert_eq!(round::div_wide(c, d), nearest(c, d));
        }
    }

    #[test]
    fn roots_round_to_nearest(value in any_i64(), wide in any_i128()) {
        let (value, wide) = (value as u64, wide as u128);
        for (square, root) in [(value.into(), round::sqrt(value).into()), (wide, round::sqrt_wide(wide))] {
            assert!(root == 0 || root * (root - 1) < square);
            assert!(root.checked_mul(root + 1).is_none_or(|above| square <= above));
        }
    }

    #[test]
    fn narrowing_saturates_evenly(value in any_i64(), wide in any_i128()) {
        assert_eq!(round::saturate(value), to_i32(value.into()));
        assert_eq!(round::saturate_wide(wide), to_i64(wide));
    }
}

#[test]
fn ties_go_away_from_zero() {
    assert_eq!([-5, -3, -1, 1, 3, 5].map(|value| round::shift(value, 1)), [-3, -2, -1, 1, 2, 3]);
    assert_eq!([-5, -3, -1, 1, 3, 5].map(|value| round::div(value, -2)), [3, 2, 1, -1, -2, -3]);
}

#[test]
fn extremes_do_not_panic() {
    assert_eq!([-7, 0, 7].map(|value| round::div(value, 0)), [-i64::MAX, 0, i64::MAX]);
    assert_eq!(round::div_wide(i128::MIN, -1), i128::MAX);
    assert_eq!([0, 127].map(|bits| round::shift_wide(i128::MIN, bits)), [i128::MIN, -1]);
    assert_eq!(round::sqrt_wide(u128::MAX), 1 << 64);
}
