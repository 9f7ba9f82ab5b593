//! Checks the numbers against the host's arithmetic and against known encodings.

use super::{Float, FloatKind, Int, Rounding, Sign};
use crate::Dense;

#[test]
fn bytes_agree_with_the_host() {
    for (a, b) in itertools::iproduct!(i8::MIN..=i8::MAX, i8::MIN..=i8::MAX) {
        let int = |value: i8| Int::new(8, value.into());
        let signed = |(value, overflow): (i8, bool)| (int(value), overflow);
        let unsigned = |(value, overflow): (u8, bool)| (int(value as i8), overflow);
        let (x, y) = (int(a), int(b));
        assert_eq!(x.overflowing_add(&y, Sign::Signed), signed(a.overflowing_add(b)));
        assert_eq!(x.overflowing_sub(&y, Sign::Unsigned), unsigned((a as u8).overflowing_sub(b as u8)));
        assert_eq!(x.overflowing_mul(&y, Sign::Unsigned), unsigned((a as u8).overflowing_mul(b as u8)));
        assert_eq!(x.checked_div(&y, Sign::Signed), a.checked_div(b).map(int));
        assert_eq!(x.compare(&y, Sign::Unsigned), (a as u8).cmp(&(b as u8)));
        assert_eq!((x.leading_zeros(), x.count_ones()), (a.leading_zeros(), a.count_ones()));
    }
}

#[test]
fn wide_integers_wrap_and_stay_canonical() {
    let max = Int::max_value(128, Sign::Signed);
    assert_eq!(max.to_string(), i128::MAX.to_string());
    assert_eq!(max.overflowing_add(&Int::new(128, 1), Sign::Signed), (Int::min_value(128, Sign::Signed), true));
    assert_eq!(max.wrapping_sub(&max), Int::zero(128));
    assert_eq!(Int::new(64, -1).resize(65, Sign::Unsigned).to_u64(), Some(u64::MAX));
    assert_eq!(Int::new(16_777_215, -3).wrapping_mul(&Int::new(16_777_215, 2)).to_i64(), Some(-6));
    let digits = "123456789".repeat(500);
    assert_eq!(Int::parse(&digits).unwrap().to_string(), digits);
}

#[test]
fn every_narrow_float_survives_f64_and_text() {
    for &kind in FloatKind::ALL.iter().filter(|kind| kind.width() <= 8) {
        for value in (0..1 << kind.width()).map(|bits| Float::from_bits(kind, bits)).filter(|value| value.is_finite()) {
            assert_eq!(Float::from_f64(kind, value.to_f64()), value);
            assert_eq!(Float::parse(kind, &value.to_shortest_decimal()), Some(value));
        }
    }
}

#[test]
fn rounding_agrees_with_the_host() {
    for step in 0..20_000u64 {
        let value = f64::from_bits(0x3680_0000_0000_0000 + step * 0x0000_3B10_F000_0000);
        let (narrow, _) = Float::from_f64(FloatKind::F64, value).convert(FloatKind::F32, Rounding::NearestTiesToEven);
        assert_eq!(narrow.bits(), (value as f32).to_bits().into());
    }
}

#[test]
fn floats_print_like_mlir() {
    for (kind, literal, printed) in [
        ("f32", "0.1", "1.000000e-01"),
        ("f32", "0.123456789", "0.123456791"),
        ("f32", "1234567.0", "0x4996B438"),
        ("f32", "1.23456789e-5", "1.23456794E-5"),
        ("f32", "-0.0", "-0.000000e+00"),
        ("f16", "0.1", "9.997550e-02"),
        ("f80", "0.1", "0.100000000000000005551"),
        ("f8E8M0FNU", "3.0", "4.000000e+00"),
        ("f8E8M0FNU", "0.0", "5.877470e-39"),
        ("f4E2M1FN", "100.0", "6.000000e+00"),
        ("f8E4M3FNUZ", "-0.0", "0.000000e+00"),
        ("f8E4M3FNUZ", "1000.0", "0x80"),
        ("f8E4M3FN", "1000.0", "0x7F"),
    ] {
        assert_eq!(Float::parse(FloatKind::from_keyword(kind).unwrap(), literal).unwrap().to_string(), printed);
    }
}

#[test]
fn only_elements_become_splats() {
    let sevens = || std::iter::repeat_n(Int::new(32, 7), 3);
    let splat = Dense::from_ints(32, sevens());
    assert_eq!((splat.is_splat(), splat.len(), splat.int(2).to_i64()), (true, 1, Some(7)));
    assert_eq!(Dense::array(32, sevens()).i64s().collect::<Vec<_>>(), [7, 7, 7]);
}
