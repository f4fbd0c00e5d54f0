//! An artist's WGSL file, checked and wrapped in the synthesis pass.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use naga::{Handle, Module, Type};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::outline::Outline;
use super::parameters::{self, Parameter};
use super::{header, size, subset};
use crate::base::code::Code;
use crate::base::problem::{Error, Origin, Problem, Result, choices};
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
    /// Empty until it is needed, if the effect came from a summary.
    kernel: OnceLock<Kernel>,
    source: String,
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
        let outline = Outline::new(text);
        Effect::check_and_link(text, &outline).map_err(|mut error| {
            outline.restore_names(error.problems_mut());
            error
        })
    }

    fn check_and_link(text: &Text, outline: &Outline) -> Result<Effect> {
        on_deep_stack(2 * text.content.len(), || {
            let mut problems = Vec::new();
            let settings = header::read(text, &mut problems);
            let own = outline
                .check()
                .map(|()| outline.without_shadowing())
                .map_err(|problem| Error::from(problem).after(&problems))?;
            // Checked first without the pass, whose buffers it must not be able to name.
            let module = parse(&own, text).map_err(|problem| Error::from(problem).after(&problems))?;
            let mut refusals = subset::check(&module, text);
            refusals.extend(size::check_variables(&module, text).err());
            let in_subset = Error::check(refusals.clone()).is_ok();
            problems.extend(refusals);
            if in_subset {
                let info = kernel::validate(&module).map_err(|failure| failure.to_problem(text));
                problems.extend(info.and_then(|info| size::check_functions(&module, &info, text)).err());
            }
            let (offset, params) =
                signature(&module, text).map_err(|problem| Error::from(problem).after(&problems))?;
            let parameters =
                params.map(|ty| parameters::reflect(&module, ty, text, &mut problems)).unwrap_or_default();
            let warnings = Error::check(problems)?;

            let arguments =
                params.map_or("px".to_owned(), |_| format!("px, {}", parameters::loader(&parameters)));
            let call = format!("fn fx__effect(px: Pixel) -> Sample {{ return effect({arguments}); }}");
            let source = [own.as_str(), &call, &library::pass_source("synthesize")].join("\n");
            let kernel = Kernel::link("synthesize", &source).map_err(|failure| failure.to_problem(text))?;
            let samples_inputs = kernel.reads("fx__effect", "fx__inputs");
            let (description, _) = header::describe(&text.content);
            let summary = Summary { description, parameters, settings, samples_inputs, offset };
            Ok(Effect { kernel: kernel.into(), warnings, ..Effect::from_summary(text, summary) })
        })
    }

    /// The summary must be of this same text.
    pub(crate) fn from_summary(text: &Text, summary: Summary) -> Effect {
        Effect {
            origin: text.origin(summary.offset),
            summary,
            warnings: Vec::new(),
            kernel: OnceLock::new(),
            source: text.content.clone(),
            digest: Digest::of(text.content.as_bytes()),
        }
    }

    pub(crate) fn kernel(&self) -> &Kernel {
        self.kernel.get_or_init(|| {
            let compiled = Effect::compile(&Text::new("", &self.source)).ok();
            compiled.and_then(|effect| effect.kernel.into_inner()).expect("this text has compiled before")
        })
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
fn parse(own: &str, text: &Text) -> Result<Module, Problem> {
    kernel::parse(&library::link(own)).map_err(|failure| {
        // An unclosed bracket swallows the library, and shows only when the file is parsed alone.
        let alone =
            || kernel::parse(own).err().filter(|alone| !alone.is_within(text.content.trim_end().len()));
        let clearer = if failure.is_within(text.content.len()) { None } else { alone() };
        clearer.unwrap_or(failure).to_problem(text)
    })
}

/// Where `effect` starts, and the type of its parameters.
fn signature(module: &Module, text: &Text) -> Result<(usize, Option<Handle<Type>>), Problem> {
    const HINT: &str =
        "write `fn effect(px: Pixel) -> Sample`, or `fn effect(px: Pixel, p: Params) -> Sample`";
    let handle = kernel::function_named(module, "effect").ok_or_else(|| {
        Problem::new(Code::BadEffect, "there is no function `effect`").at(&text.origin(0)).with_hint(HINT)
    })?;
    let offset = kernel::start_of(module.functions.get_span(handle));
    let function = &module.functions[handle];
    let name_of = |ty: Handle<Type>| module.types[ty].name.as_deref().unwrap_or_default();
    let arguments: Vec<&str> = function.arguments.iter().map(|argument| name_of(argument.ty)).collect();
    let params = function.arguments.get(1).map(|argument| argument.ty);
    let is_struct = params.is_none_or(|ty| matches!(module.types[ty].inner, naga::TypeInner::Struct { .. }));
    match (&arguments[..], function.result.as_ref().map(|result| name_of(result.ty))) {
        (["Pixel"] | ["Pixel", "Params"], Some("Sample")) if is_struct => Ok((offset, params)),
        _ => Err(Problem::new(Code::BadEffect, "`effect` has the wrong signature")
            .at(&text.origin(offset))
            .with_hint(HINT)),
    }
}
