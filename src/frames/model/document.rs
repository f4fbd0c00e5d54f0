//! Parses and validates the JSON of a glTF or GLB file, and loads the buffers and files that it refers to.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use gltf::json::validation::{Error as Fault, Validate};
use gltf::json::{self, Root};
use gltf::{Glb, Gltf, buffer};
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use super::meshopt::{self, CompressedView};
use super::refusal::{bad, over_limit};
use super::simplify::simplify;
use crate::base::limits::MODEL_BYTES;
use crate::base::problem::Problem;
use crate::files::digest::Digest;
use crate::files::inputs::{Inputs, unreadable};

const DRACO: &str = "KHR_draco_mesh_compression";
/// Name prefixes of the extensions that a model may require: each is either supported, or safe to ignore in a sprite.
const UNDERSTOOD: [&str; 9] = [
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "EXT_texture_webp",
    "KHR_materials_",
    "KHR_lights_",
    "KHR_node_visibility",
    "KHR_animation_pointer",
];

/// A parsed glTF file with its buffers loaded, from which a `Model` is built.
pub(super) struct Document<'a> {
    pub(super) gltf: gltf::Document,
    buffers: Vec<Vec<u8>>,
    /// For each buffer view, its bytes if it was compressed.
    expanded: Vec<Option<Vec<u8>>>,
    /// The model's folder, which relative URIs start from.
    folder: &'a Path,
    inputs: &'a Inputs,
    /// The digests of the model file and of each external file read so far.
    digests: RefCell<Vec<Digest>>,
    /// A running total, checked against `MODEL_NUMBERS`. Accessors may overlap, so the file's size does not bound it.
    pub(super) numbers_read: Cell<usize>,
}

pub(super) fn read_file(path: &Path, inputs: &Inputs) -> Result<Vec<u8>, Problem> {
    // Only regular files: opening a named pipe would block for ever.
    if inputs.look(path) && !path.is_file() {
        return Err(unreadable(path, &std::io::Error::other("it is not a file")));
    }
    inputs.read(path, MODEL_BYTES).map(|(bytes, _)| bytes)
}

impl<'a> Document<'a> {
    pub(super) fn parse(bytes: &[u8], path: &'a Path, inputs: &'a Inputs) -> Result<Self, Problem> {
        let Gltf { document: gltf, mut blob } =
            parse(bytes).map_err(|error| bad(format_args!("is not glTF 2.0: {error}")))?;
        check_extensions(gltf.as_json())?;
        check_references(gltf.as_json())?;
        let (folder, digests) =
            (path.parent().unwrap_or(Path::new("")), RefCell::new(vec![Digest::of(bytes)]));
        let (buffers, expanded, numbers_read) = Default::default();
        let mut document = Document { gltf, buffers, expanded, folder, inputs, digests, numbers_read };
        let mut room = MODEL_BYTES;
        let mut take_room = |bytes: usize| {
            let left =
                room.checked_sub(bytes as u64).ok_or_else(|| over_limit(MODEL_BYTES as usize, "bytes"));
            left.map(|left| room = left)
        };
        let is_compressed = meshopt::EXTENSIONS.iter().any(|name| needs(document.gltf.as_json(), name));
        let read = |buffer: gltf::Buffer| {
            let is_fallback = |name| buffer.extension_value(name).is_some_and(|own| own["fallback"] == true);
            let bytes = match buffer.source() {
                // It stands for the expanded views, and need not exist.
                _ if is_compressed && meshopt::EXTENSIONS.into_iter().any(is_fallback) => Vec::new(),
                buffer::Source::Bin if is_compressed => blob.take().unwrap_or_default(),
                buffer::Source::Bin => blob.take().ok_or_else(|| bad("has a buffer with no data"))?,
                buffer::Source::Uri(uri) => document.fetch(uri)?,
            };
            take_room(bytes.len()).map(|()| bytes)
        };
        document.buffers = document.gltf.buffers().map(read).collect::<Result<_, Problem>>()?;
        let expand = |view: buffer::View| {
            let extension = meshopt::EXTENSIONS.iter().find_map(|name| view.extension_value(name));
            let Some(extension) = extension.filter(|_| is_compressed) else { return Ok(None) };
            let damaged = || bad(format_args!("has damaged meshopt data in bufferViews[{}]", view.index()));
            let compressed = CompressedView::deserialize(extension).map_err(|_| damaged())?;
            take_room(compressed.expanded_bytes())?;
            compressed.expand(&document.buffers).map(Some).ok_or_else(damaged)
        };
        document.expanded = document.gltf.views().map(expand).collect::<Result<_, Problem>>()?;
        Ok(document)
    }

    pub(super) fn digest(&self) -> Digest {
        Digest::of_value(&*self.digests.borrow())
    }

