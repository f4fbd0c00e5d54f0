//! Entropy-codes pixels for VP8L: each is a literal, a hit in the colour cache, or part of an LZ77 backward reference.

use std::hint::select_unpredictable;

use super::bits::{Bits, PrefixCode};
use crate::base::raster::{Pixel, swap_red_and_blue};

const CACHE_BITS: u32 = 10;
/// The fields that say that an image has a colour cache, and of what size.
pub(super) const COLOR_CACHE: [(u32, u32); 2] = [(1, 1), (CACHE_BITS, 4)];
const HASH_BITS: u32 = 15;
const MIN_COPY: usize = 4;
const MAX_COPY: usize = 4096;
/// Distance codes up to this stand for 2D offsets: 1 is the pixel above, and 2 the pixel to the left. A larger code is
/// the distance in pixels plus this.
const NEARBY_CODES: usize = 120;
const MAX_DISTANCE: usize = (1 << 20) - NEARBY_CODES;

/// Where each alphabet starts in one numbering of all symbols, in the order that their Huffman codes are written. Green's
/// 256 literals are followed by 24 symbols for copy lengths, and then by one for each slot of the colour cache.
const GREEN: u32 = 0;
const LENGTH: u32 = GREEN + 256;
const SLOT: u32 = LENGTH + 24;
const RED: u32 = SLOT + (1 << CACHE_BITS);
const BLUE: u32 = RED + 256;
const ALPHA: u32 = BLUE + 256;
const DISTANCE: u32 = ALPHA + 256;
const END: u32 = DISTANCE + 40;

/// A symbol in its low bits, and above them any bits that follow the symbol uncoded. As all are alike, counting and
/// writing them takes no branch.
type SymbolToken = u32;
const SYMBOLS: usize = 1 << 12;

/// For a length or a distance. The symbol holds the top two bits of `value - 1`, and their position.
fn token_of(first: u32, value: usize) -> SymbolToken {
    let value = value as u32 - 1;
    let uncoded = (value | 2).ilog2() - 1;
    first + 2 * uncoded + (value >> uncoded) + value % (1 << uncoded) * SYMBOLS as u32
}

fn uncoded_bits(symbol: u32) -> u32 {
    match symbol {
        LENGTH..SLOT => ((symbol - LENGTH) / 2).saturating_sub(1),
        DISTANCE.. => ((symbol - DISTANCE) / 2).saturating_sub(1),
        _ => 0,
    }
}

/// How many pixels the two have in common at their starts.
#[inline]
fn common_length(a: &[Pixel], b: &[Pixel]) -> usize {
    let chunks = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let whole = 8 * chunks.take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// Finds earlier pixels that equal those at some place.
struct Matcher<'a> {
    pixels: &'a [Pixel],
    width: usize,
    /// By part of the hash of [`MIN_COPY`] pixels: more of that hash, and where they were last seen. Comparing the hash
    /// first saves reading far pixels that do not match.
    last_seen: Vec<(u32, u32)>,
}

impl Matcher<'_> {
    /// The length and the distance code of the best copy.
    #[inline]
    fn copy_at(&mut self, at: usize) -> Option<(usize, usize)> {
        let (pixels, ahead) = (self.pixels, &self.pixels[at..self.pixels.len().min(at + MAX_COPY)]);
        let start = ahead.first_chunk::<MIN_COPY>()?;
        let [low, high]: [u64; 2] = bytemuck::cast(*start);
        let hash =
            low.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(high).wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
        let check = (hash >> 16) as u32;
        let seen =
            std::mem::replace(&mut self.last_seen[(hash >> (64 - HASH_BITS)) as usize], (check, at as u32));
        let far = if seen.0 == check { at - seen.1 as usize } else { 0 };
        let matches = |distance: usize| {
            pixels.get(at.wrapping_sub(distance)..).and_then(<[_]>::first_chunk) == Some(start)
        };
        if far == 0 && !matches(self.width) && !matches(1) {
            return None;
        }
        // A penalty in pixels, as a far distance takes more bits. It is high for a run of equal pixels, which is cheap
        // to code anyway.
        let far_cost = if start == &[start[0]; MIN_COPY] { 24 } else { 1 };
        // Each is (distance, its code, penalty): the hash match, the pixel above, and the previous pixel.
        [(far, far + NEARBY_CODES, far_cost), (self.width, 1, 0), (1, 2, 0)]
            .into_iter()
            .filter(|&(distance, ..)| (1..=at.min(MAX_DISTANCE)).contains(&distance))
            .map(|(distance, code, cost)| (common_length(ahead, &pixels[at - distance..]), code, cost))
            .filter(|&(length, _, cost)| length >= MIN_COPY + cost)
            .max_by_key(|&(length, _, cost)| length - cost)
            .map(|(length, code, _)| (length, code))
    }
}

