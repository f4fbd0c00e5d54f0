//! Looks for the smallest page that holds some cells.
//!
//! A *trial* has a width, a method and an order of the cells. It packs into the tallest page of that width that would beat
//! the best so far, and is judged by the area that it has to leave out. First many trials are made once each. Then, in
//! rounds, ever fewer of the most promising shuffle their orders a little at a time, and keep each change that is no worse.
//!
//! The search stops after a set amount of work rather than time, so its result is the same on every machine.

use fastrand::Rng;

use super::bin::Method;
use crate::atlas::shape::PageSizes;
use crate::base::raster::{Rect, Size};

/// Cells in their places on one page.
pub(super) struct Filled {
    pub(super) size: Size,
    /// By their positions in the list of all sizes.
    pub(super) cells: Vec<(usize, Rect)>,
}

impl Filled {
    /// On the smallest page that holds them as they lie.
    pub(super) fn new(cells: Vec<(usize, Rect)>, pages: PageSizes) -> Filled {
        let corner = Rect { x: 0, y: 0, size: Size::new(1, 1) };
        Filled { size: pages.around(cells.iter().map(|(_, at)| *at).fold(corner, Rect::union).size), cells }
    }
}

/// How many trials each round keeps. The rounds and the first trials get equal shares of the effort.
const SURVIVORS: [usize; 3] = [128, 32, 4];
/// A trial needs about this effort for each cell before shuffling pays, so a large set keeps fewer trials.
const EFFORT_FOR_SHUFFLING: usize = 2000;

struct Trial {
    width: u32,
    method: Method,
    order: Vec<usize>,
    /// The share of its page that it last left empty.
    waste: f64,
}

pub(super) struct Search<'a> {
    sizes: &'a [Size],
    /// By their positions in `sizes`.
    cells: &'a [usize],
    pages: PageSizes,
    /// The area of the cells, their least sides, and their greatest.
    needed: usize,
    least: Size,
    greatest: Size,
    /// In the units of `Bin::effort`.
    spent: usize,
    best: Option<Filled>,
}

/// Two positions in an order, to swap. Near ones are likelier, as a far swap mostly spoils a good order.
pub(super) fn any_two(random: &mut Rng, length: usize) -> [usize; 2] {
    let (length, reach) = (length as u32, 2 + random.u32(..=length as u32 / 8));
    let first = random.u32(..length);
    [first, (first + random.u32(1..=reach)).min(length - 1)].map(|position| position as usize)
}

impl<'a> Search<'a> {
    /// `known` is a way to hold the cells, if there is one.
    pub(super) fn new(
        sizes: &'a [Size],
        cells: &'a [usize],
        pages: PageSizes,
        known: Option<Filled>,
    ) -> Self {
        let own = || cells.iter().map(|&cell| sizes[cell]);
        let (least, greatest) =
            (own().fold(pages.largest, Size::min), own().fold(Size::new(1, 1), Size::max));
        Search {
            sizes,
            cells,
            pages,
            needed: own().map(Size::area).sum(),
            least,
            greatest,
            spent: 0,
            best: known,
        }
    }

    /// `None` if no page is known or found.
    pub(super) fn run(mut self, methods: &[Method], effort: usize) -> Option<Filled> {
        let share = effort / (1 + SURVIVORS.len());
        let (mut trials, mut random) = (self.first_trials(methods, share), Rng::with_seed(0));
        for survivors in SURVIVORS {
            trials.retain(|trial| trial.method.takes_any_order() && self.page(trial.width).is_some());
            trials.sort_by(|a, b| a.waste.total_cmp(&b.waste));
            trials.truncate(survivors.min(effort / EFFORT_FOR_SHUFFLING / self.cells.len()).max(1));
            let each = share / trials.len().max(1);
            trials.iter_mut().for_each(|trial| self.shuffle(trial, each, &mut random));
        }
        self.best
    }

