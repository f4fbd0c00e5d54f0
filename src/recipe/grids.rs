//! What a grid layout asks of the clips: each must fit a page, and give its files a name of their own.

use rustc_hash::FxHashMap;

use super::output::file_stem;
use super::resolved::Recipe;
use crate::atlas::Style;
use crate::base::code::Code;
use crate::base::maps::Map;
use crate::base::problem::{Problem, count};
use crate::base::raster::Size;
use crate::files::names::folded;
use crate::frames::source::Clip;

impl Recipe {
    pub(super) fn grid_problems(&self) -> Vec<Problem> {
        let (mut problems, mut owners) = (Vec::new(), FxHashMap::default());
        for (page, clip) in self.clips.iter().enumerate().filter(|_| self.packing.style == Style::Grid) {
            let clash = self.look.maps.iter().map(|&map| self.stem(page, map)).find_map(|stem| {
                let other = owners.insert(folded(&stem), &clip.name)?;
                let message =
                    format!("`{other}` and `{}` would both be written to files named `{stem}`", clip.name);
                Some(Problem::new(Code::BadName, message).with_hint("rename one of them"))
            });
            let bad_name = file_stem(&self.stem(page, Map::Albedo).into()).err();
            let too_large =
                [clip].into_iter().chain(clip.replaced.as_deref()).find_map(|own| self.too_large(own));
            let own = [bad_name, clash, too_large, spare_cells(clip)];
            problems.extend(own.into_iter().flatten().map(|problem| problem.at(&clip.origin)));
        }
        problems
    }

    fn too_large(&self, clip: &Clip) -> Option<Problem> {
        let (grid, frame, page, largest) =
            (clip.settings.grid(), clip.frame_size(0), page_size(clip), self.packing.pages.largest);
        let message =
            format!("a grid of {grid} frames of {frame} is {page}, and a page is at most {largest}");
        let other = if self.packing.pages.is_fixed { ", or raise `atlas.size`" } else { "" };
        let hint = format!("change `columns`, or use fewer or smaller frames{other}");
        (!largest.holds(page)).then(|| Problem::new(Code::FrameTooLarge, message).with_hint(hint))
    }
}

fn page_size(clip: &Clip) -> Size {
    let (grid, frame) = (clip.settings.grid(), clip.frame_size(0));
    Size::new(grid.width * frame.width, grid.height * frame.height)
}

fn spare_cells(clip: &Clip) -> Option<Problem> {
    let (grid, frames) = (clip.settings.grid(), clip.settings.frames);
    let spare = Some(grid.area() - frames as usize).filter(|&spare| spare > 0)?;
    let message = format!(
        "the {grid} grid of `{}` has {}, and some engines play every cell",
        clip.name,
        count(spare, "empty cell")
    );
    let squarest =
        (frames.isqrt()..=frames).find(|columns| frames % columns == 0 && columns * columns >= frames)?;
    let hint = format!("to fill it, set `columns` to {squarest}, or `frames` to {}", grid.area());
    Some(Problem::new(Code::GridNotFull, message).with_hint(hint))
}
