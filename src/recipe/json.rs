//! Reads JSON with comments (JSONC). Each value keeps its position, and problems are collected so that all can be
//! reported at once.

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{ParseOptions, ast};
use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::base::code::Code;
use crate::base::limits::RECIPE_NESTING;
use crate::base::problem::{Origin, Problem, choices};
use crate::base::values::{expected, is_ignored};
use crate::files::text::Text;

const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(crate) fn parse(text: &Text) -> Result<ast::Value<'_>, Problem> {
    const HINT: &str = "a recipe is JSON, in which comments and trailing commas are allowed";
    let syntax = |message: String, offset| {
        Problem::new(Code::Syntax, message).at(&text.origin(offset)).with_hint(HINT)
    };
    let too_deep = |offset| {
        let message = format!("the recipe nests deeper than the limit of {RECIPE_NESTING}");
        Problem::new(Code::Limit, message).at(&text.origin(offset))
    };
    let parsed = jsonc_parser::parse_to_ast(&text.content, &Default::default(), &SYNTAX);
    let parsed = parsed.map_err(|error| match error.kind() {
        // The parser has a limit of its own, far past ours, that guards its stack.
        ParseErrorKind::NestingDepthExceeded => too_deep(error.range().start),
        kind => syntax(kind.to_string(), error.range().start),
    })?;
    let root = parsed.value.ok_or_else(|| syntax("the recipe is empty".to_owned(), 0))?;
    nested_past(&root, RECIPE_NESTING).map_or(Ok(root), |offset| Err(too_deep(offset)))
}

/// Where the first list or object starts that is more than `levels` deep.
fn nested_past(value: &ast::Value, levels: usize) -> Option<usize> {
    let within = |inner| nested_past(inner, levels - 1);
    match value {
        ast::Value::Array(_) | ast::Value::Object(_) if levels == 0 => Some(value.start()),
        ast::Value::Array(array) => array.elements.iter().find_map(within),
        ast::Value::Object(object) => object.properties.iter().find_map(|member| within(&member.value)),
        _ => None,
    }
}

/// A JSON value, with its key and its position for error messages.
#[derive(Clone)]
pub(super) struct Located<'a> {
    pub(super) ast: &'a ast::Value<'a>,
    /// Empty for the root and for the items of a list.
    pub(super) key: &'a str,
    pub(super) origin: Origin,
}

impl Located<'_> {
    pub(super) fn value(&self) -> Value {
        plain(self.ast)
    }

    /// The value of every member with this key, at any depth.
    pub(super) fn all_named(&self, key: &str) -> Vec<Value> {
        let (mut found, mut unread) = (Vec::new(), vec![self.ast]);
        while let Some(value) = unread.pop() {
            unread.extend(value.as_array().into_iter().flat_map(|array| &array.elements));
            let members = value.as_object().into_iter().flat_map(|object| &object.properties);
            for member in members.filter(|member| !is_ignored(member.name.as_str())) {
                found.extend((member.name.as_str() == key).then(|| plain(&member.value)));
                unread.push(&member.value);
            }
        }
        found
    }

    /// The value's byte offset in the text.
    pub(super) fn start(&self) -> usize {
        self.ast.start()
    }

    pub(super) fn is_object(&self) -> bool {
        self.ast.as_object().is_some()
    }

    pub(super) fn is_ignored(&self) -> bool {
        is_ignored(self.key)
    }
}

/// Converts to a `serde_json` value, without positions. A number that `serde_json` cannot parse becomes a string.
pub(crate) fn plain(ast: &ast::Value) -> Value {
    match ast {
        ast::Value::StringLit(string) => Value::from(&*string.value),
        ast::Value::NumberLit(number) => {
            serde_json::from_str(number.value).unwrap_or_else(|_| number.value.into())
        }
        ast::Value::BooleanLit(boolean) => Value::from(boolean.value),
        ast::Value::Object(object) => {
            object.properties.iter().map(|member| (member.name.as_str(), plain(&member.value))).collect()
        }
        ast::Value::Array(array) => array.elements.iter().map(plain).collect(),
        ast::Value::NullKeyword(_) => Value::Null,
    }
}

/// The members of an object whose keys are known in advance.
#[derive(Clone, Default)]
pub(super) struct Fields<'a>(Vec<Located<'a>>);

