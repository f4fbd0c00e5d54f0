//! Shares cells out among pages.
//!
//! If one page holds them all, it is the smallest that is found. Otherwise the cells *spill*: each clip goes on the first
//! of the largest pages with room for all of it, and then each page shrinks. Only a clip too large for an empty page is split.

use std::cmp::Reverse;

use fastrand::Rng;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::bin::{Bin, Method};
use super::search::{Filled, Search, any_two};
use crate::atlas::shape::{PageSizes, Shape};
use crate::base::raster::{Rect, Size};

/// Of a search, in the units of `Bin::effort`. These come to about 0.3 s, and 30 microseconds.
const BASE_EFFORT: usize = 80_000_000;
const EFFORT_FOR_EACH_CELL: usize = 8000;
/// Bounds the frames of all the spills that one method tries, and the cells of all those that are then shrunk.
const FRAMES_SPILT: usize = 30_000;
const CELLS_SHRUNK: usize = 5000;

pub(super) struct Paging<'a> {
    /// Of each distinct cell. Each must fit the largest page.
    pub(super) sizes: &'a [Size],
    /// For each frame of each clip, the position of its cell in `sizes`.
    pub(super) clips: &'a [Vec<usize>],
    pub(super) pages: PageSizes,
    pub(super) methods: &'a [Method],
    /// Whether several pages may differ in size.
    pub(super) shrinks: bool,
}

pub(super) struct Paged {
    pub(super) pages: Vec<Filled>,
    /// The page of each frame of each clip.
    pub(super) homes: Vec<Vec<usize>>,
}

struct OpenPage {
    bin: Bin,
    free_area: usize,
    cells: IndexMap<usize, Rect, FxBuildHasher>,
}

impl OpenPage {
    /// Places all of `cells` or none, and returns whether they fitted. A cell already on the page is shared.
    fn take(&mut self, cells: &[usize], sizes: &[Size]) -> bool {
        let new = || cells.iter().copied().filter(|cell| !self.cells.contains_key(cell));
        let Some(free_area) = self.free_area.checked_sub(new().map(|cell| sizes[cell].area()).sum()) else {
            return false;
        };
        let before = (cells.len() > 1).then(|| self.bin.clone());
        let placed: Option<Vec<_>> = new().map(|cell| Some((cell, self.bin.place(sizes[cell])?))).collect();
        let Some(placed) = placed else {
            before.into_iter().for_each(|bin| self.bin = bin);
            return false;
        };
        self.free_area = free_area;
        self.cells.extend(placed);
        true
    }
}

impl Paged {
    /// Less is better. The last page counts for less, as shrinking will repack it.
    fn promise(&self) -> (usize, usize) {
        let waste =
            |page: &Filled| page.size.area() - page.cells.iter().map(|(_, at)| at.size.area()).sum::<usize>();
        let (last, full) = self.pages.split_last().expect("there is a page");
        (self.pages.len(), full.iter().map(waste).sum::<usize>() + waste(last) / 3)
    }
}

