//! Closed sets whose members have names: maps, formats, problem codes and the like.

/// A set whose members a recipe, a command line or a file names.
pub(crate) trait Named: Copy + PartialEq + 'static {
    const NAMES: &'static [(&'static str, Self)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, value)| *value == self).expect("every value has a name").0
    }

    fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(own, _)| *own == name).map(|(_, value)| *value)
    }

    /// Every member, in the order of declaration.
    fn all() -> impl Iterator<Item = Self> + Clone {
        Self::NAMES.iter().map(|(_, value)| *value)
    }
}

/// For `#[serde(serialize_with)]`, on a public type: deriving the trait would make serde part of its API.
pub(crate) fn by_name<S: serde::Serializer>(member: &impl Named, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(member.name())
}

/// Declares an enum with a row for each member, so that a new member is one new row.
///
/// ```text
/// table! {
///     pub(crate) enum Planet: Orbit {
///         Mars = "mars" => Orbit { days: 687 },
///     }
/// }
/// ```
///
/// The enum is [`Named`], is ordered as it is declared, and is serialised by name. With a type after the colon,
/// a private method `row` returns what follows the member's arrow.
macro_rules! table {
    ($(#[$meta:meta])* $vis:vis enum $set:ident {
        $($(#[$doc:meta])* $member:ident = $name:literal,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        $vis enum $set { $($(#[$doc])* #[serde(rename = $name)] $member),* }

        impl $crate::base::table::Named for $set {
            const NAMES: &'static [(&'static str, Self)] = &[$(($name, $set::$member)),*];
        }
    };
    ($(#[$meta:meta])* $vis:vis enum $set:ident: $row:ty {
        $($(#[$doc:meta])* $member:ident = $name:literal => $facts:expr,)*
    }) => {
        $crate::base::table::table! { $(#[$meta])* $vis enum $set { $($(#[$doc])* $member = $name,)* } }

        impl $set {
            #[inline]
            fn row(self) -> $row {
                match self { $($set::$member => $facts),* }
            }
        }
    };
}

pub(crate) use table;
