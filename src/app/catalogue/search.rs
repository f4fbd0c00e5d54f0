//! Ranks effects against a search query. A word matches by its stem, as a synonym, or as a prefix or a misspelling.

use rust_stemmers::{Algorithm, Stemmer};

use super::entries::Listed;

/// Each line is one group of synonyms.
const SYNONYMS: &str = include_str!("synonyms.txt");
const FILLER: &[&str] =
    &["a", "an", "and", "the", "of", "in", "on", "to", "with", "that", "for", "from", "into", "it", "effect"];

fn stems(text: &str) -> Vec<String> {
    let (stemmer, text) = (Stemmer::create(Algorithm::English), text.to_lowercase());
    let words =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !FILLER.contains(word));
    words.map(|word| stemmer.stem(word).into_owned()).collect()
}

/// The entries that match, best first. A query with no words matches everything.
pub(crate) fn search(entries: Vec<Listed>, query: &str) -> Vec<Listed> {
    let (words, groups) = (stems(query), SYNONYMS.lines().map(stems).collect::<Vec<_>>());
    let fields = |entry: &Listed| {
        [(1.0, stems(&entry.id)), (0.85, stems(&entry.tags.join(" "))), (0.6, stems(&entry.description))]
    };
    let documents: Vec<_> = entries.iter().map(fields).collect();
    let mut scores = vec![0.0; entries.len()];
    for word in &words {
        // Only a word that no effect or synonym has is matched as a prefix or a misspelling.
        let is_known = documents
            .iter()
            .flatten()
            .map(|(_, stems)| stems)
            .chain(&groups)
            .any(|stems| stems.contains(word));
        let likeness = |other: &String| match () {
            () if other == word => 1.0,
            () if groups.iter().any(|group| group.contains(word) && group.contains(other)) => 0.65,
            () if !is_known
                && word.len() > 3
                && (other.starts_with(word) || strsim::jaro_winkler(word, other) > 0.9) =>
            {
                0.5
            }
            () => 0.0,
        };
        let score = |document: &[(f64, Vec<String>); 3]| {
            let each = document
                .each_ref()
                .map(|(weight, stems)| weight * stems.iter().map(likeness).fold(0.0, f64::max));
            // The best field's score, with a small bonus for matching in several fields.
            each.into_iter().fold(0.0, f64::max) + 0.1 * each.iter().sum::<f64>()
        };
        let matches: Vec<f64> = documents.iter().map(score).collect();
        // Inverse document frequency: a word that matches few effects counts for more.
        let rarity = libm::log(
            2.0 + entries.len() as f64 / matches.iter().filter(|&&score| score > 0.0).count().max(1) as f64,
        );
        scores.iter_mut().zip(matches).for_each(|(total, score)| *total += rarity * score);
    }
    let mut ranked: Vec<_> =
        scores.into_iter().zip(entries).filter(|(score, _)| *score > 0.0 || words.is_empty()).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, entry)| entry).collect()
}
