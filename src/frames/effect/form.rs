//! The parameters that hold several values: arrays, gradients and curves. Each is stored as a fixed number of *elements*,
//! which are scalars or vectors, and a list that is shorter repeats its last.

use naga::{ArraySize, Handle, Module, Type, TypeInner};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::values::{expected, loose_value, number};

pub(super) const MAX_ELEMENTS: usize = 64;
/// As in `shaders/lib/keys.wgsl`.
const STOPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Form {
    Single,
    Array(usize),
    /// Its colours, and then a word for the place of each.
    Gradient,
    /// Its values, and then a word for the place of each, and for the slope at each.
    Curve,
}

/// Gives the words of one element.
type Encoder<'a> = &'a dyn Fn(&Value) -> Result<Vec<u32>, Problem>;

impl Form {
    /// The form of a field's type, and the type of its elements.
    pub(super) fn of(module: &Module, ty: Handle<Type>) -> (Form, &TypeInner) {
        let own = &module.types[ty];
        match (own.name.as_deref(), &own.inner) {
            (Some(name @ ("fx_Gradient" | "fx_Curve")), TypeInner::Struct { members, .. }) => (
                if name == "fx_Curve" { Form::Curve } else { Form::Gradient },
                Form::of(module, members[0].ty).1,
            ),
            (_, &TypeInner::Array { base, size: ArraySize::Constant(count), .. })
                if count.get() as usize <= MAX_ELEMENTS =>
            {
                (Form::Array(count.get() as usize), &module.types[base].inner)
            }
            (_, inner) => (Form::Single, inner),
        }
    }

    /// WGSL that builds one. Each call of `element` gives the next element, and each of `float` the next word.
    pub(super) fn constructor(self, element: &dyn Fn() -> String, float: &dyn Fn() -> String) -> String {
        let array = |count, item: &dyn Fn() -> String| {
            format!("array({})", Vec::from_iter((0..count).map(|_| item())).join(", "))
        };
        match self {
            Form::Single => element(),
            Form::Array(count) => array(count, element),
            Form::Gradient => format!("fx_Gradient({}, {})", array(STOPS, element), array(STOPS, float)),
            Form::Curve => format!(
                "fx_Curve({}, {}, {})",
                array(STOPS, element),
                array(STOPS, float),
                array(STOPS, float)
            ),
        }
    }

    /// Its name, and the most elements that it holds. `None` if it is a single one.
    pub(super) fn list(self) -> Option<(&'static str, usize)> {
        match self {
            Form::Single => None,
            Form::Array(count) => Some(("array", count)),
            Form::Gradient => Some(("gradient", STOPS)),
            Form::Curve => Some(("curve", STOPS)),
        }
    }

    /// `size` is the number of components of an element.
    pub(super) fn encode(self, value: &Value, size: usize, element: Encoder) -> Result<Vec<u32>, Problem> {
        let Some((_, count)) = self.list() else { return element(value) };
        // A comment and the command line write a list as words.
        let value = value.as_str().map_or_else(|| value.clone(), loose_value);
        let mut items = value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
        if size > 1 && items.len() > 1 && items.iter().all(|item| item.is_number() || item.is_boolean()) {
            items = items.chunks(size).map(Value::from).collect();
        }
        if !(1..=count).contains(&items.len()) {
            return Err(expected(&format!("a list of 1 to {count} values"), &value));
        }
        let (places, items) = if let Form::Array(_) = self { (Vec::new(), items) } else { stops(items)? };
        let elements = items.iter().map(element).collect::<Result<Vec<_>, _>>()?;
        let values = Vec::from_iter(elements.iter().map(|words| f32::from_bits(words[0])));
        let slopes = if self == Form::Curve { slopes(&places, &values) } else { Vec::new() };
        let floats = [places, slopes].into_iter().flat_map(|floats| padded(floats, count)).map(f32::to_bits);
        Ok(padded(elements, count).into_iter().flatten().chain(floats).collect())
    }
}

fn padded<T: Clone>(mut items: Vec<T>, count: usize) -> Vec<T> {
    items.last().cloned().into_iter().for_each(|last| items.resize(count, last));
    items
}

/// The place of each stop, and its value. A stop is `[place, value]` or `"place:value"`; or all are spread evenly.
fn stops(items: Vec<Value>) -> Result<(Vec<f32>, Vec<Value>), Problem> {
    let placed = |item: &Value| match item {
        Value::Array(pair) if pair.len() == 2 => Some((pair[0].clone(), pair[1].clone())),
        _ => item.as_str()?.split_once(':').map(|(place, value)| (loose_value(place), loose_value(value))),
    };
    let (places, values): (Vec<_>, Vec<_>) = items.iter().filter_map(placed).unzip();
    if places.is_empty() {
        let last = (items.len() - 1).max(1) as f32;
        return Ok(((0..items.len()).map(|stop| stop as f32 / last).collect(), items));
    }
    let places = places
        .iter()
        .map(|place| Ok(number(place, 0.0..=1.0)? as f32))
        .collect::<Result<Vec<_>, Problem>>()?;
    if places.len() < items.len() || !places.is_sorted() {
        return Err(Problem::new(
            Code::BadValue,
            "the stops must each have a place, in rising order, or none have one",
        )
        .with_hint("write each as [place, value], with places from 0 to 1"));
    }
    Ok((places, values))
}

/// Slopes with which a cubic curve never overshoots: the harmonic mean of those of the lines on each side, or 0 at a peak.
fn slopes(places: &[f32], values: &[f32]) -> Vec<f32> {
    let line = |from: usize| {
        let width = places.get(from + 1)? - places[from];
        (width > 1e-6).then(|| (values[from + 1] - values[from]) / width)
    };
    let slope = |stop: usize| match [stop.checked_sub(1).and_then(line), line(stop)] {
        [Some(before), Some(after)] if before * after > 0.0 => 2.0 / (1.0 / before + 1.0 / after),
        [Some(only), None] | [None, Some(only)] => only,
        _ => 0.0,
    };
    (0..places.len()).map(slope).collect()
}
