//! Cuts an image into *bands* of whole rows, which a lossless encoder compresses each by itself. So threads share one
//! image, and after an edit only the bands that changed are compressed again.

use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;
use serde::Serialize;
use twox_hash::XxHash3_128;

use crate::base::raster::Image;
use crate::files::cache::{Cache, Key};

/// Smaller bands would make files larger, as no band refers to another.
const PIXELS: u32 = 1 << 18;
/// Every band but the last is a multiple of this many rows.
pub(super) const ROW_STEP: u32 = 16;

#[derive(Serialize)]
struct BandKey {
    format: &'static str,
    width: u32,
    is_first: bool,
    /// A digest of its rows, and of the row above them.
    pixels: u128,
}

impl Key for BandKey {
    const KIND: &'static str = "band";
}

/// The rows of each band, from the top.
pub(super) fn rows_of<P>(image: &Image<P>) -> impl Iterator<Item = Range<u32>> {
    let (height, rows) = (image.size.height, PIXELS.div_ceil(image.size.width).next_multiple_of(ROW_STEP));
    (0..height).step_by(rows as usize).map(move |top| top..height.min(top + rows))
}

/// The records that `compress` makes of each band. It may read the band's rows and the one above, and no other.
pub(super) fn compress_each<P: Pod + Sync, const RECORDS: usize>(
    image: &Image<P>,
    format: &'static str,
    cache: &Cache,
    compress: impl Fn(Range<u32>) -> [Vec<u8>; RECORDS] + Sync,
) -> Vec<[Vec<u8>; RECORDS]> {
    let (width, bands) = (image.size.width, Vec::from_iter(rows_of(image)));
    // The cache has the whole file already.
    if let [only] = &bands[..] {
        return vec![compress(only.clone())];
    }
    let recall_or_compress = |rows: Range<u32>| {
        let [start, end] = [rows.start.saturating_sub(1), rows.end].map(|row| row as usize * width as usize);
        let pixels = XxHash3_128::oneshot(bytemuck::cast_slice(&image.pixels[start..end]));
        let key = &BandKey { format, width, is_first: rows.start == 0, pixels };
        let recall = || {
            let mut entry = cache.read(key)?;
            (0..RECORDS).map(|_| entry.bytes()).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        recall().unwrap_or_else(|| {
            let records = compress(rows);
            cache.write(key, |entry| records.iter().try_for_each(|record| entry.bytes(record)));
            records
        })
    };
    bands.into_par_iter().with_max_len(1).map(recall_or_compress).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::Mutex;

    use super::*;
    use crate::base::raster::Size;
    use crate::base::workers::lock;
    use crate::codec::format::{Format, Storage};
    use crate::testing::random_image;

    #[test]
    fn only_the_bands_that_read_a_changed_row_are_compressed_again() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, mut image) =
            (Cache::new(Some(folder.path()), u64::MAX), Image::filled(Size::new(2048, 512), 0));
        image.pixels.iter_mut().zip(0..).for_each(|(pixel, number)| *pixel = number);
        let compressed = |image: &Image| {
            let tops = Mutex::new(BTreeSet::new());
            compress_each(image, "test", &cache, |rows| {
                lock(&tops).insert(rows.start);
                [vec![]]
            });
            Vec::from_iter(tops.into_inner().unwrap())
        };
        assert_eq!(compressed(&image), [0, 128, 256, 384]);
        image.pixels[200 * 2048] = 0;
        assert_eq!(compressed(&image), [128]);
        image.pixels[255 * 2048] = 0;
        assert_eq!(compressed(&image), [128, 256]);
    }

    #[test]
    fn a_file_is_the_same_whichever_of_its_bands_come_from_the_cache() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, mut image) =
            (Cache::new(Some(folder.path()), u64::MAX), random_image(Size::new(4001, 170), 3));
        for row in [0, 79, 169] {
            image.pixels[row * 4001 + 7] ^= 0x55;
            for format in [Format::Png, Format::Webp] {
                let Storage::Pixels { encode, decode } = format.storage() else { unreachable!() };
                let file = encode(&image, &cache);
                assert!(file == encode(&image, &Cache::default()));
                assert!(decode(&file, image.size).unwrap().pixels == image.pixels);
            }
        }
    }
}