/// Greedily turns pixels into tokens: four for a pixel in full, one for a slot of the colour cache, and two for an LZ77 copy.
///
/// The decoder's colour cache still holds colours from earlier bands, which are unknown here. So this cache starts
/// empty, and only slots that this band has filled are used.
fn tokens_of(pixels: &[Pixel], width: usize) -> Vec<SymbolToken> {
    // The format fixes this hash, and applies it to a pixel in ARGB order.
    let slot_of = |pixel: Pixel| swap_red_and_blue(pixel).wrapping_mul(0x1e35_a7bd) >> (32 - CACHE_BITS);
    // A slot is empty while it holds a colour that belongs in another.
    let mut cache = [0; 1 << CACHE_BITS];
    cache[0] = 1;
    let (mut at, mut tokens) = (0, Vec::with_capacity(2 * pixels.len()));
    let mut matcher = Matcher { pixels, width, last_seen: vec![(0, 0); 1 << HASH_BITS] };
    while let Some(&pixel) = pixels.get(at) {
        if let Some((length, code)) = matcher.copy_at(at) {
            tokens.extend([token_of(LENGTH, length), token_of(DISTANCE, code)]);
            // Most long copies are of one colour, or start with much of it.
            let copied = &pixels[at..at + length];
            let distinct = &copied[common_length(copied, &copied[1..])..];
            distinct.iter().for_each(|&pixel| cache[slot_of(pixel) as usize] = pixel);
            at += length;
        } else {
            let is_cached = std::mem::replace(&mut cache[slot_of(pixel) as usize], pixel) == pixel;
            let [red, green, blue, alpha] = pixel.to_le_bytes().map(u32::from);
            // Three are taken back, as a branch here could not be predicted.
            let first = select_unpredictable(is_cached, SLOT + slot_of(pixel), GREEN + green);
            tokens.extend([first, RED + red, BLUE + blue, ALPHA + alpha]);
            tokens.truncate(tokens.len() - 3 * usize::from(is_cached));
            at += 1;
        }
    }
    tokens
}

/// Records of [`Bits`]: the declarations of five Huffman codes, and the pixels in those codes.
pub(super) fn code(pixels: &[Pixel], width: u32) -> [Vec<u8>; 2] {
    let (tokens, mut counts) = (tokens_of(pixels, width as usize), [0; SYMBOLS]);
    tokens.iter().for_each(|&token| counts[token as usize % SYMBOLS] += 1);
    // For each symbol: its code, that code's length, and its length with the uncoded bits.
    let (mut declarations, mut bits, mut codes) = (Bits::default(), Bits::default(), [(0, 0, 0); SYMBOLS]);
    for alphabet in [GREEN..RED, RED..BLUE, BLUE..ALPHA, ALPHA..DISTANCE, DISTANCE..END] {
        let own =
            PrefixCode::declare(&mut declarations, &counts[alphabet.start as usize..alphabet.end as usize]);
        for (number, symbol) in (0..).zip(alphabet) {
            let (code, length) = own.of(number);
            codes[symbol as usize] = (code, length, length + uncoded_bits(symbol));
        }
    }
    for token in tokens {
        let (code, length, whole) = codes[token as usize % SYMBOLS];
        bits.put_long(u64::from(code) | u64::from(token / SYMBOLS as u32) << length, whole);
    }
    [declarations, bits].map(Bits::into_record)
}
