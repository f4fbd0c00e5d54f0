//! Ranks things against a search query. A word matches by its stem, as a synonym, or as a prefix or a misspelling.

use std::ops::Range;

use indexmap::IndexSet;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Each line is one group of synonyms.
const SYNONYMS: &str = include_str!("synonyms.txt");
const FILLER: &[&str] =
    &["a", "an", "and", "the", "of", "in", "on", "to", "with", "that", "for", "from", "into", "it", "effect"];

/// A thing's name, its tags and its description.
pub(super) type Described<'a> = [&'a str; 3];
const WEIGHTS: [f64; 3] = [1.0, 0.85, 0.6];

/// The words of a text. One such as `FireBall02` also gives its parts.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_boundary =
        |a: char, b: char| (a.is_lowercase() && b.is_uppercase()) || a.is_numeric() != b.is_numeric();
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).flat_map(
        move |word| {
            let pairs = word.chars().zip(word.char_indices().skip(1));
            let ends = pairs
                .filter(move |&(a, (_, b))| is_boundary(a, b))
                .map(|(_, (at, _))| at)
                .chain([word.len()]);
            let parts = ends.scan(0, |start, end| Some(&word[std::mem::replace(start, end)..end]));
            parts.filter(|part| part.len() < word.len()).chain([word])
        },
    )
}

/// Numbers the stems of all texts. Thousands of files share a few hundred words, so each word is stemmed once, and
/// compared with the query once.
pub(super) struct Ranker<'a> {
    stemmer: Stemmer,
    stems: IndexSet<String, FxBuildHasher>,
    /// `None` for a filler.
    by_word: FxHashMap<&'a str, Option<usize>>,
    synonyms: Vec<Vec<usize>>,
    query: Vec<String>,
}

impl<'a> Ranker<'a> {
    pub(super) fn new(query: &str) -> Self {
        let (stems, by_word, synonyms) = Default::default();
        let mut ranker = Ranker {
            stemmer: Stemmer::create(Algorithm::English),
            stems,
            by_word,
            synonyms,
            query: Vec::new(),
        };
        ranker.query = words(query).filter_map(|word| ranker.stem(word)).collect();
        ranker.synonyms = SYNONYMS.lines().map(|group| ranker.numbers(group).collect()).collect();
        ranker
    }

    pub(super) fn has_words(&self) -> bool {
        !self.query.is_empty()
    }

    fn stem(&self, word: &str) -> Option<String> {
        let word = word.to_lowercase();
        (!FILLER.contains(&word.as_str())).then(|| self.stemmer.stem(&word).into_owned())
    }

    fn numbers(&mut self, text: &'a str) -> impl Iterator<Item = usize> {
        words(text).filter_map(|word| {
            self.by_word.get(word).copied().unwrap_or_else(|| {
                let number = self.stem(word).map(|stem| self.stems.insert_full(stem).0);
                *self.by_word.entry(word).or_insert(number)
            })
        })
    }

    /// How well each known stem matches one word of the query.
    fn likenesses(&self, word: &str) -> Vec<f64> {
        let Some(own) = self.stems.get_index_of(word) else {
            // Only a word that nothing has is matched as a prefix or a misspelling.
            let is_near = |other: &String| {
                word.len() > 3 && (other.starts_with(word) || strsim::jaro_winkler(word, other) > 0.9)
            };
            return self.stems.iter().map(|other| if is_near(other) { 0.5 } else { 0.0 }).collect();
        };
        let mut likenesses = vec![0.0; self.stems.len()];
        self.synonyms
            .iter()
            .filter(|group| group.contains(&own))
            .flatten()
            .for_each(|&other| likenesses[other] = 0.65);
        likenesses[own] = 1.0;
        likenesses
    }

    /// The places of those that match, best first. A query with no words matches everything.
    pub(super) fn rank(&mut self, things: impl Iterator<Item = Described<'a>>) -> Vec<usize> {
        // Many things share a folder or a list of animations, so each distinct text is scored once.
        let mut texts = IndexSet::<&str, FxBuildHasher>::default();
        let things = Vec::from_iter(things.map(|thing| thing.map(|text| texts.insert_full(text).0)));
        let mut stems = Vec::new();
        let spans: Vec<Range<usize>> = Vec::from_iter(texts.into_iter().map(|text| {
            let start = stems.len();
            stems.extend(self.numbers(text));
            start..stems.len()
        }));
        let mut scores = vec![0.0; things.len()];
        for likenesses in self.query.iter().map(|word| self.likenesses(word)) {
            let best = |span: &Range<usize>| {
                stems[span.clone()].iter().map(|&stem| likenesses[stem]).fold(0.0, f64::max)
            };
            let by_text = Vec::from_iter(spans.iter().map(best));
            let score = |fields: &[usize; 3]| {
                let each = [0, 1, 2].map(|field| WEIGHTS[field] * by_text[fields[field]]);
                // The best field's score, with a small bonus for matching in several fields.
                each.into_iter().fold(0.0, f64::max) + 0.1 * each.iter().sum::<f64>()
            };
            let matches = Vec::from_iter(things.iter().map(score));
            // Inverse document frequency: a word that matches few things counts for more.
            let matched = matches.iter().filter(|&&score| score > 0.0).count().max(1);
            let rarity = libm::log(2.0 + things.len() as f64 / matched as f64);
            scores.iter_mut().zip(matches).for_each(|(total, score)| *total += rarity * score);
        }
        let mut ranked =
            Vec::from_iter((0..things.len()).filter(|&thing| scores[thing] > 0.0 || !self.has_words()));
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        ranked
    }
}
