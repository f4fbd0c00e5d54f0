//! Reads Aseprite files. The `aseprite-loader` crate parses them and blends pixels; which cels are drawn, in what order
//! and how strongly follows the file specification here, as the crate ignores groups, cel opacity and z-index.

use std::ops::Range;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::file::{File, parse_file};
use aseprite_loader::binary::header::Header;
use aseprite_loader::binary::image::Image as CelImage;
use aseprite_loader::binary::palette::Palette;
use aseprite_loader::binary::scalars::Color;
use aseprite_loader::loader::{AsepriteFile, Frame, FrameCel, Layer, LayerSelection};
use serde::Serialize;

use super::animation::{DecodeError, FrameAt, UNTIMED_SECONDS};
use crate::base::limits::IMAGE_SIDE;
use crate::base::raster::{Image, Pixel, Size};
use crate::frames::source::timeline::{Run, SliceKey, Tag, Timeline, slice_pivots};

// Bits of the header's flags, and of a layer's.
const HAS_LAYER_OPACITY: u32 = 1;
const HAS_GROUP_OPACITY: u32 = 2;
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

/// Which layers a clip draws, by their names or those of their groups. With neither list, it draws the visible ones.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Layers {
    /// Only these, even if they are hidden in the file.
    pub(crate) shown: Vec<String>,
    pub(crate) hidden: Vec<String>,
}

pub(super) fn is_aseprite(start: &[u8]) -> bool {
    start.get(4..6) == Some(&[0xe0, 0xa5])
}

fn parse(bytes: &[u8]) -> Result<File<'_>, DecodeError> {
    // The crate's own error would print the rest of the file.
    let file = parse_file(bytes).map_err(|_| "it is damaged or cut short")?;
    if file.frames.is_empty() { Err("it has no frames".into()) } else { Ok(file) }
}

/// The canvas's size, the timeline, and the names of the layers.
pub(super) fn describe(bytes: &[u8]) -> Result<(Size, Timeline, Vec<String>), DecodeError> {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    let file = parse(bytes)?;
    let size = Size::new(file.header.width.into(), file.header.height.into());
    let tags = file.tags.iter().map(|tag| {
        let (low, high, way) =
            ((*tag.frames.start()).into(), (*tag.frames.end()).into(), tag.animation_direction);
        let (first, last) = if matches!(way, Reverse | PingPongReverse) { (high, low) } else { (low, high) };
        let returns = matches!(way, PingPong | PingPongReverse);
        Tag::aseprite(tag.name, Run { first, last }, returns, tag.animation_repeat.into())
    });
    let slices = Vec::from_iter(file.slices.iter().map(|slice| {
        let keys = slice.slice_keys.iter().map(|key| SliceKey {
            frame: key.frame_number,
            bounds: [key.x.into(), key.y.into(), key.width.into(), key.height.into()],
            pivot: key.pivot.map(|pivot| [pivot.x.into(), pivot.y.into()]),
        });
        (slice.name, keys.collect())
    }));
    let as_fraction =
        |(frame, [x, y]): (u32, [f64; 2])| (frame, [x / f64::from(size.width), y / f64::from(size.height)]);
    let seconds = |milliseconds: u16| {
        if milliseconds == 0 { UNTIMED_SECONDS } else { f64::from(milliseconds) / 1000.0 }
    };
    let timeline = Timeline {
        seconds: file.frames.iter().map(|frame| seconds(frame.duration)).collect(),
        tags: tags.collect(),
        pivots: slice_pivots(&slices).into_iter().map(as_fraction).collect(),
        ..Timeline::default()
    };
    Ok((size, timeline, file.layers.iter().map(|layer| layer.name.to_owned()).collect()))
}

/// The opacity of each layer with that of its groups, or `None` if it is not drawn.
fn opacities(file: &File, layers: &Layers) -> Vec<Option<u8>> {
    /// What a group hands down.
    #[derive(Clone, Copy)]
    struct State {
        is_drawn: bool,
        is_banned: bool,
        opacity: u8,
    }
    let mut groups = vec![State { is_drawn: layers.shown.is_empty(), is_banned: false, opacity: 255 }];
    let opacity = |layer: &LayerChunk| {
        groups.truncate(usize::from(layer.child_level) + 1);
        let (above, flags) = (groups[groups.len() - 1], layer.flags.bits());
        let is_in = |names: &[String]| names.iter().any(|name| name == layer.name);
        let needed = if layer.layer_type == LayerType::Group { HAS_GROUP_OPACITY } else { HAS_LAYER_OPACITY };
        let own = State {
            is_drawn: is_in(&layers.shown) || (above.is_drawn && flags & (VISIBLE | REFERENCE) == VISIBLE),
            is_banned: above.is_banned || is_in(&layers.hidden),
            opacity: multiply(
                above.opacity,
                if file.header.flags & needed == 0 { 255 } else { layer.opacity },
            ),
        };
        groups.push(own);
        (own.is_drawn && !own.is_banned).then_some(own.opacity)
    };
    file.layers.iter().map(opacity).collect()
}

