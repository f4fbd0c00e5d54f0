//! RGBA PNG, of 8 or 16 bits.
//!
//! Its data is one zlib stream (RFC 1950). Each band is deflated alone and ends on a whole byte, so bands can be joined.

use std::ops::Range;

use bytemuck::Pod;
use flate2::{Compress, Compression, FlushCompress};
use png::{BitDepth, ColorType, Encoder, chunk};

use super::bands;
use crate::base::depth::DeepPixel;
use crate::base::raster::Image;
use crate::compute::cpu::Isa;
use crate::files::cache::Cache;

/// Level 1 is half as large again, and level 6 takes twice as long to save a twentieth.
const LEVEL: Compression = Compression::new(3);
/// Deflate with a window of 32 KiB, at a fast level.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];
/// The filter of every row. To choose one for each row saves about a fiftieth at most.
const PAETH: u8 = 4;

pub(crate) fn encode(image: &Image) -> Vec<u8> {
    encode_page(image, &Cache::default())
}

pub(super) fn encode_page(image: &Image, cache: &Cache) -> Vec<u8> {
    write(image, BitDepth::Eight, cache)
}

pub(super) fn encode_deep(image: &Image<DeepPixel>) -> Vec<u8> {
    write(&image.map(|pixel| pixel.map(u16::to_be)), BitDepth::Sixteen, &Cache::default())
}

fn write<P: Pod + Sync>(image: &Image<P>, depth: BitDepth, cache: &Cache) -> Vec<u8> {
    let bands = bands::compress_each(image, "png", cache, |rows| deflate(&filter(image, rows)));
    let (mut stream, mut checksum) = (ZLIB_HEADER.to_vec(), 1);
    for ([blocks, own], rows) in bands.iter().zip(bands::rows_of(image)) {
        stream.extend_from_slice(blocks);
        let own = own.iter().fold(0, |word, &byte| word << 8 | u32::from(byte));
        checksum =
            joined_adler32(checksum, own, rows.len() * (1 + size_of::<P>() * image.size.width as usize));
    }
    stream.extend(LAST_BLOCK.into_iter().chain(checksum.to_be_bytes()));

    let mut file = Vec::with_capacity(stream.len() + 100);
    let mut encoder = Encoder::new(&mut file, image.size.width, image.size.height);
    encoder.set_depth(depth);
    encoder.set_color(ColorType::Rgba);
    // A chunk holds under 2 GiB.
    let data = |mut writer: png::Writer<_>| {
        stream.chunks(1 << 30).try_for_each(|part| writer.write_chunk(chunk::IDAT, part))
    };
    encoder.write_header().and_then(data).expect("memory takes any image");
    file
}

/// Each row as PNG stores it: the number of its filter, and how far each byte is from that filter's guess.
fn filter<P: Pod>(image: &Image<P>, rows: Range<u32>) -> Vec<u8> {
    let (step, length) = (size_of::<P>(), size_of::<P>() * image.size.width as usize);
    let row = |y: u32| &bytemuck::cast_slice::<P, u8>(&image.pixels)[y as usize * length..][..length];
    let (mut filtered, blank) = (vec![PAETH; rows.len() * (1 + length)], vec![0; length]);
    Isa::best().vectorised(
        #[inline(always)]
        || {
            for (y, stored) in rows.zip(filtered.chunks_exact_mut(1 + length)) {
                let (own, above) = (row(y), y.checked_sub(1).map_or(&blank[..], row));
                let (first, rest) = stored[1..].split_at_mut(step);
                for (byte, (own, north)) in first.iter_mut().zip(own.iter().zip(above)) {
                    *byte = own.wrapping_sub(*north);
                }
                let neighbours = own.iter().zip(&above[step..]).zip(above);
                for ((byte, own), ((&west, &north), &corner)) in
                    rest.iter_mut().zip(&own[step..]).zip(neighbours)
                {
                    *byte = own.wrapping_sub(paeth(west, north, corner));
                }
            }
        },
    );
    filtered
}

/// The neighbour that is nearest to `west + north - corner`. A tie goes to the first.
#[inline(always)]
fn paeth(west: u8, north: u8, corner: u8) -> u8 {
    let (to_west, to_north) = (north.abs_diff(corner), west.abs_diff(corner));
    // Where the two are on one side of the corner, it is the farthest.
    let to_corner = if (west < corner) == (north < corner) { u8::MAX } else { to_west.abs_diff(to_north) };
    let (nearer, distance) = if to_west <= to_north { (west, to_west) } else { (north, to_north) };
    if distance <= to_corner { nearer } else { corner }
}

/// Blocks of which none is marked as the last, and the bytes of the data's Adler-32.
fn deflate(data: &[u8]) -> [Vec<u8>; 2] {
    // Data that does not compress grows by far less than an eighth.
    let (mut zlib, mut stream) = (Compress::new(LEVEL, true), Vec::with_capacity(data.len() * 9 / 8 + 100));
    zlib.compress_vec(data, &mut stream, FlushCompress::Sync).expect("there is room");
    let blocks = stream[ZLIB_HEADER.len()..].to_vec();
    let status = zlib.compress_vec(&[], &mut stream, FlushCompress::Finish).expect("there is room");
    assert_eq!((status, zlib.total_in()), (flate2::Status::StreamEnd, data.len() as u64));
    [blocks, stream.split_off(stream.len() - 4)]
}

/// The checksum of two runs of bytes together, from that of each. Its low half is 1 plus the sum of the bytes, and its
/// high half sums the low half after each byte.
fn joined_adler32(first: u32, second: u32, second_length: usize) -> u32 {
    const MODULUS: u64 = 65_521;
    let [(low, high), (own_low, own_high)] =
        [first, second].map(|sum| (u64::from(sum & 0xffff), u64::from(sum >> 16)));
    let carried = low + MODULUS - 1;
    let high = (high + own_high + carried * second_length as u64) % MODULUS;
    ((high << 16) | ((own_low + carried) % MODULUS)) as u32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::base::raster::Size;
    use crate::testing::{random_image, seeded};

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_decoder_that_checks_the_sums_gets_every_byte_back(width in 1..9000u32, height in 1..70u32, seed: u64) {
            let image = random_image(Size::new(width, height), seed);
            let mut decoder = png::Decoder::new(std::io::Cursor::new(super::encode(&image)));
            decoder.ignore_checksums(false);
            let (mut reader, mut bytes) = (decoder.read_info().unwrap(), vec![0; image.bytes().len()]);
            reader.next_frame(&mut bytes).and_then(|_| reader.finish()).unwrap();
            prop_assert!(bytes == image.bytes());
        }
    }
}
