//! Compares file names as people do, who see neither letter case nor Unicode form.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// Composed (NFC). macOS often stores `é` as two characters, where a keyboard types one.
pub(crate) fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// Equal for names that differ only in letter case or Unicode form.
pub(crate) fn folded(name: &str) -> String {
    composed(name).to_lowercase()
}

pub(crate) fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// For a path that is not there: one that is, and would be the same on Windows or macOS, and how the two differ.
pub(super) fn near_match(missing: &Path) -> Option<(PathBuf, &'static str)> {
    let mut found = PathBuf::new();
    for part in missing {
        if found.join(part).exists() {
            found.push(part);
            continue;
        }
        let wanted = folded(&part.to_string_lossy());
        let names = Path::new(".").join(&found).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        found.push(names.filter(|name| name != part && folded(&name.to_string_lossy()) == wanted).min()?);
    }
    let [typed, real] = [missing, &found].map(|path| PathBuf::from_iter(path).to_string_lossy().into_owned());
    let difference = match (typed.to_lowercase() == real.to_lowercase(), composed(&typed) == composed(&real))
    {
        (true, true) => return None,
        (true, false) => "letter case",
        (false, true) => "Unicode form (NFC against NFD)",
        (false, false) => "letter case and Unicode form",
    };
    Some((found, difference))
}