impl Paging<'_> {
    pub(super) fn run(&self) -> Paged {
        if let Some(page) = self.search(&Vec::from_iter(0..self.sizes.len()), None, 1) {
            return Paged {
                pages: vec![page],
                homes: self.clips.iter().map(|clip| vec![0; clip.len()]).collect(),
            };
        }
        let mut spills: Vec<_> = self.methods.par_iter().map(|&method| self.best_spill(method)).collect();
        spills.sort_by_cached_key(Paged::promise);
        let fewest = spills[0].pages.len();
        spills.retain(|spill| spill.pages.len() == fewest);
        // Many cells fill a page about as well in any way.
        spills.truncate((CELLS_SHRUNK / self.sizes.len()).clamp(1, 4));
        let searches = spills.len() * fewest;
        let shrink = |page: Filled| {
            let cells = Vec::from_iter(page.cells.iter().map(|(cell, _)| *cell));
            self.search(&cells, Some(page), searches).expect("one way was known")
        };
        if self.shrinks {
            spills
                .par_iter_mut()
                .for_each(|spill| spill.pages = spill.pages.par_drain(..).map(shrink).collect());
        }
        let area = |paged: &Paged| paged.pages.iter().map(|page| page.size.area()).sum::<usize>();
        spills.into_iter().min_by_key(area).expect("there is a method")
    }

    /// `searches` is how many share the base effort.
    fn search(&self, cells: &[usize], known: Option<Filled>, searches: usize) -> Option<Filled> {
        let effort = BASE_EFFORT / searches + EFFORT_FOR_EACH_CELL * cells.len();
        Search::new(self.sizes, cells, self.pages, known).run(self.methods, effort)
    }

    /// Starts with the clips in the method's order, and keeps each small change that is no worse.
    fn best_spill(&self, method: Method) -> Paged {
        let distinct =
            |cells: &Vec<usize>| Vec::from_iter(IndexSet::<usize>::from_iter(cells.iter().copied()));
        let sorted =
            Vec::from_iter(self.clips.iter().map(|cells| method.sorted(&distinct(cells), self.sizes)));
        let mut order = Vec::from_iter(0..self.clips.len());
        order.sort_by_cached_key(|&clip| Reverse(method.priority(self.sizes[sorted[clip][0]])));
        let (mut limit, mut random) = (self.pages.largest, Rng::with_seed(0));
        let mut best = self.spill(method, &sorted, &order, limit);
        let frames: usize = self.clips.iter().map(Vec::len).sum();
        let changes = if method.takes_any_order() { FRAMES_SPILT / frames } else { 0 };
        for _ in 0..changes.min(4 * order.len().pow(2)) {
            let ([a, b], tried) = match self.pages.shape == Shape::Any && self.shrinks && random.u32(..3) == 0
            {
                true => ([0, 0], self.lower_limit(&mut random)),
                false => (any_two(&mut random, order.len()), limit),
            };
            order.swap(a, b);
            match self.spill(method, &sorted, &order, tried) {
                other if other.promise() <= best.promise() => (best, limit) = (other, tried),
                _ => order.swap(a, b),
            }
        }
        best
    }

    /// A little narrower or shorter than the largest page. That leaves some small cells to fill the gaps of the last.
    fn lower_limit(&self, random: &mut Rng) -> Size {
        let largest @ Size { width, height } = self.pages.largest;
        let least = self.sizes.iter().copied().fold(largest.scaled(0.75), Size::max);
        match random.bool() {
            true => Size::new(random.u32(least.width..=width), height),
            false => Size::new(width, random.u32(least.height..=height)),
        }
    }

    /// `sorted` has the distinct cells of each clip, and `order` the clips.
    fn spill(&self, method: Method, sorted: &[Vec<usize>], order: &[usize], largest: Size) -> Paged {
        let mut open = Vec::<OpenPage>::new();
        let least = self.sizes.iter().copied().fold(largest, Size::min);
        // The first page that takes them all, which may be a new one.
        let mut find_room = |cells: &[usize]| {
            open.iter_mut().position(|page| page.take(cells, self.sizes)).or_else(|| {
                let mut page = OpenPage {
                    bin: method.open(largest, least),
                    free_area: largest.area(),
                    cells: IndexMap::default(),
                };
                page.take(cells, self.sizes).then(|| {
                    open.push(page);
                    open.len() - 1
                })
            })
        };
        let mut homes = vec![Vec::new(); self.clips.len()];
        for &clip in order {
            // Keep a clip on one page if possible, so that a game can play it without switching textures.
            let together = find_room(&sorted[clip]);
            let home = |&cell: &usize| together.or_else(|| find_room(&[cell])).expect("a cell fits a page");
            homes[clip] = self.clips[clip].iter().map(home).collect();
        }
        let sizes = if self.shrinks { self.pages } else { PageSizes::fixed(largest) };
        Paged {
            pages: open
                .into_iter()
                .map(|page| Filled::new(page.cells.into_iter().collect(), sizes))
                .collect(),
            homes,
        }
    }
}