    pub(super) fn view(&self, view: &buffer::View) -> Result<&[u8], Problem> {
        if let Some(bytes) = &self.expanded[view.index()] {
            return Ok(bytes);
        }
        let bytes = self.buffers[view.buffer().index()]
            .get(view.offset()..)
            .and_then(|rest| rest.get(..view.length()));
        bytes.ok_or_else(|| bad(format_args!("is cut short: bufferViews[{}] is out of range", view.index())))
    }

    /// The bytes behind a URI, which must be a base64 `data:` URI or a relative path.
    pub(super) fn fetch(&self, uri: &str) -> Result<Vec<u8>, Problem> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            return STANDARD_PAD_INDIFFERENT
                .decode(data)
                .map_err(|error| bad(format_args!("has bad base64: {error}")));
        }
        let relative = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        // A colon in the first segment means a URL scheme or a Windows drive letter.
        if relative.starts_with('/') || relative.split('/').next().is_some_and(|first| first.contains(':')) {
            let problem = bad(format_args!("names `{uri}`, which is an absolute or a remote URI"));
            return Err(problem
                .with_hint("put the file beside the model and name it by a relative path, or embed it"));
        }
        let bytes = read_file(&self.folder.join(relative), self.inputs).map_err(|problem| {
            problem.with_hint("the model names this file; keep them together, or embed it")
        })?;
        self.digests.borrow_mut().push(Digest::of(&bytes));
        Ok(bytes)
    }
}

/// Parses without validating. A file that the `gltf` crate finds fault with is tried again in a plainer form.
pub(super) fn parse(bytes: &[u8]) -> Result<Gltf, gltf::Error> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let plainer = || {
        let glb = Glb::from_slice(bytes).ok();
        let mut root = serde_json::from_slice(glb.as_ref().map_or(bytes, |glb| &glb.json)).ok()?;
        simplify(&mut root);
        let document = gltf::Document::from_json_without_validation(serde_json::from_value(root).ok()?);
        Some(Gltf { document, blob: glb.and_then(|glb| glb.bin).map(Cow::into_owned) })
    };
    match Gltf::from_slice_without_validation(bytes) {
        Ok(gltf) if check_references(gltf.as_json()).is_ok() => Ok(gltf),
        // If both attempts fail, report the first error, which has a line and a column.
        first => plainer().map_or(first, Ok),
    }
}

/// Whether a compression is required, or is optional in a model that has no uncompressed data to fall back on.
fn needs(root: &Root, compression: &str) -> bool {
    let lacks_data = root.accessors.iter().any(|accessor| accessor.buffer_view.is_none())
        || root.buffers.iter().skip(1).any(|buffer| buffer.uri.is_none());
    let optional = root.extensions_used.iter().filter(|_| lacks_data);
    optional.chain(&root.extensions_required).any(|own| own == compression)
}

/// Refuses a model that cannot be drawn correctly without an unsupported extension.
fn check_extensions(root: &Root) -> Result<(), Problem> {
    if needs(root, DRACO) {
        let problem = bad(format_args!("is compressed with Draco ({DRACO}), which vfxbake does not read"));
        return Err(problem.with_hint("export it with meshopt, or with no compression"));
    }
    // Instancing counts as required even when it is optional: ignoring it would draw only one of the instances.
    let instancing = root.extensions_used.iter().filter(|own| *own == "EXT_mesh_gpu_instancing");
    let unknown = (root.extensions_required.iter().chain(instancing))
        .find(|own| !UNDERSTOOD.iter().any(|start| own.starts_with(start)));
    unknown.map_or(Ok(()), |name| {
        Err(bad(format_args!("requires `{name}`, which vfxbake does not read"))
            .with_hint("export it without that"))
    })
}

/// Reports the first out-of-range index, or missing or invalid value, in the JSON.
fn check_references(root: &Root) -> Result<(), Problem> {
    let mut first = None;
    let mut report = |path: &dyn Fn() -> json::Path, fault| {
        let path = path().to_string();
        // An accessor's `min` and `max` are never used, and an accessor with no buffer view is all zeros.
        let is_harmless = [".min", ".max", "].bufferView"].iter().any(|end| path.ends_with(end));
        match fault {
            Fault::IndexOutOfBounds => {
                _ = first.get_or_insert(format!("has an index out of range at {path}"))
            }
            Fault::Missing | Fault::Invalid if !is_harmless => {
                first.get_or_insert(format!("has a missing or invalid value at {path}"));
            }
            _ => {}
        }
    };
    // Two kinds of index are checked by hand first: `Root::validate` panics on a bad `POSITION` accessor, and does not
    // check an animation's target.
    let named = |name: &'static str| move || json::Path::new().field(name);
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        primitive
            .attributes
            .values()
            .for_each(|index| index.validate(root, named("meshes.attributes"), &mut report));
    }
    for channel in root.animations.iter().flat_map(|animation| &animation.channels) {
        channel.target.validate(root, named("animations.channels.target"), &mut report);
    }
    crate::base::guard::guarded(|| root.validate(root, json::Path::new, &mut report));
    first.map_or(Ok(()), |fault| Err(bad(fault)))
}
