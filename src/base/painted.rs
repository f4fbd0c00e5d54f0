//! The images that an artist may paint for one frame: its colour, and the companions saved beside it.

use serde::Serialize;

use super::maps::Map;
use super::table::{Named, table};

table! {
    /// Each with the map that it is filtered as.
    pub(crate) enum Paint: Map {
        Color = "albedo" => Map::Albedo,
        Normal = "normal" => Map::Normal,
        Emissive = "emissive" => Map::Emissive,
        Orm = "orm" => Map::Orm,
        Height = "height" => Map::Height,
    }
}

impl Paint {
    pub(crate) const COUNT: usize = Paint::NAMES.len();

    pub(crate) fn filtered_as(self) -> Map {
        self.row()
    }
}

/// Something for a frame's colour, and for each companion that it has.
#[derive(Clone, Serialize)]
pub(crate) struct Painted<T>([Option<T>; Paint::COUNT]);

impl<T> Painted<T> {
    pub(crate) fn plain(color: T) -> Self {
        let mut painted = Painted(Default::default());
        painted.set(Paint::Color, color);
        painted
    }

    pub(crate) fn color(&self) -> &T {
        self.get(Paint::Color).expect("there is always a colour")
    }

    pub(crate) fn get(&self, paint: Paint) -> Option<&T> {
        self.0[paint as usize].as_ref()
    }

    pub(crate) fn set(&mut self, paint: Paint, value: T) {
        self.0[paint as usize] = Some(value);
    }

    /// All but the colour.
    pub(crate) fn companions(&self) -> impl Iterator<Item = (Paint, &T)> {
        Paint::all().skip(1).filter_map(|paint| Some((paint, self.get(paint)?)))
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }

    /// With only those that pass. `None` if the colour does not.
    pub(crate) fn filter(self, passes: impl Fn(&T) -> bool) -> Option<Self> {
        let passed = Painted(self.0.map(|value| value.filter(&passes)));
        passed.get(Paint::Color).is_some().then_some(passed)
    }

    pub(crate) fn as_ref(&self) -> Painted<&T> {
        Painted(self.0.each_ref().map(Option::as_ref))
    }

    pub(crate) fn as_mut(&mut self) -> Painted<&mut T> {
        Painted(self.0.each_mut().map(Option::as_mut))
    }

    pub(crate) fn try_map<U, E>(
        self,
        mut change: impl FnMut(T, Paint) -> Result<U, E>,
    ) -> Result<Painted<U>, E> {
        let mut changed = Painted(Default::default());
        for (paint, value) in Paint::all().zip(self.0) {
            changed.0[paint as usize] = value.map(|value| change(value, paint)).transpose()?;
        }
        Ok(changed)
    }

    pub(crate) fn map<U>(self, mut change: impl FnMut(T, Paint) -> U) -> Painted<U> {
        let Ok(changed) = self.try_map(|own, paint| Ok::<_, std::convert::Infallible>(change(own, paint)));
        changed
    }
}
