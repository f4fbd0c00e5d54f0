//! An effect's parameters. They are reflected from its `Params` struct and the `@default`, `@range` and `@color` tags
//! on its fields. Values reach the shader as a buffer of 32-bit words.

use std::cell::Cell;
use std::ops::RangeInclusive;

use naga::{Handle, Module, ScalarKind, Type, TypeInner};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::form::{Form, MAX_ELEMENTS};
use super::header::{split_tags, unknown_tag};
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::raster::{linear_to_srgb, srgb_to_linear, unit_to_byte};
use crate::base::values::{boolean, expected, hex_bytes, loose_value, number};
use crate::compute::kernel::start_of;
use crate::files::text::Text;

/// Mirrors naga's `ScalarKind`, so that serde can store it.
#[derive(Serialize, Deserialize)]
#[serde(remote = "ScalarKind")]
enum StoredKind {
    Sint,
    Uint,
    Float,
    Bool,
    AbstractInt,
    AbstractFloat,
}

/// One field of `Params`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    description: String,
    #[serde(with = "StoredKind")]
    kind: ScalarKind,
    form: Form,
    /// The components of one element.
    size: usize,
    is_color: bool,
    /// Whether it is a length that follows the recipe's `scale`.
    pub(super) is_in_pixels: bool,
    /// Its words.
    pub(crate) default: Vec<u32>,
    /// As `@default` would say it.
    default_text: String,
    pub(crate) range: Option<RangeInclusive<f64>>,
}

pub(super) fn reflect(
    module: &Module,
    params: Handle<Type>,
    text: &Text,
    problems: &mut Vec<Problem>,
) -> Vec<Parameter> {
    let TypeInner::Struct { members, .. } = &module.types[params].inner else { return Vec::new() };
    let mut cursor = start_of(module.types.get_span(params));
    // naga keeps no spans for members or comments, so each is found by searching on from the previous one.
    let mut locate = |needle: &str| {
        let found = text.content.get(cursor..).and_then(|rest| rest.find(needle));
        let start = cursor + found.unwrap_or(0);
        cursor = start + found.map_or(0, |_| needle.len());
        text.origin(start)
    };
    let mut parameters = Vec::new();
    for (position, member) in members.iter().enumerate() {
        let comments =
            module.doc_comments.as_ref().and_then(|all| all.struct_members.get(&(params, position)));
        let (mut prose, mut tags) = (Vec::new(), Vec::new());
        for comment in comments.into_iter().flatten() {
            let origin = locate(comment);
            let lines =
                comment.trim_end_matches("*/").lines().map(|line| line.trim_start_matches(['/', '*', ' ']));
            for (words, own) in lines.map(split_tags) {
                prose.extend(Some(words).filter(|words| !words.is_empty()));
                tags.extend(own.into_iter().map(|tag| (tag, origin.clone())));
            }
        }
        let name = member.name.clone().unwrap_or_default();
        let origin = locate(&name);
        let (form, element) = Form::of(module, member.ty);
        let Some((size, scalar)) = element.vector_size_and_scalar() else {
            let problem =
                Problem::new(Code::BadParameter, format!("`{name}` is not a number, a bool or a vector"));
            let hint = format!(
                "it may also be an array of up to {MAX_ELEMENTS} of them, an `fx_Gradient` or an `fx_Curve`"
            );
            problems.push(problem.at(&origin).with_hint(hint));
            continue;
        };
        let size = size.map_or(1, |size| size as usize);
        let mut parameter = Parameter {
            name,
            description: prose.join(" "),
            kind: scalar.kind,
            form,
            size,
            is_color: false,
            is_in_pixels: false,
            default: form.encode(&0.into(), size, &|_| Ok(vec![0; size])).expect("one value is enough"),
            default_text: if scalar.kind == ScalarKind::Bool { "false" } else { "0" }.to_owned(),
            range: None,
        };
        // Apply `@range` first, so that `@default` is checked against it whichever is written first.
        tags.sort_by_key(|((name, _), _)| *name != "range");
        for ((name, value), origin) in tags {
            problems.extend(parameter.apply_tag(name, value).err().map(|problem| problem.at(&origin)));
        }
        parameters.push(parameter);
    }
    parameters
}

/// A WGSL expression that builds `Params` from the buffer `fx__parameters`.
pub(super) fn loader(parameters: &[Parameter]) -> String {
    let next = Cell::new(0);
    let component = |kind| {
        let word = format!("fx__parameters[{}]", next.replace(next.get() + 1));
        match kind {
            ScalarKind::Float => format!("bitcast<f32>({word})"),
            ScalarKind::Sint => format!("bitcast<i32>({word})"),
            ScalarKind::Bool => format!("({word} != 0u)"),
            _ => word,
        }
    };
    let field = |&Parameter { form, kind, size, .. }: &Parameter| {
        let element = || match Vec::from_iter((0..size).map(|_| component(kind))).join(", ") {
            only if size == 1 => only,
            components => format!("vec{size}({components})"),
        };
        form.constructor(&element, &|| component(ScalarKind::Float))
    };
    format!("Params({})", Vec::from_iter(parameters.iter().map(field)).join(", "))
}

impl Parameter {
    /// Its name and its type.
    pub(super) fn declaration(&self) -> String {
        format!("{} {:?} {:?} {}", self.name, self.form, self.kind, self.size)
    }

    fn can_be_color(&self) -> bool {
        self.kind == ScalarKind::Float && self.size >= 3
    }

