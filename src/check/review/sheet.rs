//! Lays out labelled strips of frames, left to right and then down.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::atlas::manifest::{self, FrameEntry};
use crate::base::filter::resize;
use crate::base::maps::Map;
use crate::base::raster::{Image, Pixel, Rect, Size, paste};
use crate::check::baked::Sprite;

pub(super) const GREEN: [u8; 3] = [120, 220, 140];
pub(super) const RED: [u8; 3] = [255, 90, 90];
pub(super) const AMBER: [u8; 3] = [255, 200, 90];
/// The background behind each frame.
pub(super) const GROUND: [u8; 3] = [58, 62, 66];
/// The background of the sheet.
const PAPER: [u8; 3] = [22, 24, 28];

/// A longer clip is sampled evenly, and a larger frame is shrunk.
const MAX_FRAMES: usize = 16;
const MAX_SIDE: u32 = 256;
const WIDTH: u32 = 2100;
const GAP: u32 = 8;
const LABEL_HEIGHT: u32 = 20;
const LETTER_WIDTH: u32 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as u32;

pub(super) fn opaque([red, green, blue]: [u8; 3]) -> Pixel {
    Pixel::from_le_bytes([red, green, blue, 255])
}

/// The indices of the frames to show: all of them, or `MAX_FRAMES` spread evenly from the first to the last.
pub(super) fn sampled(count: usize) -> impl Iterator<Item = usize> {
    (0..count.min(MAX_FRAMES))
        .map(move |step| if count <= MAX_FRAMES { step } else { step * (count - 1) / (MAX_FRAMES - 1) })
}

/// A box that holds every untrimmed frame of a clip, with their pivots aligned.
#[derive(Clone, Copy)]
pub(super) struct Window {
    size: Size,
    /// In pixels from the box's top left.
    pivot: [f64; 2],
}

impl Window {
    pub(super) fn around<'a>(frames: impl Iterator<Item = &'a FrameEntry> + Clone) -> Window {
        let (size, pivot) = manifest::window(frames);
        Window { size, pivot }
    }

    pub(super) fn width(self) -> usize {
        self.size.width as usize
    }

    /// Row `y` of the window with the sprite placed in it, and zero elsewhere. `row` fetches a row of the sprite.
    pub(super) fn line(self, sprite: &Sprite, y: i32, row: impl FnOnce(i32) -> Vec<Pixel>) -> Vec<Pixel> {
        let [left, top] = [0, 1].map(|axis| (sprite.frame.anchor()[axis] - self.pivot[axis]).round() as i32);
        sprite.line([left, top + y], self.size.width, row)
    }

    /// Builds the window's image from the rows that `paint` gives, and shrinks it to at most `MAX_SIDE`.
    pub(super) fn draw(self, paint: impl Fn(i32) -> Vec<[u8; 3]>) -> Image {
        let Size { width, height } = self.size;
        let image =
            Image { size: self.size, pixels: (0..height as i32).flat_map(paint).map(opaque).collect() };
        let shrink = |side: u32| (side * MAX_SIDE / width.max(height)).max(1);
        if width.max(height) > MAX_SIDE {
            resize(&image, Size::new(shrink(width), shrink(height)), Map::Albedo)
        } else {
            image
        }
    }
}

/// A label over rows of frames of one size.
pub(super) struct Panel {
    pub(super) label: String,
    pub(super) color: [u8; 3],
    pub(super) is_outlined: bool,
    pub(super) rows: Vec<Vec<Image>>,
}

impl Panel {
    fn draw(&self) -> Image {
        const BORDER: u32 = 2;
        let cell = self.rows.iter().flatten().next().map_or(Size::new(0, 0), |frame| frame.size);
        let columns =
            self.rows.iter().map(Vec::len).max().unwrap_or(0).min((WIDTH / (cell.width + 1)) as usize).max(1);
        let lines: Vec<&[Image]> = self.rows.iter().flat_map(|row| row.chunks(columns)).collect();
        let letters: Vec<char> = self.label.chars().take((WIDTH / LETTER_WIDTH) as usize).collect();
        let width = (columns as u32 * (cell.width + 1)).max(letters.len() as u32 * LETTER_WIDTH);
        let inner =
            Size::new(width + 2 * BORDER, LABEL_HEIGHT + lines.len() as u32 * (cell.height + 1) + BORDER);
        let outer = Size::new(inner.width + 2 * BORDER, inner.height + 2 * BORDER);
        let mut panel = Image::filled(outer, opaque(if self.is_outlined { self.color } else { PAPER }));
        let mut put = |x: u32, y: u32, image: &Image| {
            paste(
                &mut panel.pixels,
                outer.width,
                Rect { x: x + BORDER, y: y + BORDER, size: image.size },
                &image.pixels,
            );
        };
        put(0, 0, &Image::filled(inner, opaque(PAPER)));
        (0..).zip(letters).for_each(|(position, own)| {
            put(BORDER + position * LETTER_WIDTH, BORDER, &letter(own, self.color))
        });
        for (row, line) in (0..).zip(lines) {
            for (column, frame) in (0..).zip(line) {
                put(BORDER + column * (cell.width + 1), LABEL_HEIGHT + row * (cell.height + 1), frame);
            }
        }
        panel
    }
}

fn letter(letter: char, color: [u8; 3]) -> Image {
    let find = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
    let raster = find(letter).or_else(|| find('?')).expect("the font has ASCII");
    let ink = |&cover: &u8| {
        let mix = |paper: u8, ink: u8| {
            (u32::from(paper) * u32::from(255 - cover) + u32::from(ink) * u32::from(cover)) / 255
        };
        opaque([0, 1, 2].map(|channel| mix(PAPER[channel], color[channel]) as u8))
    };
    Image {
        size: Size::new(raster.width() as u32, raster.height() as u32),
        pixels: raster.pixels().iter().map(ink).collect(),
    }
}

pub(super) fn lay_out(panels: impl IntoIterator<Item = Panel>) -> Image {
    let (mut placed, mut size, [mut x, mut y]) = (Vec::new(), Size::new(GAP, GAP), [GAP; 2]);
    for image in panels.into_iter().map(|panel| panel.draw()) {
        if x > GAP && x + image.size.width > WIDTH {
            [x, y] = [GAP, size.height];
        }
        let at = Rect { x, y, size: image.size };
        x += image.size.width + GAP;
        size = Size::new(size.width.max(x), size.height.max(y + image.size.height + GAP));
        placed.push((at, image));
    }
    let mut sheet = Image::filled(size, opaque(PAPER));
    placed.iter().for_each(|(at, image)| paste(&mut sheet.pixels, size.width, *at, &image.pixels));
    sheet
}
