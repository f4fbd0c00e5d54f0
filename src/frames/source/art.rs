//! Frames that an artist has drawn, whatever files hold them: each frame is a cutout of a still, a sprite sheet or one
//! frame of an animation.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::cutout::Cutout;
use super::decode::{ImageFile, Reel};
use super::reading::{self, Reading, SourceAlpha};
use super::shared::{Lender, Shared};
use super::timeline::{Selection, Timeline};
use crate::base::code::Code;
use crate::base::limits::{FRAME_SIDE, RECIPE_PIXELS};
use crate::base::painted::{Paint, Painted};
use crate::base::picture::Picture;
use crate::base::problem::Problem;
use crate::base::raster::Size;
use crate::base::table::Named;
use crate::files::digest::Digest;

/// An image that holds several frames, perhaps of several clips.
pub(super) struct Sheet {
    pub(super) files: Painted<ImageFile>,
    decoded: Lender<Painted<Picture>>,
}

impl Sheet {
    pub(super) fn new(files: Painted<ImageFile>) -> Sheet {
        Sheet { files, decoded: Lender::new() }
    }

    pub(super) fn size(&self) -> Size {
        self.files.color().size
    }
}

pub(super) enum Files {
    Stills(Vec<Painted<ImageFile>>),
    Sheets(Vec<Arc<Sheet>>),
    Animation(Box<Painted<ImageFile>>),
}

impl Files {
    fn all(&self) -> Vec<&Painted<ImageFile>> {
        match self {
            Files::Stills(stills) => stills.iter().collect(),
            Files::Sheets(sheets) => sheets.iter().map(|sheet| &sheet.files).collect(),
            Files::Animation(files) => vec![&**files],
        }
    }

    fn at(&self, image: u32) -> &Painted<ImageFile> {
        match self {
            Files::Stills(stills) => &stills[image as usize],
            Files::Sheets(sheets) => &sheets[image as usize].files,
            Files::Animation(files) => files,
        }
    }
}

impl Serialize for Files {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.all().serialize(serializer)
    }
}

#[derive(Serialize)]
pub(super) struct Drawing {
    /// Which still or sheet it is in, or which frame of the animation.
    image: u32,
    cutout: Cutout,
}

/// What is not serialised does not shape the pixels.
#[derive(Serialize)]
pub(crate) struct Art {
    pub(super) files: Files,
    pub(super) frames: Vec<Drawing>,
    /// The duration of each frame, if the files give them.
    #[serde(skip)]
    pub(crate) seconds: Option<Vec<f64>>,
    #[serde(skip)]
    pub(crate) loops: Option<bool>,
    /// Of each frame, if the files give them.
    #[serde(skip)]
    pub(crate) pivots: Option<Vec<[f64; 2]>>,
    /// Its frames are the cells of a grid, whose sizes differ only by rounding.
    #[serde(skip)]
    pub(crate) is_grid: bool,
    /// For each kind of image, whether all of them are wholly clear. It is found out only if one is.
    #[serde(skip)]
    pub(super) lacks_alpha: [OnceLock<bool>; Paint::COUNT],
}

/// The decoded sheets of one clip, in the order of its files.
pub(super) type Sheets = Vec<Shared<Painted<Picture>>>;

/// With the file's own alpha for colour and light, and with straight alpha for data.
fn decode(file: &ImageFile, paint: Paint) -> Result<Picture, Problem> {
    let space = paint.filtered_as().color_space();
    match paint {
        Paint::Color | Paint::Emissive => file.decode(space),
        Paint::Normal => file.read(space).map(reading::packed_normals),
        Paint::Orm | Paint::Height => file.read(space),
    }
}

fn is_clear(picture: &Picture) -> bool {
    picture.all(|texel| texel[3] == 0.0)
}

impl Art {
    /// `numbers` are the selected frames of the timeline, and `locate` gives the image and the cutout of each.
    pub(super) fn new(
        files: Files,
        numbers: &[u32],
        timeline: &Timeline,
        selection: &Selection,
        locate: impl Fn(u32) -> (u32, Cutout),
    ) -> Result<Art, Problem> {
        if let Files::Sheets(sheets) = &files {
            sheets.iter().for_each(|sheet| sheet.decoded.expect_borrower());
        }
        // One frame is a still, whatever its format.
        let is_timed = timeline.seconds.len() > 1;
        let pivot = |&number: &u32| Some(timeline.pivot(number)?.map(|part| part.clamp(-100.0, 100.0)));
        Ok(Art {
            files,
            frames: numbers
                .iter()
                .map(|&number| locate(number))
                .map(|(image, cutout)| Drawing { image, cutout })
                .collect(),
            seconds: is_timed
                .then(|| numbers.iter().map(|&number| timeline.seconds[number as usize]).collect()),
            loops: timeline.tag(selection)?.map_or(timeline.loops.filter(|_| is_timed), |tag| tag.loops),
            pivots: numbers.iter().map(pivot).collect(),
            is_grid: false,
            lacks_alpha: Default::default(),
        })
    }

