//! What a recipe asks of the gate.

use super::json::{Located, Reader};
use super::resolved::Recipe;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::check::gate::{Check, Criteria, Expected, Waiver};
use crate::codec::format::Scheme;
use crate::frames::source::{Clip, Source};

impl<'a> Reader<'a> {
    /// `gate` is a switch for every check, or an object with a word on some.
    pub(super) fn waivers(&mut self, gate: Option<&Located<'a>>) -> Vec<Waiver> {
        if let Some(are_made) = gate.and_then(|gate| gate.value().as_bool()) {
            return Waiver::all(are_made);
        }
        let fields = self.fields(gate, &Vec::from_iter(Check::adjustable().map(|(name, _)| name)));
        let waiver = |(name, check)| self.read(fields.get(name), |value| Waiver::parse(check, value));
        Check::adjustable().filter_map(waiver).collect()
    }
}

impl Recipe {
    /// A limit that nothing can be held to would otherwise pass in silence.
    pub(super) fn unchecked_limit(&self) -> Option<Problem> {
        let mut waivers = self.top_waivers.iter().chain(self.waivers.values().flatten());
        let lacks_original = self.formats.iter().all(|format| format.is_lossy());
        let check =
            waivers.find_map(|waiver| Scheme::all().map(Check::psnr_of).find(|&check| waiver.sets(check)))?;
        lacks_original.then(|| {
            Problem::new(
                Code::UncheckedLimit,
                format!("`{}` needs a lossless page to compare with", check.name()),
            )
            .with_hint("add \"png\" to `formats`, or remove the limit")
        })
    }

    /// `clips` are the recipe's own, or what their overrides replaced.
    pub(crate) fn expected<'a>(&self, clips: impl IntoIterator<Item = &'a Clip>) -> Expected<'a> {
        let codecs = self.compressions().into_iter().flat_map(|(compression, _)| compression.candidates());
        let usual = Criteria::for_block(codecs.map(|codec| codec.footprint().width).fold(4, u32::max));
        let criteria = |clip: &Clip| {
            let usual = match clip.source {
                // Imports are often cropped tight.
                Source::Art { .. } => usual.without(Check::Edge),
                // A body may move and its shadow not.
                _ if clip.is_shadow() => usual.without(Check::Motion).without(Check::Loop),
                _ => usual,
            };
            let usual =
                if self.packing.pages.are_powers_of_two() { usual } else { usual.without(Check::PageSize) };
            let own = self.waivers.get(&clip.name).into_iter().flatten();
            self.top_waivers.iter().chain(own).copied().fold(usual, Criteria::with)
        };
        clips.into_iter().map(|clip| (clip.name.as_str(), (criteria(clip), &clip.origin))).collect()
    }
}
