//! A folder to copy into a Cocos Creator project's `assets`: the runtime, the textures and a manifest of them.

use super::common::TextFile;
use crate::atlas::manifest::Manifest;
use crate::base::table::Named;
use crate::codec::astc_file::AstcFile;
use crate::codec::block::Compressed;
use crate::codec::format::Format;

const ROOT: &str = "cocos/";
const RESOURCES: &str = "cocos/resources/vfx/";

#[derive(rust_embed::Embed)]
#[folder = "runtime/cocos"]
struct Runtime;

/// Cocos finds a resource by its stem, so each format needs its own, and it imports an `.astc` only as `.bin`.
pub(crate) fn texture_path(stem: &str, format: Format) -> Option<String> {
    let ending = match format {
        Format::Png => ".png",
        Format::Webp => "_webp.webp",
        Format::Astc => "_astc.bin",
        _ => return None,
    };
    Some(format!("{RESOURCES}{stem}{ending}"))
}

/// The engine's wrapper for mip levels: their count, their lengths, and a whole `.astc` file for each.
pub(crate) fn mip_chain(Compressed { codec, size, levels, .. }: &Compressed) -> Vec<u8> {
    let file = |(level, blocks): (u32, &Vec<u8>)| {
        [&AstcFile::header(*codec, size.at_level(level))[..], blocks].concat()
    };
    let files: Vec<_> = (0..).zip(levels).map(file).collect();
    let lengths = [files.len()].into_iter().chain(files.iter().map(Vec::len));
    [b"CMIP".to_vec(), lengths.flat_map(|length| (length as u32).to_le_bytes()).collect(), files.concat()]
        .concat()
}

/// One level's `.astc` file, from what [`mip_chain`] wrote.
pub(crate) fn level_in_chain(chain: &[u8], level: u32) -> Option<&[u8]> {
    let mut words =
        chain.strip_prefix(b"CMIP")?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize);
    let count = words.next().filter(|&count| (level as usize) < count)?;
    let start = 8 + 4 * count + words.by_ref().take(level as usize).sum::<usize>();
    chain.get(start..start + words.next()?)
}

/// Every atlas in a folder writes the same runtime, so none of them owns it.
pub(crate) fn is_runtime(path: &str) -> bool {
    path.starts_with(ROOT) && [".ts", ".effect"].iter().any(|ending| path.ends_with(ending))
}

/// The name of a texture or a manifest in the export.
pub(crate) fn resource_name(path: &str) -> Option<&str> {
    path.strip_prefix(RESOURCES)
}

pub(super) fn files(manifest: &Manifest) -> Vec<TextFile> {
    let mut own = manifest.clone();
    own.files = (manifest.files.iter())
        .filter_map(|(path, digest)| Some((resource_name(path)?.to_owned(), digest.clone())))
        .collect();
    for names in own.pages.iter_mut().flat_map(|maps| maps.values_mut()) {
        let ending = names
            .keys()
            .next()
            .and_then(|name| Format::named(name))
            .map_or(0, |format| format.extension().len());
        let stem = names[0][..names[0].len() - ending - 1].to_owned();
        let written = |&(key, format): &(&str, Format)| {
            let path = texture_path(&stem, format).filter(|path| manifest.files.contains_key(path))?;
            Some((key.to_owned(), resource_name(&path)?.to_owned()))
        };
        *names = Format::NAMES.iter().filter_map(written).collect();
    }
    let source = |name: &str| {
        let text = String::from_utf8_lossy(&Runtime::get(name)?.data).replace("\r\n", "\n");
        Some((format!("{ROOT}{name}"), text)).filter(|(path, _)| is_runtime(path))
    };
    let mut files: Vec<TextFile> = Runtime::iter().filter_map(|name| source(&name)).collect();
    files.sort();
    files.push((format!("{RESOURCES}{}.json", manifest.name), own.to_json()));
    files
}
