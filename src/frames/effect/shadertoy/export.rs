//! Reads the JSON that Shadertoy exports, or that its API gives.

use serde::Deserialize;
use serde_json::Value;

use super::pass::{Feed, ToyChannel, ToyPass};
use super::wrap::effect;
use crate::base::code::Code;
use crate::base::problem::{Origin, Problem, count};
use crate::base::sampling::{Interpolation, Wrap};
use crate::base::values::{boolean, choice};
use crate::files::text::Text;

const MAX_BUFFERS: usize = 4;

#[derive(Deserialize)]
struct Tab {
    #[serde(default)]
    name: String,
    #[serde(rename = "type")]
    kind: String,
    code: String,
    #[serde(default)]
    inputs: Vec<TabInput>,
    #[serde(default)]
    outputs: Vec<TabOutput>,
}

#[derive(Deserialize)]
struct TabInput {
    /// Text or a number.
    #[serde(default)]
    id: Value,
    #[serde(rename = "type", alias = "ctype")]
    kind: String,
    channel: usize,
    #[serde(default)]
    sampler: Value,
}

#[derive(Deserialize)]
struct TabOutput {
    id: Value,
}

pub(crate) fn from_export(file: &Text) -> Result<Text, Problem> {
    let tabs = tabs(file).map_err(|problem| problem.at(&file.origin(0)))?;
    let refuse =
        |message: &str, hint| Problem::new(Code::BadEffect, message).with_hint(hint).at(&file.origin(0));
    let of_kind = |kind: &'static str| tabs.iter().filter(move |tab| tab.kind == kind);
    let mut buffers = Vec::from_iter(of_kind("buffer"));
    buffers.sort_by_key(|tab| tab.name.chars().next_back());
    if of_kind("cubemap").next().is_some() || buffers.len() > MAX_BUFFERS {
        return Err(refuse("only Image, Common and Buffer A to D can be baked", "remove the other tabs"));
    }
    let image =
        of_kind("image").next().ok_or_else(|| refuse("the shader has no Image tab", "export it again"))?;
    let mut images = Vec::new();
    let mut pass = |tab| {
        let text = |tab: &Tab| {
            let name = if tab.name.is_empty() { &tab.kind } else { &tab.name };
            Text::typed(format!("{} ({name})", file.name), &tab.code)
        };
        let channels = channels(tab, &buffers, &mut images).map_err(|problem| problem.at(&file.origin(0)))?;
        Ok(ToyPass { code: Text::joined(of_kind("common").chain([tab]).map(text).collect()), channels })
    };
    let image = pass(image)?;
    effect(
        &file.name,
        Vec::new(),
        &image,
        &buffers.iter().map(|tab| pass(tab)).collect::<Result<Vec<_>, Problem>>()?,
    )
}

fn tabs(file: &Text) -> Result<Vec<Tab>, Problem> {
    let json: Value = serde_json::from_str(&file.content).map_err(|error| {
        let (line, column) = (Some(error.line() as u32), Some(error.column() as u32));
        not_an_export(&error).at(&Origin { line, column, ..file.origin(0) })
    })?;
    let shader = match json.get("Shader").or(json.get("shaders")).unwrap_or(&json) {
        Value::Array(all) if all.len() == 1 => &all[0],
        Value::Array(all) => {
            let problem =
                Problem::new(Code::BadEffect, format!("the file has {}", count(all.len(), "shader")));
            return Err(problem.with_hint("export one shader by itself"));
        }
        shader => shader,
    };
    let passes = shader.get("renderpass").ok_or_else(|| not_an_export(&"it has no `renderpass`"))?;
    Vec::deserialize(passes).map_err(|error| not_an_export(&error))
}

fn not_an_export(reason: &dyn std::fmt::Display) -> Problem {
    Problem::new(Code::BadEffect, format!("this is not a shader that Shadertoy exported: {reason}"))
        .with_hint("to render a clip of a recipe, name it with `--clip`")
}

/// `images` has the id of each image that has been met. Its position there is its position in the clip's `inputs`.
fn channels(tab: &Tab, buffers: &[&Tab], images: &mut Vec<Value>) -> Result<[ToyChannel; 4], Problem> {
    let mut channels = [ToyChannel::EMPTY; 4];
    for (number, channel) in channels.iter_mut().enumerate() {
        let Some(TabInput { id, kind, sampler, .. }) =
            tab.inputs.iter().find(|input| input.channel == number)
        else {
            continue;
        };
        let source = match kind.as_str() {
            "buffer" => {
                let position =
                    buffers.iter().position(|tab| tab.outputs.iter().any(|output| output.id == *id));
                position.map_or(Feed::Nothing, Feed::Buffer)
            }
            "texture" | "cubemap" | "video" | "webcam" => {
                images.extend((!images.contains(id)).then(|| id.clone()));
                images.iter().position(|known| known == id).map_or(Feed::Nothing, Feed::Input)
            }
            // No key is down, and there is no sound.
            "keyboard" | "music" | "musicstream" | "mic" => continue,
            _ => {
                let message =
                    format!("`iChannel{number}` of {} is a `{kind}`, which cannot be baked", tab.name);
                return Err(Problem::new(Code::BadEffect, message)
                    .with_hint("use a texture, or compute it in the shader"));
            }
        };
        let is_upright = matches!(source, Feed::Buffer(_)) || kind == "cubemap";
        let flips = sampler["vflip"]
            .as_str()
            .map_or(boolean(&sampler["vflip"]).unwrap_or(true), |text| text == "true");
        *channel = ToyChannel {
            source,
            interpolation: choice(&sampler["filter"]).unwrap_or(Interpolation::Linear),
            wrap: choice(&sampler["wrap"]).unwrap_or(Wrap::Clamp),
            flips: is_upright || flips,
        };
    }
    Ok(channels)
}
