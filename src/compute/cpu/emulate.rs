//! Exact fused multiply-add and rounding for processors that lack the instructions. These have no branches, so
//! they vectorise. The C library would cost a call for each lane, and MinGW's `fmaf` rounds wrongly.

/// The product is exact as a double. Rounding the sum to a double and then to a float could go wrong at a tie, so
/// the first rounding is to odd: towards zero, with the last bit set if anything was lost.
#[inline(always)]
pub(super) fn mul_add(x: f32, y: f32, z: f32) -> f32 {
    let (product, z) = (f64::from(x) * f64::from(y), f64::from(z));
    let sum = product + z;
    // Knuth's two-sum: exactly what the addition lost, or NaN if the sum is not finite.
    let added = sum - product;
    let lost = (product - (sum - added)) + (z - added);
    let toward_zero = sum.to_bits() - u64::from(lost * sum < 0.0);
    f64::from_bits(toward_zero | u64::from(lost.abs() > 0.0)) as f32
}

#[inline(always)]
pub(super) fn round_ties_even(x: f32) -> f32 {
    /// 2^23. Floats from here on have no fraction, so adding it rounds to an integer.
    const WHOLE: f32 = 8_388_608.0;
    let shift = if x.abs() < WHOLE { WHOLE } else { 0.0 };
    (x.abs() + shift - shift).copysign(x)
}

#[inline(always)]
pub(super) fn floor(x: f32) -> f32 {
    let nearest = round_ties_even(x);
    nearest - if nearest > x { 1.0 } else { 0.0 }
}

#[inline(always)]
pub(super) fn ceil(x: f32) -> f32 {
    -floor(-x)
}

#[inline(always)]
pub(super) fn trunc(x: f32) -> f32 {
    floor(x.abs()).copysign(x)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_same(a: f32, b: f32) -> bool {
        a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
    }

    /// Both signs of each, with the mantissas that make ties and near ties.
    fn floats(exponents: impl Iterator<Item = u32>) -> Vec<f32> {
        let mantissas = [0, 1, 0x800, 0x1001, 0x40_0000, 0x40_0001, 0x55_5555, 0x7f_fffe, 0x7f_ffff];
        let magnitudes = exponents.flat_map(|exponent| mantissas.map(|mantissa| exponent << 23 | mantissa));
        magnitudes.map(f32::from_bits).flat_map(|x| [x, -x]).collect()
    }

    #[test]
    fn rounding_matches_libm() {
        for x in floats(0..=255).into_iter().chain((0..=u32::MAX).step_by(4099).map(f32::from_bits)) {
            let ours = [round_ties_even(x), floor(x), ceil(x), trunc(x)];
            let theirs = [libm::roundevenf(x), libm::floorf(x), libm::ceilf(x), libm::truncf(x)];
            assert!(ours.into_iter().zip(theirs).all(|(a, b)| is_same(a, b)), "{x:e}: {ours:?}");
        }
    }

    #[test]
    fn a_fused_multiply_add_rounds_once() {
        let values = floats([0, 1, 52, 64, 103, 126, 127, 128, 151, 190, 254, 255].into_iter());
        let mut rounded_twice_wrongly = 0;
        for (&x, &y) in values.iter().flat_map(|x| values.iter().map(move |y| (x, y))) {
            for &z in &values {
                let exact = libm::fmaf(x, y, z);
                assert!(is_same(mul_add(x, y, z), exact), "{x:e} * {y:e} + {z:e}");
                let twice = (f64::from(x) * f64::from(y) + f64::from(z)) as f32;
                rounded_twice_wrongly += u32::from(!is_same(twice, exact));
            }
        }
        assert!(rounded_twice_wrongly > 1000, "the values miss the hard cases");
    }
}