    fn apply_tag(&mut self, name: &str, value: &str) -> Result<(), Problem> {
        match name {
            "default" => {
                let nested = serde_json::from_str(value).ok().filter(|_| self.form != Form::Single);
                self.default = self.encode(&nested.unwrap_or_else(|| loose_value(value)))?;
                value.clone_into(&mut self.default_text);
                self.is_color |= value.contains('#');
            }
            "range" => {
                let bound = |text: &str| text.trim().parse::<f64>().ok().filter(|bound| bound.is_finite());
                let bounds = value.split_once("..").and_then(|(low, high)| Some((bound(low)?, bound(high)?)));
                let (low, high) = bounds.filter(|(low, high)| low <= high).ok_or_else(|| {
                    Problem::new(Code::BadParameter, format!("`{value}` is not a range"))
                        .with_hint("write `@range 0..1`")
                })?;
                self.range = Some(low..=high);
                if self.kind != ScalarKind::Bool {
                    self.apply_tag("default", &0f64.clamp(low, high).to_string())?;
                }
            }
            "color" if self.can_be_color() => self.is_color = true,
            "color" => {
                let problem =
                    Problem::new(Code::BadParameter, format!("`{}` cannot hold a colour", self.name));
                return Err(problem.with_hint("make it a `vec3f` or a `vec4f`"));
            }
            "pixels" if self.kind == ScalarKind::Float && self.form == Form::Single => {
                self.is_in_pixels = true
            }
            "pixels" => {
                let problem = Problem::new(Code::BadParameter, format!("`{}` cannot be a length", self.name));
                return Err(problem.with_hint("make it an `f32`, or a vector of them"));
            }
            _ => return Err(unknown_tag(name, &["default", "range", "color", "pixels"])),
        }
        Ok(())
    }

    /// JSON for a property panel, with the default written as it would be in a recipe.
    pub(crate) fn describe(&self) -> Value {
        let (kind, component): (_, fn(u32) -> Value) = match self.kind {
            ScalarKind::Float => ("float", |word| loose_value(&f32::from_bits(word).to_string())),
            ScalarKind::Bool => ("bool", |word| Value::from(word != 0)),
            ScalarKind::Sint => ("int", |word| Value::from(word as i32)),
            _ => ("int", Value::from),
        };
        let hex = |(position, &word): (usize, &u32)| {
            format!("{:02x}", if position < 3 { linear_to_srgb } else { unit_to_byte }(f32::from_bits(word)))
        };
        let default = match self.default[..] {
            _ if self.form != Form::Single => self.default_text.as_str().into(),
            _ if self.is_color => {
                format!("#{}", String::from_iter(self.default.iter().enumerate().map(hex))).into()
            }
            [only] => component(only),
            _ => self.default.iter().copied().map(component).collect(),
        };
        let element = if self.is_color || self.form == Form::Gradient { "color" } else { kind };
        let mut described = json!({
            "name": self.name,
            "description": self.description,
            "type": if self.form != Form::Single { "list" } else { element },
            "size": self.size,
            "default": default,
            "range": self.range.as_ref().map(|range| [range.start(), range.end()]),
        });
        if let Some((form, count)) = self.form.list() {
            (described["form"], described["count"], described["element"]) =
                (form.into(), count.into(), element.into());
        }
        described
    }

    /// Checks a value and converts it to its words.
    pub(crate) fn encode(&self, value: &Value) -> Result<Vec<u32>, Problem> {
        self.form.encode(value, self.size, &|element| self.element(element))
    }

    /// A word for each component. A single number fills every component of a vector.
    fn element(&self, value: &Value) -> Result<Vec<u32>, Problem> {
        let size = self.size;
        match value {
            Value::Array(parts) if size > 1 && parts.len() == size => {
                parts.iter().map(|part| self.component(part)).collect()
            }
            // A gradient's colour may leave out its alpha.
            Value::Array(parts) if self.form == Form::Gradient && parts.len() == 3 => {
                self.element(&[&parts[..], &[1.into()]].concat().into())
            }
            Value::Number(_) | Value::Bool(_) => Ok(vec![self.component(value)?; size]),
            _ if self.can_be_color() => (value.as_str().and_then(|hex| color(hex, size))).ok_or_else(|| {
                expected(&format!("a colour such as \"#ff8030\", or a list of {size} numbers"), value)
            }),
            _ if size > 1 => Err(expected(&format!("a list of {size} values"), value)),
            _ => Ok(vec![self.component(value)?]),
        }
    }

    fn component(&self, value: &Value) -> Result<u32, Problem> {
        let limits: RangeInclusive<f64> = match self.kind {
            ScalarKind::Bool => return boolean(value).map(u32::from),
            ScalarKind::Float => -1e30..=1e30,
            ScalarKind::Sint => i32::MIN.into()..=i32::MAX.into(),
            _ => 0.0..=u32::MAX.into(),
        };
        self.range.clone().map(|range| number(value, range)).transpose()?;
        match number(value, limits)? {
            real if self.kind == ScalarKind::Float => Ok((real as f32).to_bits()),
            whole if whole.fract() == 0.0 => Ok(whole as i64 as u32),
            _ => Err(expected("a whole number", value)),
        }
    }
}

/// Parses an sRGB `#rgb` or `#rrggbb` into the bits of linear floats. Alpha digits are allowed only if `size` is 4.
fn color(hex: &str, size: usize) -> Option<Vec<u32>> {
    let bytes = hex_bytes(hex)?;
    let alpha = bytes.get(3).map_or(1.0, |&alpha| f32::from(alpha) / 255.0);
    let channels = bytes[..3].iter().map(|&byte| srgb_to_linear(byte)).chain([alpha]);
    (bytes.len() <= size).then(|| channels.take(size).map(f32::to_bits).collect())
}