    fn first_trials(&mut self, methods: &[Method], effort: usize) -> Vec<Trial> {
        let (orders, mut trials) =
            (Vec::from_iter(methods.iter().map(|method| method.sorted(self.cells, self.sizes))), Vec::new());
        let widths = self.widths(&orders[0]);
        // Powers of two are few, and the wider ones must be reached if the narrower fail.
        let effort = if self.pages.are_powers_of_two() { usize::MAX } else { effort };
        // The likelier a method, the more widths it gets to try.
        let mut pairs = Vec::from_iter(
            (0..widths.len()).flat_map(|width| (0..methods.len()).map(move |method| (width, method))),
        );
        pairs.sort_by_key(|(width, method)| (width + 1) * (method + 1));
        for (width, method) in pairs.into_iter().map(|(width, method)| (widths[width], method)) {
            if self.spent <= effort && self.page(width).is_some() {
                let mut trial =
                    Trial { width, method: methods[method], order: orders[method].clone(), waste: 1.0 };
                while self.attempt(&mut trial, usize::MAX) == Some(0) {}
                trials.push(trial);
            }
        }
        trials
    }

    fn shuffle(&mut self, trial: &mut Trial, effort: usize, random: &mut Rng) {
        let (end, mut left_out) = (self.spent + effort, usize::MAX);
        // A few cells have only so many orders.
        for _ in 0..4 * self.cells.len().pow(2) {
            if self.spent > end || self.page(trial.width).is_none() {
                break;
            }
            let [a, b] = any_two(random, self.cells.len());
            if self.sizes[trial.order[a]] == self.sizes[trial.order[b]] {
                // That changes nothing, but the loop must end even if all are alike.
                self.spent += 8;
                continue;
            }
            trial.order.swap(a, b);
            match self.attempt(trial, left_out) {
                // The page to beat is smaller now.
                Some(0) => left_out = usize::MAX,
                Some(area) => left_out = area,
                None => trial.order.swap(a, b),
            }
        }
    }

    /// The tallest of this width that would beat the best, unless it is plainly too small.
    fn page(&self, width: u32) -> Option<Size> {
        let area = self.best.as_ref().map_or(usize::MAX, |best| best.size.area() - 1);
        self.pages.tallest(width, area).filter(|page| page.area() >= self.needed && page.holds(self.greatest))
    }

    /// Returns the area of the cells that found no room, unless that is more than `tolerated`.
    fn attempt(&mut self, trial: &mut Trial, tolerated: usize) -> Option<usize> {
        let page = self.page(trial.width)?;
        let (mut bin, mut placed, mut left_out) =
            (trial.method.open(page, self.least), Vec::with_capacity(trial.order.len()), 0);
        for &cell in &trial.order {
            self.spent += bin.effort();
            match bin.place(self.sizes[cell]) {
                Some(at) => placed.push((cell, at)),
                None => left_out += self.sizes[cell].area(),
            }
            if left_out > tolerated {
                return None;
            }
        }
        trial.waste = 1.0 - (self.needed - left_out) as f64 / page.area() as f64;
        if left_out == 0 {
            self.best = Some(Filled::new(placed, self.pages));
        }
        Some(left_out)
    }

    /// The widths that a page may have. Of pages of one area the first found is kept, so powers of two start at the square.
    /// Other widths are ordered by the area that plain rows of the cells would take,
    /// which is quick to work out and picks out the widths that suit cells of a few sizes.
    fn widths(&self, tallest_first: &[usize]) -> Vec<u32> {
        // Where each cell would start in one long row.
        let mut starts = vec![0];
        starts.extend(tallest_first.iter().scan(0, |end, &cell| {
            *end += self.sizes[cell].width;
            Some(*end)
        }));
        let estimate = |&width: &u32| {
            let (mut first, mut height) = (0, 0);
            while first < tallest_first.len() {
                height += self.sizes[tallest_first[first]].height as usize;
                first = starts.partition_point(|&start| start <= starts[first] + width) - 1;
            }
            let is_too_tall = height > self.pages.largest.height as usize;
            (is_too_tall, width as usize * height, (width as usize).abs_diff(height), height)
        };
        let mut widths =
            Vec::from_iter((1..=self.pages.largest.width).filter(|&width| self.page(width).is_some()));
        match self.pages.are_powers_of_two() {
            true => widths.sort_by_key(|&width| (width as usize).pow(2) < self.needed),
            false => widths.sort_by_cached_key(estimate),
        }
        widths
    }
}
