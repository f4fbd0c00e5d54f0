//! An artist's WGSL file, checked and linked into the kernels that call it.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use indexmap::IndexMap;
use naga::Module;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::filter::Filtering;
use super::header::{self, Directives};
use super::hooks::Callee;
use super::kinds::DRAW;
use super::outline::Outline;
use super::parameters::{self, Parameter};
use super::schedule::Stateful;
use super::state::lack_of_state;
use super::{size, subset};
use crate::base::code::Code;
use crate::base::problem::{Error, Origin, Problem, Result, choices};
use crate::base::sampling::Means;
use crate::base::settings::Given;
use crate::base::workers::lock;
use crate::compute::kernel::{self, Kernel, on_deep_stack};
use crate::compute::library;
use crate::files::digest::Digest;
use crate::files::text::Text;

pub(crate) struct Effect {
    pub(crate) summary: Summary,
    /// Where `fn effect` is.
    pub(crate) origin: Origin,
    pub(crate) warnings: Vec<Problem>,
    /// By name. Empty until they are needed, if the effect came from a summary.
    kernels: OnceLock<IndexMap<String, Kernel>>,
    text: Text,
    /// Of its text.
    digest: Digest,
}

/// All that a recipe needs of an effect. The cache keeps it, so that a cached bake compiles nothing.
#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) description: String,
    pub(crate) parameters: Vec<Parameter>,
    /// From its header.
    pub(crate) settings: Given,
    pub(crate) samples_inputs: bool,
    /// If it needs their mip levels.
    pub(crate) input_levels: Option<Means>,
    /// If it reads the frame below it.
    pub(crate) filter: Option<Filtering>,
    /// If it has `@grid` or `@fluid`.
    pub(crate) stateful: Option<Stateful>,
    /// Of `fn effect`, in bytes.
    offset: usize,
}

/// In a cache key an effect is its content's digest, so its path and its time do not count.
impl Serialize for Effect {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest.serialize(serializer)
    }
}

impl Effect {
    /// One in `shaders/passes`, which only the program itself uses.
    pub(crate) fn of_pass(name: &str) -> Arc<Effect> {
        let text = Text::new(format!("<built-in>/{name}.wgsl"), library::pass_source(name));
        let mut outline = Outline::new(&text);
        outline.is_ours = true;
        Effect::of_outline(&text, outline).expect("it is sound").into()
    }

    /// While one is in use, the same text gives it again, so that no backend compiles it twice.
    pub(crate) fn shared(text: &Text) -> Result<Arc<Effect>> {
        static IN_USE: Mutex<Vec<Weak<Effect>>> = Mutex::new(Vec::new());
        let digest = Digest::of(text.content.as_bytes());
        let is_same =
            |effect: &Arc<Effect>| effect.digest == digest && effect.origin.file.as_ref() == Some(&text.name);
        if let Some(effect) = lock(&IN_USE).iter().filter_map(Weak::upgrade).find(is_same) {
            return Ok(effect);
        }
        let (effect, mut in_use) = (Arc::new(Effect::compile(text)?), lock(&IN_USE));
        in_use.retain(|effect| effect.strong_count() > 0);
        in_use.push(Arc::downgrade(&effect));
        Ok(effect)
    }

    pub(crate) fn compile(text: &Text) -> Result<Effect> {
        Effect::of_outline(text, Outline::new(text))
    }

    fn of_outline(text: &Text, mut outline: Outline) -> Result<Effect> {
        let mut problems = Vec::new();
        let header = header::read(text, &mut problems);
        outline.passes.extend(header.passes.iter().flatten().map(|(name, _)| name.clone()));
        let compiled = on_deep_stack(2 * text.content.len(), || {
            Effect::check_and_link(text, &outline, &header, problems)
        });
        compiled.map_err(|mut error| {
            outline.restore_names(error.problems_mut());
            error
        })
    }

    /// `problems` are those of the header.
    fn check_and_link(
        text: &Text,
        outline: &Outline,
        header: &Directives,
        mut problems: Vec<Problem>,
    ) -> Result<Effect> {
        let parse_alone = || {
            outline.check()?;
            if header.is_stateful() && !header.is_fluid && !outline.declares("State") {
                return Err(lack_of_state().at(&text.origin(0)));
            }
            // Checked first without the passes, whose buffers it must not be able to name.
            let own = outline.without_shadowing();
            parse(&own, &header.stubs(), text).map(|module| (own, module))
        };
        let (own, module) = parse_alone().map_err(|problem| Error::from(problem).after(&problems))?;
        let mut refusals = subset::check(&module, text);
        refusals.extend(size::check_variables(&module, text).err());
        let in_subset = Error::check(refusals.clone()).is_ok();
        problems.extend(refusals);
        let validate = || {
            let info = kernel::validate(&module).map_err(|failure| failure.to_problem(text))?;
            size::check_functions(&module, &info, text).map(|()| info)
        };
        let info =
            in_subset.then(validate).and_then(|info| info.map_err(|problem| problems.push(problem)).ok());

        let (callee, hooks) = (Callee { module: &module, outline, text }, header.hooks());
        let checked =
            hooks.iter().filter_map(|hook| callee.check(hook).map_err(|problem| problems.push(problem)).ok());
        let takes_params = Vec::from_iter(checked).contains(&true);
        let params = callee.type_named("Params").filter(|_| takes_params);
        let parameters =
            params.map(|ty| parameters::reflect(&module, ty, text, &mut problems)).unwrap_or_default();
        let warnings = Error::check(problems)?;

        let link = |(name, ending): (String, String)| {
            let kernel = Kernel::link(&name, &[own.as_str(), &ending].join("\n"));
            Ok((name, kernel.map_err(|failure| failure.to_problem(text))?))
        };
        let kernels = header
            .endings(&callee, &parameters)?
            .into_iter()
            .map(link)
            .collect::<Result<IndexMap<_, _>>>()?;
        let info = info.expect("there was no error");
        let calls = |name: &str| hooks.iter().any(|hook| callee.reaches(hook, name));
        let filter = Filtering::new(header, &parameters, calls("fx__about_below"))
            .map_err(|problem| problem.at(&text.origin(0)))?;
        let summary = Summary {
            description: header::describe(&text.content).0,
            settings: header.settings,
            samples_inputs: calls("fx_input_size"),
            input_levels: calls("fx__level")
                .then(|| if text.is_translated() { Means::Stored } else { Means::Light }),
            filter,
            stateful: header.stateful(&callee, &info, &parameters)?,
            offset: hooks.iter().find_map(|hook| callee.offset(hook)).unwrap_or(0),
            parameters,
        };
        Ok(Effect { kernels: kernels.into(), warnings, ..Effect::from_summary(text, summary) })
    }

