//! Composites the frames of a GIF or an APNG, each of which may update only a rectangle of the canvas.

use crate::base::raster::{Image, Pixel, Rect, Size, paste};

/// What becomes of a patch's area once its frame has been shown.
#[derive(Clone, Copy)]
pub(super) enum Disposal {
    Keep,
    Clear,
    /// Back to what was there before the patch.
    Restore,
}

/// A frame as the file stores it: a rectangle to draw on the canvas, with its top left at `corner`.
pub(super) struct Patch {
    pub(super) corner: [u32; 2],
    pub(super) image: Image,
    /// Whether the patch is alpha-blended over the canvas. If not, it replaces the pixels, alpha included.
    pub(super) blends: bool,
    pub(super) disposal: Disposal,
}

pub(super) struct Canvas(Image);

impl Canvas {
    pub(super) fn new(size: Size) -> Self {
        Canvas(Image::filled(size, 0))
    }

    /// Returns the whole frame with the patch drawn, clipped to the canvas, and applies the patch's disposal.
    pub(super) fn show(&mut self, Patch { corner: [x, y], image, blends, disposal }: Patch) -> Image {
        let Size { width, height } = self.0.size;
        let size = Size::new(
            image.size.width.min(width.saturating_sub(x)),
            image.size.height.min(height.saturating_sub(y)),
        );
        let mut frame = self.0.clone();
        if size.area() == 0 {
            return frame;
        }
        let (area, mut pixels) = (Rect { x, y, size }, image.crop(Rect { x: 0, y: 0, size }).pixels);
        if blends {
            pixels
                .iter_mut()
                .zip(self.0.crop(area).pixels)
                .for_each(|(above, below)| *above = over(*above, below));
        }
        paste(&mut frame.pixels, width, area, &pixels);
        match disposal {
            Disposal::Keep => paste(&mut self.0.pixels, width, area, &pixels),
            Disposal::Clear => paste(&mut self.0.pixels, width, area, &vec![0; size.area()]),
            Disposal::Restore => {}
        }
        frame
    }
}

/// Source-over blending with straight alpha. It uses integers, so that an opaque pixel stays exactly opaque.
fn over(above: Pixel, below: Pixel) -> Pixel {
    let [top, bottom] = [above, below].map(|pixel| pixel.to_le_bytes().map(u32::from));
    if top[3] == 0 {
        return below;
    }
    let weights = [top[3] * 255, bottom[3] * (255 - top[3])];
    let total = weights[0] + weights[1];
    let mix = |channel: usize| (top[channel] * weights[0] + bottom[channel] * weights[1] + total / 2) / total;
    Pixel::from_le_bytes([mix(0), mix(1), mix(2), (total + 127) / 255].map(|byte| byte as u8))
}