    /// The same part of each frame of one file, which may be a still.
    pub(super) fn of_file(
        files: Painted<ImageFile>,
        cutout: Cutout,
        selection: &Selection,
    ) -> Result<Art, Problem> {
        let (timeline, total) =
            (files.color().timeline.clone().unwrap_or_default(), files.color().frames() as u32);
        let numbers = timeline.select(total, selection)?;
        let files = if total > 1 { Files::Animation(Box::new(files)) } else { Files::Stills(vec![files]) };
        Art::new(files, &numbers, &timeline, selection, |number| (number, cutout))
    }

    /// A frame for each file.
    pub(super) fn of_stills(stills: Vec<Painted<ImageFile>>) -> Result<Art, Problem> {
        let sizes = Vec::from_iter(stills.iter().map(|files| files.color().size));
        let locate = |number: u32| (number, Cutout::plain([0, 0], sizes[number as usize]));
        Art::new(
            Files::Stills(stills),
            &Vec::from_iter(0..sizes.len() as u32),
            &Timeline::default(),
            &Selection::default(),
            locate,
        )
    }

    /// The colour of each frame. `None` unless each is a whole file.
    pub(crate) fn stills(&self) -> Option<Vec<ImageFile>> {
        let Files::Stills(stills) = &self.files else { return None };
        Some(self.frames.iter().map(|drawing| stills[drawing.image as usize].color().clone()).collect())
    }

    pub(crate) fn len(&self) -> usize {
        self.frames.len()
    }

    pub(crate) fn truncate(&mut self, frames: usize) {
        self.frames.truncate(frames);
        self.seconds.iter_mut().for_each(|seconds| seconds.truncate(frames));
        self.pivots.iter_mut().for_each(|pivots| pivots.truncate(frames));
    }

    pub(crate) fn size(&self, frame: u32) -> Size {
        self.frames[frame as usize].cutout.frame
    }

    pub(super) fn digests(&self) -> Vec<Digest> {
        let files =
            self.files.all().into_iter().flat_map(|files| Paint::all().filter_map(|paint| files.get(paint)));
        files.map(|file| file.digest).collect()
    }

    /// Pads frames of mixed sizes to one size with their pivots together, so that one scale resizes them all.
    /// `pivot` is for frames that have none of their own.
    pub(crate) fn even_out(&mut self, pivot: [f64; 2]) {
        if self.is_grid || self.frames.iter().all(|drawing| drawing.cutout.frame == self.size(0)) {
            return;
        }
        let anchors = Vec::from_iter(self.frames.iter().enumerate().map(|(number, drawing)| {
            let (pivot, size) =
                (self.pivots.as_ref().map_or(pivot, |each| each[number]), drawing.cutout.frame.to_array());
            [0, 1].map(|axis| pivot[axis].clamp(0.0, 1.0) * f64::from(size[axis]))
        }));
        let common = [0, 1].map(|axis| anchors.iter().map(|anchor| anchor[axis]).fold(0.0, f64::max));
        let mut whole = Size::new(1, 1);
        for (Drawing { cutout, .. }, anchor) in self.frames.iter_mut().zip(anchors) {
            let [left, top] = [0, 1].map(|axis| (common[axis] - anchor[axis]).round_ties_even() as u32);
            (cutout.place.x, cutout.place.y) = (cutout.place.x + left, cutout.place.y + top);
            whole = Size::new(
                whole.width.max(left + cutout.frame.width),
                whole.height.max(top + cutout.frame.height),
            );
        }
        self.frames.iter_mut().for_each(|drawing| drawing.cutout.frame = whole);
        let shared = [0, 1].map(|axis| common[axis] / f64::from(whole.to_array()[axis]));
        self.pivots.iter_mut().for_each(|pivots| pivots.fill(shared));
    }

