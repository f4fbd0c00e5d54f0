//! How near a compressed map is to its source, as a game draws the two, over the pixels that show.

use super::baked::{drawn, presence};
use crate::base::maps::Map;
use crate::base::raster::{Image, Pixel, Rect, psnr, squared_distance};

#[derive(Clone, Copy)]
pub(crate) struct Fidelity {
    map: Map,
    is_premultiplied: bool,
    squares: u64,
    pixels: u64,
}

impl Fidelity {
    pub(crate) fn new(map: Map, is_premultiplied: bool) -> Self {
        Fidelity { map, is_premultiplied, squares: 0, pixels: 0 }
    }

    /// One row of the map before and after, and the same row of the source's albedo and emissive maps.
    pub(crate) fn add(&mut self, rows: [&[Pixel]; 2], albedo: &[Pixel], light: &[Pixel]) {
        let [before, after] = rows.map(|row| drawn(self.map, row, albedo, self.is_premultiplied));
        for ((a, b), presence) in before.into_iter().zip(after).zip(presence(albedo, light)) {
            let shows = u32::from(presence > 0);
            self.squares += u64::from(shows * squared_distance(a, b));
            self.pixels += u64::from(shows);
        }
    }

    pub(crate) fn merge(&mut self, other: Fidelity) {
        self.squares += other.squares;
        self.pixels += other.pixels;
    }

    /// With these parts of whole images added. Without an albedo all is solid, and without an emissive map nothing emits.
    pub(crate) fn over(
        mut self,
        parts: &[Rect],
        images: [&Image; 2],
        [albedo, light]: [Option<&Image>; 2],
    ) -> Self {
        for &Rect { x, y, size } in parts {
            let (solid, dark) = (vec![Pixel::MAX; size.width as usize], vec![0; size.width as usize]);
            for y in y..y + size.height {
                let [before, after, albedo, light] = [Some(images[0]), Some(images[1]), albedo, light]
                    .map(|image| Some(&image?.row(y)[x as usize..][..size.width as usize]));
                self.add(
                    [before, after].map(Option::unwrap_or_default),
                    albedo.unwrap_or(&solid),
                    light.unwrap_or(&dark),
                );
            }
        }
        self
    }

    /// `None` if nothing shows.
    pub(crate) fn psnr(&self) -> Option<f64> {
        let bytes = self.pixels * if self.map.has_alpha() { 4 } else { 3 };
        (bytes > 0).then(|| psnr(self.squares as f64, bytes as f64))
    }
}
