//! A whole shader, as a function that gives the colour at a point.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::sampling::{DERIVATIVE_LOG, TEXTURE_LOG};
use super::term::Term;
use super::tokens::Tokens;
use super::transpiler::{Body, Formal, Symbol, Transpiler, WgslLine};
use super::types::{NumberKind, Type};
use crate::base::code::Code;
use crate::base::problem::{Origin, Problem};
use crate::compute::kernel::on_deep_stack;
use crate::compute::library::identifiers;
use crate::files::text::Text;

/// What surrounds a shader.
pub(crate) struct Host<'a> {
    /// The shader's function is `fn NAME(point: vec2f) -> vec4f`, and all its other names start so.
    pub(crate) name: &'a str,
    /// For each: its name, its GLSL type, and WGSL for its value. Several values make an array.
    pub(crate) uniforms: Vec<(&'a str, &'a str, Vec<String>)>,
    /// WGSL for whether any sampler has mip levels. `None` if none can.
    pub(crate) has_levels: Option<String>,
}

pub(crate) struct Translation {
    /// WGSL, each line with the GLSL that it comes from.
    pub(crate) lines: Vec<(String, Origin)>,
    /// Where `mainImage` is.
    pub(crate) origin: Origin,
}

pub(crate) fn translate(text: &Text, host: &Host) -> Result<Translation, Problem> {
    on_deep_stack(text.content.len(), || {
        let uniforms = host.uniforms.iter().map(|(name, ty, codes)| ((*name).to_owned(), uniform(ty, codes)));
        let mut transpiler =
            Transpiler::new(Tokens::new(text)?, host.name, uniforms.collect(), host.has_levels.is_some());
        while !transpiler.tokens.peek().is_empty() {
            if !transpiler.tokens.skip(";") {
                transpiler.declaration()?;
            }
        }
        let (main, offset) = transpiler.main().ok_or_else(|| {
            Problem::new(Code::BadEffect, "there is no function `mainImage`")
                .with_hint("write `void mainImage(out vec4 fragColor, in vec2 fragCoord)`")
                .at(&text.origin(0))
        })?;
        let start = transpiler.new_name("start");
        transpiler.finish_function(
            &start,
            WgslLine { code: format!("fn {start}() {{"), offset },
            Body::new(Type::Void),
        );

        let used = transpiler.used_by([&start, &main]);
        let entry = WgslLine { code: entry(host, &start, &main, &used), offset };
        let lines = used.iter().flat_map(|name| &transpiler.items[*name]).chain([&entry]);
        let lines = lines.map(|line| (line.code.clone(), text.origin(line.offset))).collect();
        Ok(Translation { lines, origin: text.origin(offset) })
    })
}

fn uniform(ty: &str, codes: &[String]) -> Symbol {
    let ty = Type::built_in(ty).expect("the host names a type");
    let values = Vec::from_iter(codes.iter().map(|code| Term::new(ty.clone(), code)));
    Symbol::Term(match &values[..] {
        [only] => only.clone(),
        _ => Term::compose(Type::Array(Rc::new(ty), values.len()), &values),
    })
}

impl Transpiler<'_> {
    /// Its name in WGSL, and its offset.
    fn main(&self) -> Option<(String, usize)> {
        let wanted = [(4, true), (2, false)]
            .map(|(lanes, is_out)| Formal { ty: Type::Vector(NumberKind::Float, lanes), is_out });
        let main = self.functions.get("mainImage")?.iter().find(|function| function.parameters == wanted)?;
        Some((main.wgsl_name.clone(), self.items.get(&main.wgsl_name)?[0].offset))
    }

    /// The items that these use, directly or not. A Common file has much that one pass does not.
    fn used_by(&self, roots: [&str; 2]) -> Vec<&str> {
        let (mut used, mut unread) = (FxHashSet::default(), roots.to_vec());
        while let Some(name) = unread.pop() {
            if let Some(lines) = self.items.get(name).filter(|_| used.insert(name)) {
                unread.extend(lines.iter().flat_map(|line| identifiers(&line.code)));
            }
        }
        self.items.keys().map(String::as_str).filter(|name| used.contains(name)).collect()
    }
}

/// The shader's function. If it takes derivatives, it first runs at three pixels of its square.
fn entry(host: &Host, start: &str, main: &str, used: &[&str]) -> String {
    let logs = |ending: &'static str| used.iter().filter(move |name| name.ends_with(ending));
    let first_turn = match &host.has_levels {
        _ if logs(DERIVATIVE_LOG).next().is_some() => Some("0".to_owned()),
        Some(has_levels) if logs(TEXTURE_LOG).next().is_some() => Some(format!("select(3, 0, {has_levels})")),
        _ => None,
    };
    let rewind = String::from_iter(
        logs(DERIVATIVE_LOG).chain(logs(TEXTURE_LOG)).map(|log| format!("{log}.next = 0; ")),
    );
    let run = format!("{rewind}{start}(); color = vec4f(); {main}(&color, glsl_point);");
    let turns = match first_turn {
        Some(first) => {
            format!("for (var turn = {first}; turn < 4; turn++) {{ glsl_begin(point, turn); {run} }}")
        }
        None => format!("glsl_begin(point, 3); {run}"),
    };
    format!("fn {}(point: vec2f) -> vec4f {{ var color: vec4f; {turns} return color; }}", host.name)
}