    pub(crate) fn check_sizes(&self, resize: Option<Size>) -> Result<(), Problem> {
        let padding =
            |Drawing { cutout, .. }: &Drawing| (cutout.frame.area() - cutout.place.size.area()) as u64;
        if self.frames.iter().map(padding).sum::<u64>() > RECIPE_PIXELS {
            let message =
                format!("the clear borders of the frames are over the limit of {RECIPE_PIXELS} pixels");
            return Err(Problem::new(Code::Limit, message).with_hint("export the frames at one smaller size"));
        }
        let is_too_large = |Drawing { cutout, .. }: &&Drawing| {
            resize.is_none() && cutout.frame.width.max(cutout.frame.height) > FRAME_SIDE
        };
        self.frames.iter().find(is_too_large).map_or(Ok(()), |Drawing { image, cutout }| {
            let path = self.files.at(*image).color().path.display();
            let message =
                format!("`{path}` gives a {} frame, over the limit of {FRAME_SIDE} a side", cutout.frame);
            Err(Problem::new(Code::Limit, message).with_hint("set the clip's `frame` to resize it"))
        })
    }

    /// Starts decoding an animation, whose frames can be read only in order. `None` for other kinds of art.
    pub(super) fn play(&self, frames: Range<u32>) -> Option<Result<Painted<Reel<'_>>, Problem>> {
        let Files::Animation(files) = &self.files else { return None };
        let order = || frames.clone().map(|frame| self.frames[frame as usize].image).collect();
        Some(Painted::as_ref(files).try_map(|file, paint| {
            let mut reel = file.play(order())?;
            Ok(if paint == Paint::Normal {
                Box::new(move || reel().map(reading::packed_normals))
            } else {
                reel
            })
        }))
    }

    pub(super) fn sheets(&self) -> Sheets {
        let Files::Sheets(sheets) = &self.files else { return Vec::new() };
        sheets.iter().map(|sheet| sheet.decoded.lend()).collect()
    }

    /// Reads any one frame of stills or of sheets.
    pub(super) fn read(&self, frame: u32, sheets: &Sheets) -> Result<Painted<Picture>, Problem> {
        let Drawing { image, cutout } = &self.frames[frame as usize];
        let decoded = || self.files.at(*image).as_ref().try_map(decode);
        Ok(match sheets.get(*image as usize) {
            Some(sheet) => sheet
                .get(decoded)?
                .as_ref()
                .map(|whole, _| cutout.apply(whole).unwrap_or_else(|| whole.clone())),
            None => decoded()?.map(|whole, _| cutout.apply(&whole).unwrap_or(whole)),
        })
    }

    /// Whether no image of this kind has any alpha. One clear frame among others is just blank.
    fn lacks_alpha(&self, paint: Paint) -> bool {
        let is_all_clear = |file: &ImageFile| match file.frames() as u32 {
            1 => decode(file, paint).is_ok_and(|picture| is_clear(&picture)),
            frames => file
                .play((0..frames).collect())
                .is_ok_and(|mut reel| (0..frames).all(|_| reel().is_ok_and(|picture| is_clear(&picture)))),
        };
        let files = || self.files.all().into_iter().filter_map(|files| files.get(paint));
        *self.lacks_alpha[paint as usize].get_or_init(|| files().all(is_all_clear))
    }

    /// Gives a frame that was just read straight alpha. Colour that `is_additive` is light, which alpha only dims.
    pub(super) fn interpret(
        &self,
        frame: u32,
        pictures: Painted<Picture>,
        reading: &Reading,
        is_additive: bool,
    ) -> Painted<Picture> {
        let (files, mut excess) = (self.files.at(self.frames[frame as usize].image), None);
        let mut pictures = pictures.map(|mut picture, paint| {
            let is_linear = files.get(paint).is_some_and(ImageFile::is_premultiplied);
            let is_premultiplied = matches!(paint, Paint::Color | Paint::Emissive)
                && reading.alpha.map_or(is_linear, |alpha| alpha == SourceAlpha::Premultiplied);
            let is_coverage = paint == Paint::Color && !is_additive;
            if paint == Paint::Color {
                picture = reading.keyed(picture);
            }
            match (is_coverage, is_premultiplied) {
                (true, true) => (picture, excess) = reading::unpremultiply(&picture),
                (false, true) => picture = picture.opaque(),
                (false, false) if is_clear(&picture) && self.lacks_alpha(paint) => picture = picture.opaque(),
                _ => {}
            }
            picture
        });
        // A painted emissive map has the last word on what emits.
        if let (Some(excess), None) = (excess, pictures.get(Paint::Emissive)) {
            pictures.set(Paint::Emissive, excess);
        }
        pictures
    }
}