fn multiply(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 127) / 255) as u8
}

/// One layer's pixels in one frame.
struct Cel {
    /// The crate's `FrameCel`, less its indices.
    origin: (i16, i16),
    size: (u16, u16),
    /// Where its pixels are in the file.
    data: Range<usize>,
    is_compressed: bool,
    blend_mode: BlendMode,
    opacity: u8,
}

/// A frame's drawn cels, from the bottom up. `bytes` is what `file` was parsed from.
fn cels(file: &File, bytes: &[u8], frame: usize, opacities: &[Option<u8>]) -> Result<Vec<Cel>, DecodeError> {
    let mut placed = Vec::from_iter(file.frames[frame].cels.iter().flatten());
    placed.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
    let mut cels = Vec::new();
    for cel in placed {
        let number = usize::from(cel.layer_index);
        let (layer, Some(opacity)) = (&file.layers[number], opacities[number]) else { continue };
        let content = match cel.content {
            CelContent::LinkedCel { frame_position } => {
                let original = file
                    .frames
                    .get(usize::from(frame_position))
                    .and_then(|frame| frame.cels[number].as_ref());
                &original.ok_or("a cel is linked to nothing")?.content
            }
            _ => &cel.content,
        };
        let CelContent::Image(image) = content else {
            return Err(format!(
                "its layer `{}` is a tilemap; convert it to a plain layer, or hide it",
                layer.name
            )
            .into());
        };
        if u32::from(image.width.max(image.height)) > IMAGE_SIDE {
            return Err(format!("a cel is over the limit of {IMAGE_SIDE} a side").into());
        }
        let start = image.data.as_ptr().addr() - bytes.as_ptr().addr();
        cels.push(Cel {
            origin: (cel.x, cel.y),
            size: (image.width, image.height),
            data: start..start + image.data.len(),
            is_compressed: image.compressed,
            blend_mode: layer.blend_mode,
            opacity: multiply(opacity, cel.opacity),
        });
    }
    Ok(cels)
}

pub(super) fn play(bytes: Vec<u8>, layers: &Layers) -> Result<FrameAt, DecodeError> {
    let file = parse(&bytes)?;
    let opacities = opacities(&file, layers);
    let frames = (0..file.frames.len()).map(|frame| cels(&file, &bytes, frame, &opacities));
    let frames = frames.collect::<Result<Vec<_>, _>>()?;
    let (header, palette) = (file.header, file.palette.as_ref().map(|palette| palette.colors));
    // In a background layer, the palette's transparent index is a colour like any other.
    let has_background = file
        .layers
        .iter()
        .zip(&opacities)
        .any(|(layer, opacity)| opacity.is_some() && layer.flags.bits() & BACKGROUND != 0);
    let below = palette.filter(|_| has_background).map_or(0, |colors| {
        let Color { red, green, blue, .. } = colors[usize::from(header.transparent_index)];
        Pixel::from_le_bytes([red, green, blue, 255])
    });
    Ok(Box::new(move |frame| {
        let mut canvas = Image::filled(Size::new(header.width.into(), header.height.into()), below);
        for cel in frames.get(frame as usize).ok_or("it is cut short")? {
            alone(header, palette, cel, &bytes).render_frame(
                0,
                bytemuck::cast_slice_mut(&mut canvas.pixels),
                &LayerSelection::All,
            )?;
        }
        Ok(canvas)
    }))
}

/// A sprite of just one cel, for the crate to blend onto a canvas.
fn alone<'a>(header: Header, palette: Option<[Color; 256]>, cel: &Cel, bytes: &'a [u8]) -> AsepriteFile<'a> {
    let &Cel { origin, size, is_compressed: compressed, blend_mode, opacity, .. } = cel;
    let palette = palette.map(|colors| Palette { colors });
    AsepriteFile {
        file: File { header, palette, layers: vec![], frames: vec![], tags: vec![], slices: vec![] },
        layers: vec![Layer {
            name: String::new(),
            opacity,
            blend_mode,
            visible: true,
            layer_type: LayerType::Normal,
        }],
        frames: vec![Frame {
            duration: 0,
            origin: (0, 0),
            cels: vec![FrameCel { origin, size, layer_index: 0, image_index: 0 }],
        }],
        tags: vec![],
        images: vec![CelImage { width: size.0, height: size.1, data: &bytes[cel.data.clone()], compressed }],
    }
}
