//! What an effect's header says of it as a filter: how far it makes a frame grow, and how often it runs.

use serde::{Deserialize, Serialize};

use super::header::Directives;
use super::parameters::Parameter;
use crate::base::code::Code;
use crate::base::problem::{Problem, choices};

#[derive(Serialize, Deserialize)]
pub(crate) struct Filtering {
    pub(crate) runs: u32,
    /// The terms of its margin: some pixels, and the positions of some parameters.
    fixed: f32,
    lengths: Vec<usize>,
}

impl Filtering {
    /// `None` unless the effect reads the frame below.
    pub(super) fn new(
        header: &Directives,
        parameters: &[Parameter],
        reads_below: bool,
    ) -> Result<Option<Self>, Problem> {
        if !reads_below {
            let problem = Problem::new(Code::UnknownTag, "`@margin` and `@repeat` go with a filter");
            let has_tags = header.runs.is_some() || !header.margin.is_empty();
            return if has_tags {
                Err(problem.with_hint("read the frame with `fx_below`, or remove them"))
            } else {
                Ok(None)
            };
        }
        if header.is_stateful() {
            return Err(Problem::new(Code::BadEffect, "a simulation cannot be a filter")
                .with_hint("make it a layer, and filter the clip"));
        }
        let mut filtering = Filtering { runs: header.runs.unwrap_or(1), fixed: 0.0, lengths: Vec::new() };
        for (word, origin) in &header.margin {
            let is_it = |parameter: &Parameter| parameter.is_in_pixels && parameter.name == *word;
            match (parameters.iter().position(is_it), word.parse::<u16>()) {
                (Some(position), _) => filtering.lengths.push(position),
                (None, Ok(pixels)) => filtering.fixed += f32::from(pixels),
                (None, Err(_)) => {
                    let lengths = Vec::from_iter(
                        parameters.iter().filter(|own| own.is_in_pixels).map(|own| own.name.as_str()),
                    );
                    let problem = Problem::new(
                        Code::UnknownParameter,
                        format!("`{word}` is neither a whole number nor a parameter with `@pixels`"),
                    );
                    return Err(problem.at(origin).with_hint(choices(word, &lengths)));
                }
            }
        }
        Ok(Some(filtering))
    }

    /// In pixels on each side. `fields` are the words of each parameter.
    pub(super) fn margin(&self, fields: &[&[u32]]) -> u32 {
        let reach = |&position: &usize| {
            fields[position].iter().map(|&word| f32::from_bits(word).abs()).fold(0.0, f32::max).ceil()
        };
        (self.fixed + self.lengths.iter().map(reach).sum::<f32>()).min(1e6) as u32
    }
}
