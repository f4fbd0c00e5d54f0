//! How the modules of `src` may depend on each other, and that each type's name means one thing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::project::{files_under, repository};

/// A folder imports only those before it.
const LAYERS: [&str; 10] =
    ["base", "files", "compute", "codec", "frames", "atlas", "check", "recipe", "bake", "app"];

/// Such as `["atlas", "export", "cocos"]`. A `mod.rs` is its folder.
type Module = Vec<String>;

/// The code of each module of the product, without its comments and its tests.
fn modules() -> BTreeMap<Module, String> {
    let module = |path: std::path::PathBuf| {
        let text = fs::read_to_string(repository("src").join(&path)).unwrap().replace('\r', "");
        let lines = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
        let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n");
        let parts =
            Vec::from_iter(path.with_extension("").iter().map(|part| part.to_str().unwrap().to_owned()));
        (parts.into_iter().filter(|part| part != "mod").collect(), code)
    };
    let files = files_under(&repository("src")).into_iter().filter(|path| path.extension().unwrap() == "rs");
    files
        .map(module)
        .filter(|(name, _): &(Module, _)| !["lib", "main", "testing"].contains(&&*name[0]))
        .collect()
}

fn word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// The paths that the start of `text` names, from `base`: `a::b`, or `a::{b, c::d}`.
fn paths(mut base: Module, mut text: &str) -> Vec<Module> {
    loop {
        if let Some(list) = text.strip_prefix('{') {
            let items =
                list.split('}').next().unwrap().split(',').map(str::trim).filter(|item| !item.is_empty());
            return items.flat_map(|item| paths(base.clone(), item)).collect();
        }
        match word(text) {
            "crate" => base.clear(),
            "super" => drop(base.pop()),
            "self" => {}
            name => base.push(name.to_owned()),
        }
        match text[word(text).len()..].strip_prefix("::") {
            Some(rest) => text = rest,
            None => return vec![base],
        }
    }
}

/// For each module, those that it names. A folder also depends on everything in it.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let modules = modules();
    let used_by = |(own, code): (&Module, &String)| {
        let starts = ["crate::", "super::"].into_iter().flat_map(|start| code.match_indices(start));
        let starts = starts.filter(|&(at, _)| !code[..at].ends_with("::") && !code[..at].ends_with("(in "));
        let file_of = |path: Module| {
            (1..=path.len()).rev().map(|end| path[..end].to_vec()).find(|file| modules.contains_key(file))
        };
        let named = starts.flat_map(|(at, _)| paths(own.clone(), &code[at..])).filter_map(file_of);
        let inside = modules.keys().filter(|other| other.starts_with(own)).cloned();
        (own.clone(), named.chain(inside).filter(|other| other != own).collect())
    };
    modules.iter().map(used_by).collect()
}

#[test]
fn a_folder_imports_only_those_below_it() {
    let layer =
        |module: &Module| LAYERS.iter().position(|layer| *layer == module[0]).expect("a known folder");
    for (module, used) in imports() {
        let upward = Vec::from_iter(used.iter().filter(|used| layer(used) > layer(&module)));
        assert!(upward.is_empty(), "{module:?} imports {upward:?}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    assert!(
        left[&paths(Vec::new(), "bake::texture")[0]].contains(&paths(Vec::new(), "atlas::export::cocos")[0])
    );
    // A module that imports nothing, or that nothing imports, is in no circle. Peeling those off must leave none.
    loop {
        let before = left.clone();
        left.retain(|module, used| {
            used.retain(|used| before.contains_key(used));
            !used.is_empty() && before.values().any(|used| used.contains(module))
        });
        if left == before {
            break;
        }
    }
    assert!(left.is_empty(), "{:#?}", Vec::from_iter(left.iter().map(|entry| format!("{entry:?}"))));
}

#[test]
fn no_two_types_have_one_name() {
    // Each command has its `Arguments`, and each platform has one of two forms of the JIT's `Function` and `EntryPoint`.
    const REPEATED: [&str; 3] = ["Arguments", "Function", "EntryPoint"];
    let mut homes = BTreeMap::<String, Vec<Module>>::new();
    for (module, code) in modules() {
        for line in
            code.lines().filter(|line| !line.trim_start().starts_with("type ") || !line.starts_with(' '))
        {
            let mut words =
                line.split_whitespace().skip_while(|word| word.starts_with("pub") || word.ends_with(')'));
            if let (Some("struct" | "enum" | "trait" | "type"), Some(name)) = (words.next(), words.next()) {
                homes.entry(word(name).to_owned()).or_default().push(module.clone());
            }
        }
    }
    assert!(homes.contains_key("Session") && homes.contains_key("Map"));
    homes.retain(|name, homes| homes.len() > 1 && !REPEATED.contains(&name.as_str()));
    assert!(homes.is_empty(), "{homes:?}");
}
