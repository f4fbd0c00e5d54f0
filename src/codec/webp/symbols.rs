//! Entropy-codes pixels for VP8L: each is a literal, a hit in the colour cache, or part of an LZ77 backward reference.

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

/// The five alphabets, in the order that their Huffman codes are written. Green's 256 literals are followed by 24
/// symbols for copy lengths, and then by one for each slot of the colour cache.
const GREEN: usize = 0;
const RED: usize = 1;
const BLUE: usize = 2;
const ALPHA: usize = 3;
const DISTANCE: usize = 4;
const FIRST_LENGTH: u32 = 256;
const FIRST_SLOT: u32 = FIRST_LENGTH + 24;
const ALPHABET_SIZES: [usize; 5] = [FIRST_SLOT as usize + (1 << CACHE_BITS), 256, 256, 256, 40];

/// One step of the encoded stream: a pixel in full, a slot of the colour cache, or an LZ77 copy of earlier pixels.
#[derive(Clone, Copy)]
enum Phrase {
    Literal(Pixel),
    Cached(u32),
    Copy { length: u16, distance_code: u32 },
}

impl Phrase {
    /// Calls `emit` for each symbol of the phrase, with its alphabet, the symbol, and `(extra bits, how many)`.
    #[inline(always)]
    fn symbols(self, mut emit: impl FnMut(usize, u32, (u32, u32))) {
        match self {
            Phrase::Literal(pixel) => {
                let [red, green, blue, alpha] = pixel.to_le_bytes().map(u32::from);
                emit(GREEN, green, (0, 0));
                emit(RED, red, (0, 0));
                emit(BLUE, blue, (0, 0));
                emit(ALPHA, alpha, (0, 0));
            }
            Phrase::Cached(slot) => emit(GREEN, FIRST_SLOT + slot, (0, 0)),
            Phrase::Copy { length, distance_code } => {
                for (alphabet, first, value) in
                    [(GREEN, FIRST_LENGTH, u32::from(length) - 1), (DISTANCE, 0, distance_code - 1)]
                {
                    // The symbol holds the value's top two bits and their position. The lower bits follow uncoded.
                    let raw = (value | 2).ilog2() - 1;
                    emit(alphabet, first + 2 * raw + (value >> raw), (value % (1 << raw), raw));
                }
            }
        }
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

/// Greedily turns pixels into phrases.
///
/// The decoder's colour cache still holds colours from earlier bands, which are unknown here. So this cache starts
/// empty, and only slots that this band has filled are used.
fn phrases_of(pixels: &[Pixel], width: usize) -> Vec<Phrase> {
    // The format fixes this hash, and applies it to a pixel in ARGB order.
    let slot_of = |pixel: Pixel| swap_red_and_blue(pixel).wrapping_mul(0x1e35_a7bd) >> (32 - CACHE_BITS);
    let (mut at, mut phrases, mut cache) = (0, Vec::with_capacity(pixels.len()), [None; 1 << CACHE_BITS]);
    let mut matcher = Matcher { pixels, width, last_seen: vec![(0, 0); 1 << HASH_BITS] };
    while let Some(&pixel) = pixels.get(at) {
        if let Some((length, code)) = matcher.copy_at(at) {
            phrases.push(Phrase::Copy { length: length as u16, distance_code: code as u32 });
            // Most long copies are of one colour, or start with much of it.
            let copied = &pixels[at..at + length];
            let distinct = &copied[common_length(copied, &copied[1..])..];
            distinct.iter().for_each(|&pixel| cache[slot_of(pixel) as usize] = Some(pixel));
            at += length;
        } else {
            let is_cached = cache[slot_of(pixel) as usize].replace(pixel) == Some(pixel);
            phrases.push(if is_cached { Phrase::Cached(slot_of(pixel)) } else { Phrase::Literal(pixel) });
            at += 1;
        }
    }
    phrases
}

/// Records of [`Bits`]: the declarations of five Huffman codes, and the pixels in those codes.
pub(super) fn code(pixels: &[Pixel], width: u32) -> [Vec<u8>; 2] {
    let (phrases, mut counts) =
        (phrases_of(pixels, width as usize), ALPHABET_SIZES.map(|size| vec![0; size]));
    for phrase in &phrases {
        phrase.symbols(|alphabet, symbol, _| counts[alphabet][symbol as usize] += 1);
    }
    let (mut declarations, mut bits) = (Bits::default(), Bits::default());
    let codes = counts.map(|counts| PrefixCode::declare(&mut declarations, &counts));
    for phrase in phrases {
        phrase.symbols(
            #[inline(always)]
            |alphabet, symbol, raw| bits.put_all(&[codes[alphabet].of(symbol), raw]),
        );
    }
    [declarations, bits].map(Bits::into_record)
}
