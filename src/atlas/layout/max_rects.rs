//! MaxRects packing: a page's free area is kept as all the largest empty rectangles, which may overlap.
//!
//! ```text
//! +-----+-------+
//! |cell |   A   |     Placing a cell in the corner of an empty page leaves two spaces: A is everything to its
//! +-----+ . . . |     right, and B everything below it.
//! |  B  : A + B |
//! +-------------+
//! ```

use crate::base::raster::{Rect, Size};

/// Beyond this many, the smallest spaces are forgotten, so that placing a cell takes a bounded time.
const MAX_SPACES: usize = 1024;

/// Which space a cell takes, of those that hold it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Preference {
    Topmost,
    Leftmost,
    /// The one that it comes nearest to spanning, across or down.
    Snuggest,
    Smallest,
}

/// An empty rectangle. `right` and `bottom` are just past it.
#[derive(Clone, Copy, PartialEq)]
struct Space {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
}

impl Space {
    fn size(self) -> Size {
        Size::new(self.right.saturating_sub(self.left), self.bottom.saturating_sub(self.top))
    }

    fn contains(self, other: Space) -> bool {
        self.left <= other.left
            && self.top <= other.top
            && self.right >= other.right
            && self.bottom >= other.bottom
    }

    /// Whether they overlap, or come closer than `gap`.
    fn meets(self, other: Space, gap: u32) -> bool {
        (self.left < other.right + gap)
            & (other.left < self.right + gap)
            & (self.top < other.bottom + gap)
            & (other.top < self.bottom + gap)
    }

    /// Its parts on each side of `taken`. Some may be empty.
    fn around(self, taken: Space) -> [Space; 4] {
        [
            Space { right: taken.left, ..self },
            Space { left: taken.right, ..self },
            Space { bottom: taken.top, ..self },
            Space { top: taken.bottom, ..self },
        ]
    }
}

#[derive(Clone)]
pub(super) struct MaxRects {
    /// None contains another.
    spaces: Vec<Space>,
    preference: Preference,
    /// A space that is narrower or shorter than this is of no use.
    least: Size,
}

impl MaxRects {
    /// No cell will be narrower or shorter than `least`.
    pub(super) fn new(page: Size, preference: Preference, least: Size) -> Self {
        MaxRects {
            spaces: vec![Space { left: 0, top: 0, right: page.width, bottom: page.height }],
            preference,
            least,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.spaces.len()
    }

    pub(super) fn place(&mut self, size: Size) -> Option<Rect> {
        let cost = |space: &&Space| {
            let (own, [left, top]) = (space.size(), [space.left, space.top]);
            let spare = [own.width - size.width, own.height - size.height];
            match self.preference {
                Preference::Topmost => [top, left],
                Preference::Leftmost => [left, top],
                Preference::Snuggest => [spare[0].min(spare[1]), spare[0].max(spare[1])],
                Preference::Smallest => [own.area() as u32, spare[0].min(spare[1])],
            }
        };
        let &Space { left, top, .. } =
            self.spaces.iter().filter(|space| space.size().holds(size)).min_by_key(cost)?;
        self.take(Space { left, top, right: left + size.width, bottom: top + size.height });
        Some(Rect { x: left, y: top, size })
    }

    fn take(&mut self, taken: Space) {
        // Each new space lies along `taken`, so only an old one that touches `taken` can contain it.
        let mut near = Vec::from_iter(self.spaces.extract_if(.., |space| space.meets(taken, 1)));
        let cut = near.extract_if(.., |space| space.meets(taken, 0)).flat_map(|space| space.around(taken));
        let mut parts = Vec::from_iter(cut.filter(|part| part.size().holds(self.least)));
        while let Some(part) = parts.pop() {
            if !near.iter().chain(&parts).any(|other| other.contains(part)) {
                near.push(part);
            }
        }
        self.spaces.append(&mut near);
        if self.spaces.len() > MAX_SPACES {
            self.spaces.sort_by_key(|space| std::cmp::Reverse(space.size().area()));
            self.spaces.truncate(MAX_SPACES * 3 / 4);
        }
    }
}
