//! The WGSL that ships in the binary: the `fx_` library, the passes and the built-in effects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

#[derive(rust_embed::Embed)]
#[folder = "shaders"]
struct Shaders;

const EFFECT_FOLDERS: [&str; 3] = ["effects/", "materials/", "simulations/"];

const FILTER_FOLDER: &str = "filters/";

fn read(path: &str) -> Option<String> {
    Shaders::get(path).map(|file| String::from_utf8_lossy(&file.data).into_owned())
}

fn names_in(folder: &str) -> impl Iterator<Item = String> {
    Shaders::iter().filter_map(move |path| Some(path.strip_prefix(folder)?.strip_suffix(".wgsl")?.to_owned()))
}

/// A file of `shaders/passes`, followed by the files that its `// @include NAME...` lines name.
pub(crate) fn pass_source(name: &str) -> String {
    let own = read(&format!("passes/{name}.wgsl")).unwrap_or_else(|| panic!("there is no pass `{name}`"));
    let included =
        own.lines().filter_map(|line| line.strip_prefix("// @include ")).flat_map(str::split_whitespace);
    let included: String = included.map(pass_source).collect();
    own + &included
}

/// The files of `shaders/passes` that are a whole kernel. The others are completed by an effect.
#[cfg(test)]
pub(crate) fn pass_names() -> impl Iterator<Item = String> {
    names_in("passes/")
        .filter(|name| pass_source(name).contains("fn fx_run(") && !pass_source(name).contains("fx__args"))
}

/// Effects that each stress the compiler in one way.
pub(crate) fn benchmark_effects() -> impl Iterator<Item = (String, String)> {
    names_in("bench/").filter_map(|name| read(&format!("bench/{name}.wgsl")).map(|source| (name, source)))
}

pub(crate) fn built_in_effect(id: &str) -> Option<String> {
    let folder = EFFECT_FOLDERS
        .iter()
        .chain(&[FILTER_FOLDER])
        .find(|folder| names_in(folder).any(|name| name == id))?;
    read(&format!("{folder}{id}.wgsl"))
}

pub(crate) fn built_in_filter_ids() -> Vec<String> {
    names_in(FILTER_FOLDER).collect()
}

/// Those that draw by themselves, and so not the filters.
pub(crate) fn built_in_effect_ids() -> Vec<String> {
    let mut ids: Vec<_> = EFFECT_FOLDERS.into_iter().flat_map(names_in).collect();
    ids.sort();
    ids
}

/// The text of each file of the `fx_` library.
pub(crate) fn library_files() -> impl Iterator<Item = String> {
    names_in("lib/").filter_map(|name| read(&format!("lib/{name}.wgsl")))
}

/// Each declaration of the library, by name. A declaration starts at the left margin.
static DECLARATIONS: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let mut declarations = BTreeMap::<String, String>::new();
    for file in library_files() {
        let mut name = "";
        for line in file.lines().filter(|line| !line.trim_start().starts_with("//")) {
            name = declared_name(line).unwrap_or(name);
            declarations.entry(name.to_owned()).or_default().extend([line, "\n"]);
        }
    }
    declarations
});

/// The name that a line declares, if it starts a declaration. Attributes and an address space may come first.
pub(crate) fn declared_name(line: &str) -> Option<&str> {
    let mut words = line.split(' ').skip_while(|word| word.starts_with('@'));
    let keyword = words.next()?.split('<').next()?;
    ["fn", "const", "struct", "var"].contains(&keyword).then(|| identifiers(words.next()?).next())?
}

/// Marks the helpers that only the library may call, so that they are free to change.
pub(crate) const PRIVATE_PREFIX: &str = "fx__";

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    DECLARATIONS.keys().map(String::as_str).filter(|name| !name.starts_with(PRIVATE_PREFIX))
}

/// Whether the library, or the pass around an effect, calls a function of this name that it does not declare.
pub(crate) fn calls_built_in(name: &str) -> bool {
    static CALLED: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        // A pass that is linked after an artist's file has only private names.
        let passes =
            names_in("passes/").map(|name| pass_source(&name)).filter(|source| source.contains("fx__args"));
        let callers: String =
            DECLARATIONS.values().cloned().chain(passes).chain([pass_source("entry")]).collect();
        // An attribute keeps its `@`, and so matches no name.
        let is_between_words = |c: char| !c.is_alphanumeric() && !"_@".contains(c);
        let called = callers.split('(').filter_map(|before| before.rsplit(is_between_words).next());
        BTreeSet::from_iter(called).into_iter().map(str::to_owned).collect()
    });
    name.len() > 2 && !is_reserved(name) && CALLED.contains(name)
}

pub(crate) fn identifiers(source: &str) -> impl Iterator<Item = &str> {
    source.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Appends the declarations that `source` needs. Its own text comes first, so that its spans stay true.
pub(crate) fn link(source: &str) -> String {
    let mut needed = BTreeMap::new();
    let mut unread = vec![source];
    while let Some(text) = unread.pop() {
        let names = identifiers(text).filter(|name| is_reserved(name));
        for (name, declaration) in names.filter_map(|name| DECLARATIONS.get_key_value(name)) {
            if needed.insert(name, declaration.as_str()).is_none() {
                unread.push(declaration);
            }
        }
    }
    [source, "\n"].into_iter().chain(needed.into_values()).collect()
}

/// Whether a name belongs to the library, so that an effect may not declare it.
pub(crate) fn is_reserved(name: &str) -> bool {
    ["fx_", "FX_"].iter().any(|prefix| name.starts_with(prefix)) || ["Pixel", "Sample"].contains(&name)
}
