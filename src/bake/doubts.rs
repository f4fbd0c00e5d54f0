//! The warnings and notes that can be given only once the frames are known.

use super::atlas::Atlas;
use super::frames::CutClip;
use crate::atlas::export::Export;
use crate::atlas::{Cut, Style};
use crate::base::code::Code;
use crate::base::maps::Map;
use crate::base::problem::{Problem, count};
use crate::base::table::Named;
use crate::codec::format::Scheme;
use crate::recipe::Recipe;

pub(super) fn about(recipe: &Recipe, atlas: &Atlas) -> Vec<Problem> {
    // A grid has many pages and no padding by design.
    let if_packed = |problem: Option<Problem>| problem.filter(|_| recipe.packing.style != Style::Grid);
    let of_atlas = [
        if_packed(spill(recipe, atlas)),
        light(recipe, atlas),
        if_packed(bleeding(recipe, atlas)),
        partial_blocks(recipe, atlas),
    ];
    let of_atlas = of_atlas.into_iter().flatten().map(|problem| problem.in_file(&recipe.file));
    atlas.clips.iter().filter_map(blank_frames).chain(of_atlas).collect()
}

fn blank_frames(CutClip { clip, cuts, .. }: &CutClip) -> Option<Problem> {
    let problem = match cuts.iter().rposition(|cut| !cut.is_blank).map(|last| last + 1) {
        None => Problem::new(Code::BlankClip, format!("every frame of `{}` is blank", clip.name))
            .with_hint("check its source and its parameters"),
        Some(drawn) if drawn < cuts.len() && clip.takes_whole_grid => {
            let message =
                format!("the sheet of `{}` ends in {}", clip.name, count(cuts.len() - drawn, "blank cell"));
            Problem::new(Code::BlankTail, message)
                .with_hint(format!("to leave them out, add `\"frames\": {drawn}`"))
        }
        Some(_) => return None,
    };
    Some(problem.at(&clip.origin))
}

fn spill(recipe: &Recipe, atlas: &Atlas) -> Option<Problem> {
    let pages = Some(atlas.layout.pages.len()).filter(|&pages| pages > recipe.max_pages)?;
    let trim = if recipe.packing.trim { "" } else { "set `atlas.trim` or " };
    let cost = match recipe.max_pages {
        1 => "and a game that ignores `page` shows only the first".to_owned(),
        most => format!("and `atlas.maxPages` is {most}"),
    };
    let size = if recipe.packing.is_tight() { "maxSize" } else { "size" };
    let problem = Problem::new(Code::SeveralPages, format!("the atlas spills onto {pages} pages, {cost}"));
    Some(problem.with_hint(format!(
        "{trim}raise `atlas.{size}`; or, if the game reads `page`, raise `atlas.maxPages`"
    )))
}

/// An emissive map that holds nothing, or that an export cannot name.
fn light(recipe: &Recipe, atlas: &Atlas) -> Option<Problem> {
    let emitting = names(atlas, |cut| cut.emits);
    let sheet = recipe.exports.iter().find(|&&export| export != Export::Cocos);
    match (emitting, sheet) {
        _ if !recipe.look.has(Map::Emissive) => None,
        (None, _) => Some(
            Problem::new(Code::BlankMap, "the emissive map is all black")
                .with_hint("to save its memory, leave \"emissive\" out of `maps`"),
        ),
        (Some(clips), Some(export)) => {
            let message = format!(
                "the `{}` export has no emissive map, so it lacks the light of {clips}",
                export.name()
            );
            let hint = "leave \"emissive\" out of `maps`, and the light is folded into the albedo";
            Some(Problem::new(Code::LightNotExported, message).with_hint(hint))
        }
        (Some(_), None) => None,
    }
}

fn partial_blocks(recipe: &Recipe, atlas: &Atlas) -> Option<Problem> {
    recipe.formats.iter().find(|format| format.scheme() == Some(Scheme::Bc))?;
    let page =
        atlas.layout.pages.iter().position(|page| page.size.to_array().iter().any(|side| side % 4 != 0))?;
    let (name, size) = (recipe.stem(page, Map::Albedo), atlas.layout.pages[page].size);
    let message = format!(
        "the page `{name}` is {size}, and Direct3D and WebGL load BC only if its sides are multiples of 4"
    );
    Some(
        Problem::new(Code::PartialBlocks, message)
            .with_hint("change the `frame`, `columns` or `atlas` key that sets its size"),
    )
}

fn bleeding(recipe: &Recipe, atlas: &Atlas) -> Option<Problem> {
    let has_neighbours = atlas.layout.pages.iter().any(|page| page.cells.len() > 1);
    let clips =
        names(atlas, |cut| cut.fills_cell).filter(|_| recipe.packing.padding == 0 && has_neighbours)?;
    let message =
        format!("with `atlas.padding` 0, filtering mixes the edges of {clips} with their neighbours");
    Some(
        Problem::new(Code::NoPadding, message)
            .with_hint("set `atlas.padding` to 1 or more, unless the game does not filter"),
    )
}

/// The first few clips that have such a frame, for a message. `None` if there are none.
fn names(atlas: &Atlas, is_such: impl Fn(&Cut) -> bool) -> Option<String> {
    const MOST: usize = 8;
    let clips = atlas.clips.iter().filter(|clip| clip.cuts.iter().any(&is_such));
    let mut names = Vec::from_iter(clips.map(|CutClip { clip, .. }| format!("`{}`", clip.name)));
    if names.len() > MOST {
        names = [&names[..MOST], &[format!("and {} more", names.len() - MOST)]].concat();
    }
    (!names.is_empty()).then(|| names.join(", "))
}
