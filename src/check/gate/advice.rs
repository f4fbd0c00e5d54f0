//! What each check means to an artist, and what to do when it fails.

use serde::Serialize;

use super::criteria::Check;

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Advice {
    meaning: &'static str,
    pub(super) remedy: &'static str,
}

impl Advice {
    pub(crate) fn on(check: Check) -> Advice {
        let [meaning, remedy] = match check {
            Check::Files => {
                ["How many baked files are missing, damaged or changed since the bake.", "Bake again."]
            }
            Check::PageSize => [
                "How many sides of its page are not a power of two, which some GPUs need.",
                "Give `atlas.size` a power of two.",
            ],
            Check::Memory => [
                "The MiB that the whole atlas takes on a GPU.",
                "Use fewer or smaller frames, fewer maps, `atlas.trim` or a larger `block`.",
            ],
            Check::Download => [
                "The MiB that a player downloads for the whole atlas.",
                "Use fewer or smaller frames, fewer `formats` or a larger `block`.",
            ],
            Check::Visible => [
                "How many pixels show in the fullest frame. With none, the clip is blank.",
                "Check its parameters, its opacity, and that it lies within the frame.",
            ],
            Check::Edge => [
                "How strongly the picture touches the frame's border, from 0 to 255. A game shows a hard cut there.",
                "Make the picture smaller or the frame larger, move the pivot, or use less glow.",
            ],
            Check::Halo => [
                "How much darker the clear pixels beside the outline are. Filtering makes a dark fringe of that.",
                "Raise `atlas.dilate`, or use premultiplied `alpha`.",
            ],
            Check::NormalLength => [
                "How far the normals are from unit length, which makes the lighting uneven.",
                "Use a smaller `block` for normals, or mend the painted normal map.",
            ],
            Check::NormalBlue => [
                "The mean blue of the normals. At 128 or less they face away from the viewer.",
                "Lower `depth`, or check that the painted map is in tangent space.",
            ],
            Check::Motion => [
                "The largest change from one frame to the next, from 0 to 255. A clip that stands still wastes its frames.",
                "Animate it, or set `frames` to 1.",
            ],
            Check::Loop => [
                "The step from the last frame to the first, over the largest other step. A large one shows as a jump.",
                "Make it end as it began, give a simulation more `warmup`, or turn `loop` off.",
            ],
            Check::Seam => [
                "The step across the tile's border, over the largest step inside. A large one shows as a line.",
                "Make the picture join up across its borders, or turn `tile` off.",
            ],
            Check::AstcPsnr => [
                "How near the ASTC blocks are to the source, in decibels.",
                "Use a smaller `block` or a higher `quality`, or soften fine noise.",
            ],
            Check::BcPsnr => [
                "How near the BC blocks are to the source, in decibels.",
                "Use a higher `quality`, or soften fine noise.",
            ],
            Check::MipDrift => [
                "How much a frame's colour or coverage changes between mip levels, from 0 to 255. It shows as a pop at a distance.",
                "Use more `atlas.padding`, or fewer `atlas.mipLevels`.",
            ],
            Check::Ghosting => [
                "The double image when frames are blended along the motion map, over that of a cross-fade.",
                "Use more frames, so that each moves less, or leave `motion` out of `maps`.",
            ],
            Check::SixWayLight => [
                "How much light the six-way maps let through, from 0 to 255. With too little, a game draws it black.",
                "Make the smoke thinner.",
            ],
            Check::Connected => [
                "The share of the silhouette that is in its largest piece.",
                "Attach loose parts to the right node, or `hide` them.",
            ],
            Check::Upright => [
                "The idle body's height over its width. A low one may be lying down.",
                "Turn the model upright, or waive this for a creature that is wide.",
            ],
            Check::Centred => [
                "How far the idle body stands from its pivot, in body heights.",
                "Put the model's feet at its origin, or `hide` what pulls it aside.",
            ],
            Check::ScaleMin => [
                "The idle body's height, as a share of the frame's. A small one wastes the frame.",
                "Draw the actor larger, or use a smaller `frame`.",
            ],
            Check::ScaleMax => [
                "The idle body's height, as a share of the frame's. A large one leaves no room to move.",
                "Draw the actor smaller, or use a larger `frame`.",
            ],
        };
        Advice { meaning, remedy }
    }
}
