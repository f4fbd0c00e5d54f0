//! The scalars of a WGSL value.

use std::ops::Deref;
use std::rc::Rc;

use crate::compute::cpu::ssa::Value;

/// A vector's.
const FEW: usize = 4;

/// In declaration order and without padding. Every expression has some, and each use copies them, so a few need no
/// allocation and many are shared.
#[derive(Clone)]
pub(super) enum Words {
    Few { count: u8, words: [Value; FEW] },
    Many(Rc<[Value]>),
}

impl Default for Words {
    fn default() -> Words {
        Words::Few { count: 0, words: [Value(0); FEW] }
    }
}

impl Deref for Words {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        match self {
            Words::Few { count, words } => &words[..usize::from(*count)],
            Words::Many(words) => words,
        }
    }
}

impl FromIterator<Value> for Words {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Words {
        let (mut values, mut words, mut count) = (values.into_iter(), [Value(0); FEW], 0);
        while let Some(value) = values.next() {
            if count == FEW {
                return Words::Many(Vec::from_iter(words.into_iter().chain([value]).chain(values)).into());
            }
            (words[count], count) = (value, count + 1);
        }
        Words::Few { count: count as u8, words }
    }
}

impl<T: AsRef<[Value]>> From<T> for Words {
    fn from(values: T) -> Words {
        match values.as_ref() {
            many if many.len() > FEW => Words::Many(many.into()),
            few => few.iter().copied().collect(),
        }
    }
}