    /// The summary must be of this same text.
    pub(crate) fn from_summary(text: &Text, summary: Summary) -> Effect {
        Effect {
            origin: text.origin(summary.offset),
            summary,
            warnings: Vec::new(),
            kernels: OnceLock::new(),
            text: text.clone(),
            digest: Digest::of(text.content.as_bytes()),
        }
    }

    pub(crate) fn kernels(&self) -> &IndexMap<String, Kernel> {
        self.kernels.get_or_init(|| {
            let compiled = Effect::compile(&self.text).ok();
            compiled.and_then(|effect| effect.kernels.into_inner()).expect("this text has compiled before")
        })
    }

    /// Whether it was written in GLSL.
    pub(crate) fn is_translated(&self) -> bool {
        self.text.is_translated()
    }

    /// The kernel that draws it.
    pub(crate) fn kernel(&self) -> &Kernel {
        &self.kernels()[DRAW]
    }

    /// Fails if it is a filter and is not used as one, or the other way round.
    pub(crate) fn check_role(&self, is_used_as_filter: bool) -> Result<(), Problem> {
        let (message, hint) = match (self.summary.filter.is_some(), is_used_as_filter) {
            (true, false) => {
                ("this effect is a filter, so it needs a frame below it", "list it under a clip's `filters`")
            }
            (false, true) => (
                "this effect does not read the frame below it, so it is no filter",
                "call `fx_below`, or make it a layer",
            ),
            _ => return Ok(()),
        };
        Err(Problem::new(Code::BadEffect, message).with_hint(hint))
    }

    /// The words of each parameter, from those of all.
    fn fields<'w>(&self, mut words: &'w [u32]) -> Vec<&'w [u32]> {
        self.summary
            .parameters
            .iter()
            .filter_map(|parameter| words.split_off(..parameter.default.len()))
            .collect()
    }

    /// The words of its parameters, with each length in pixels multiplied.
    pub(crate) fn scaled(&self, words: &[u32], factor: f64) -> Vec<u32> {
        let fields = self.summary.parameters.iter().zip(self.fields(words));
        let each =
            fields.flat_map(|(parameter, words)| words.iter().map(|&word| (parameter.is_in_pixels, word)));
        each.map(
            |(is_length, word)| {
                if is_length { (f32::from_bits(word) * factor as f32).to_bits() } else { word }
            },
        )
        .collect()
    }

    /// The pixels that it adds to each side of a frame, with these parameters.
    pub(crate) fn margin(&self, words: &[u32]) -> u32 {
        self.summary.filter.as_ref().map_or(0, |filter| filter.margin(&self.fields(words)))
    }

    /// The words of every parameter, with `values` in place of the defaults.
    pub(crate) fn arguments<'a>(
        &self,
        values: impl IntoIterator<Item = (&'a str, &'a Value, &'a Origin)>,
        problems: &mut Vec<Problem>,
    ) -> Vec<u32> {
        let parameters = &self.summary.parameters;
        let mut fields: Vec<Vec<u32>> =
            parameters.iter().map(|parameter| parameter.default.clone()).collect();
        let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        for (name, value, origin) in values {
            let outcome = match names.iter().position(|&known| known == name) {
                Some(index) => parameters[index].encode(value).map(|words| fields[index] = words),
                None => {
                    Err(Problem::new(Code::UnknownParameter, format!("the effect has no parameter `{name}`"))
                        .with_hint(if names.is_empty() {
                            "it has no `Params`".to_owned()
                        } else {
                            choices(name, &names)
                        }))
                }
            };
            problems.extend(outcome.err().map(|problem| problem.at(origin)));
        }
        fields.concat()
    }
}

/// `own` has the same spans as `text`.
fn parse(own: &str, stubs: &str, text: &Text) -> Result<Module, Problem> {
    kernel::parse(&library::link(&[own, stubs].join("\n"))).map_err(|failure| {
        // An unclosed bracket swallows the library, and shows only when the file is parsed alone.
        let alone =
            || kernel::parse(own).err().filter(|alone| !alone.is_within(text.content.trim_end().len()));
        let clearer = if failure.is_within(text.content.len()) { None } else { alone() };
        clearer.unwrap_or(failure).to_problem(text)
    })
}