impl<'a> Fields<'a> {
    pub(super) fn get(&self, key: &str) -> Option<&Located<'a>> {
        self.0.iter().find(|node| node.key == key)
    }

    /// Every member with this key, of which [`Self::over`] may leave several. The one that wins is first.
    pub(super) fn all(&self, key: &str) -> impl DoubleEndedIterator<Item = &Located<'a>> {
        self.0.iter().filter(move |node| node.key == key)
    }

    /// Its own members, and those of `weaker` that it lacks.
    pub(super) fn over(self, weaker: &Fields<'a>) -> Fields<'a> {
        Fields([&self.0[..], &weaker.0].concat())
    }
}

/// Reads values out of a document, recording each problem instead of stopping at the first.
pub(super) struct Reader<'a> {
    text: &'a Text,
    pub(super) problems: Vec<Problem>,
}

impl<'a> Reader<'a> {
    /// Returns the reader, and the document's root value.
    pub(super) fn new(text: &'a Text, root: &'a ast::Value<'a>) -> (Self, Located<'a>) {
        (
            Reader { text, problems: Vec::new() },
            Located { ast: root, key: "", origin: text.origin(root.start()) },
        )
    }

    pub(super) fn report(&mut self, node: &Located, problem: Problem) {
        self.problems.push(problem.at(&node.origin));
    }

    /// Returns the value of `outcome`, or reports its error at `node` and returns `None`.
    pub(super) fn check<T>(&mut self, node: &Located, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|problem| self.report(node, problem)).ok()
    }

    /// Parses an optional value. `None` if it is absent, or if it is invalid, which is reported.
    pub(super) fn read<T>(
        &mut self,
        node: Option<&Located>,
        parse: impl FnOnce(&Value) -> Result<T, Problem>,
    ) -> Option<T> {
        node.and_then(|node| self.check(node, parse(&node.value())))
    }

    pub(super) fn items(&mut self, node: &Located<'a>) -> Vec<Located<'a>> {
        let list = self.check(node, node.ast.as_array().ok_or_else(|| expected("a list", &node.value())));
        let item = |(position, ast): (usize, &'a ast::Value<'a>)| {
            let path = format!("{}[{position}]", node.origin.path.as_deref().unwrap_or_default());
            Located { ast, key: "", origin: Origin { path: Some(path), ..self.text.origin(ast.start()) } }
        };
        list.iter().flat_map(|list| list.elements.iter().enumerate()).map(item).collect()
    }

    /// The items of a list, or else the value itself.
    pub(super) fn one_or_each(&mut self, node: Option<&Located<'a>>) -> Vec<Located<'a>> {
        match node {
            Some(list) if list.ast.as_array().is_some() => self.items(list),
            _ => Vec::from_iter(node.cloned()),
        }
    }

    /// An object's members, including ignored ones (keys that start with `_` or `$`). A repeated key is reported.
    pub(super) fn members(&mut self, node: &Located<'a>) -> Vec<Located<'a>> {
        let object =
            self.check(node, node.ast.as_object().ok_or_else(|| expected("an object", &node.value())));
        let (mut members, mut seen) = (Vec::new(), FxHashSet::default());
        for property in object.iter().flat_map(|object| &object.properties) {
            let key = property.name.as_str();
            let path = node.origin.path.as_ref().map_or(key.to_owned(), |parent| format!("{parent}.{key}"));
            let member = Located {
                ast: &property.value,
                key,
                origin: Origin { path: Some(path), ..self.text.origin(property.start()) },
            };
            if seen.insert(key) || member.is_ignored() {
                members.push(member);
            } else {
                let problem = Problem::new(Code::RepeatedKey, format!("`{key}` is given twice"));
                self.report(&member, problem.with_hint("remove or rename one of them"));
            }
        }
        members
    }

    /// An object's members that have `known` keys. Any other key is reported, unless it is an ignored one.
    pub(super) fn fields(&mut self, node: Option<&Located<'a>>, known: &[&str]) -> Fields<'a> {
        let mut members = node.map(|node| self.members(node)).unwrap_or_default();
        for stray in
            members.extract_if(.., |member| !known.contains(&member.key)).filter(|stray| !stray.is_ignored())
        {
            let problem = Problem::new(Code::UnknownKey, format!("unknown key `{}`", stray.key));
            self.report(&stray, problem.with_hint(choices(stray.key, known)));
        }
        Fields(members)
    }
}
