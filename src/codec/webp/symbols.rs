//! Entropy-codes pixels for VP8L: each is a literal, a hit in the colour cache, or part of an LZ77 backward reference.
//!
//! Bands of pixels are matched and written in parallel, and share one set of Huffman codes.

use rayon::prelude::*;

use super::bits::{Bits, PrefixCode};
use crate::base::raster::{Pixel, swap_red_and_blue};

/// Threads share the work in bands of this many pixels.
const BAND: usize = 1 << 19;
const CACHE_BITS: u32 = 10;
const HASH_BITS: u32 = 16;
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
    #[inline]
    fn symbols(self, mut emit: impl FnMut(usize, u32, (u32, u32))) {
        match self {
            Phrase::Literal(pixel) => {
                for (alphabet, low) in [(GREEN, 8), (RED, 0), (BLUE, 16), (ALPHA, 24)] {
                    emit(alphabet, pixel >> low & 0xff, (0, 0));
                }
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

/// Greedily turns `pixels[at..]` into phrases. A copy may reach back before `at`.
///
/// The decoder's colour cache still holds colours from earlier bands, which are unknown here. So this cache starts
/// empty, and only slots that this band has filled are used.
fn phrases_of(pixels: &[Pixel], mut at: usize, width: usize) -> Vec<Phrase> {
    // The format fixes this hash, and applies it to a pixel in ARGB order.
    let slot_of = |pixel: Pixel| swap_red_and_blue(pixel).wrapping_mul(0x1e35_a7bd) >> (32 - CACHE_BITS);
    let mut phrases = Vec::new();
    let (mut cache, mut last_seen) = (vec![None; 1 << CACHE_BITS], vec![0u32; 1 << HASH_BITS]);
    while at < pixels.len() {
        let ahead = &pixels[at..pixels.len().min(at + MAX_COPY)];
        let copy = ahead.first_chunk::<MIN_COPY>().and_then(|start| {
            let hash = start
                .iter()
                .fold(0u64, |hash, &pixel| (hash ^ u64::from(pixel)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
                >> (64 - HASH_BITS);
            // The distance back to where a run of `MIN_COPY` pixels with this hash was last seen.
            let far = at - std::mem::replace(&mut last_seen[hash as usize], at as u32) as usize;
            let length_at = |distance: usize| match (1..=at.min(MAX_DISTANCE)).contains(&distance)
                && pixels[at - distance..].starts_with(start)
            {
                true => ahead.iter().zip(&pixels[at - distance..]).take_while(|(a, b)| a == b).count(),
                false => 0,
            };
            // A penalty in pixels, as a far distance takes more bits. It is high for a run of equal pixels, which is
            // cheap to code anyway.
            let far_cost = if start == &[start[0]; MIN_COPY] { 24 } else { 1 };
            // Each candidate is (length, distance code, penalty): the hash match, the pixel above, the previous pixel.
            let copies = [
                (length_at(far), far + NEARBY_CODES, far_cost),
                (length_at(width), 1, 0),
                (length_at(1), 2, 0),
            ];
            copies
                .into_iter()
                .filter(|&(length, _, cost)| length >= MIN_COPY + cost)
                .max_by_key(|&(length, _, cost)| length - cost)
        });
        let (pixel, length) = (ahead[0], copy.map_or(1, |(length, ..)| length));
        phrases.push(match copy {
            Some((_, code, _)) => Phrase::Copy { length: length as u16, distance_code: code as u32 },
            None if cache[slot_of(pixel) as usize] == Some(pixel) => Phrase::Cached(slot_of(pixel)),
            None => Phrase::Literal(pixel),
        });
        ahead[..length]
            .chunk_by(|a, b| a == b)
            .for_each(|run| cache[slot_of(run[0]) as usize] = Some(run[0]));
        at += length;
    }
    phrases
}

/// Writes an entropy-coded image: either the main image or a transform's per-tile data.
pub(super) fn write(bits: &mut Bits, pixels: &[Pixel], width: u32, is_main_image: bool) {
    // There is a colour cache, of this size.
    bits.put_all(&[(1, 1), (CACHE_BITS, 4)]);
    if is_main_image {
        // No meta prefix codes: one set of Huffman codes serves the whole image.
        bits.put(0, 1);
    }
    let band = |start: usize| {
        let phrases = phrases_of(&pixels[..pixels.len().min(start + BAND)], start, width as usize);
        let mut counts = ALPHABET_SIZES.map(|size| vec![0; size]);
        for phrase in &phrases {
            phrase.symbols(|alphabet, symbol, _| counts[alphabet][symbol as usize] += 1);
        }
        (phrases, counts)
    };
    let (bands, counts): (Vec<_>, Vec<_>) = (0..pixels.len()).into_par_iter().step_by(BAND).map(band).unzip();
    let codes = [GREEN, RED, BLUE, ALPHA, DISTANCE].map(|alphabet| {
        let total = |symbol: usize| counts.iter().map(|band| band[alphabet][symbol]).sum();
        PrefixCode::declare(bits, &Vec::from_iter((0..ALPHABET_SIZES[alphabet]).map(total)))
    });
    let spell = |phrases: Vec<Phrase>| {
        let mut bits = Bits::default();
        for phrase in phrases {
            phrase.symbols(|alphabet, symbol, raw| bits.put_all(&[codes[alphabet].of(symbol), raw]));
        }
        bits
    };
    bands.into_par_iter().map(spell).collect::<Vec<_>>().iter().for_each(|band| bits.append(band));
}
