//! Writes users' names in formats that cannot hold every character. Such a character is spelt as `\u{1b}`.

/// Whether a format cannot hold a character. The flag says whether it is the first or the last of its name.
pub(super) type Forbids = fn(char, bool) -> bool;

/// XML cannot hold these at all, even escaped.
pub(super) const IN_XML: Forbids =
    |letter, _| matches!(letter, ..' ' | '\u{fffe}' | '\u{ffff}') && !"\t\n\r".contains(letter);

/// A line with a colon is a field, and readers trim each line.
pub(super) const IN_LINES: Forbids = |letter, is_outer| {
    letter == ':' || letter.is_control() || (is_outer && (letter.is_whitespace() || letter == '\u{feff}'))
};

pub(super) fn spelt(name: &str, forbids: Forbids) -> String {
    let mut text = String::new();
    for (at, letter) in name.char_indices() {
        match forbids(letter, at == 0 || at + letter.len_utf8() == name.len()) {
            true => text.extend(letter.escape_unicode()),
            false => text.push(letter),
        }
    }
    text
}

/// For XML's text, and for its attributes in double quotes.
pub(super) fn escaped(name: &str) -> String {
    let entities = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
        ("\t", "&#9;"),
        ("\n", "&#10;"),
        ("\r", "&#13;"),
    ];
    entities.into_iter().fold(spelt(name, IN_XML), |text, (letter, entity)| text.replace(letter, entity))
}
