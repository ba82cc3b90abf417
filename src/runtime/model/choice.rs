//! Enums that are picked from a list, each variant's spellings declared once.

use super::name;

/// An enum that files spell by key and people pick by caption.
pub trait Choice: Copy + PartialEq + 'static {
    /// Every variant, in the order of a menu.
    const ALL: &'static [Self];

    /// The spelling in a preset.
    fn key(self) -> &'static str;

    /// The spelling for people.
    fn caption(self) -> &'static str;

    /// One line on what the variant does.
    fn help(self) -> &'static str;

    /// Finds a variant by key, ignoring case, spaces and underscores.
    fn from_key(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| name::same_key(choice.key(), text))
    }

    /// Every key.
    fn keys() -> Vec<&'static str> {
        Self::ALL.iter().map(|choice| choice.key()).collect()
    }
}

/// Declares a [`Choice`] from lines of `Variant: "caption", "help";`. The first is the default.
#[doc(hidden)]
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* $name:ident { $($variant:ident: $caption:literal, $help:literal;)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = $help] $variant,)+
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::internal::model::Choice>::ALL[0]
            }
        }

        impl $crate::internal::model::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn key(self) -> &'static str {
                match self { $(Self::$variant => stringify!($variant),)+ }
            }

            fn caption(self) -> &'static str {
                match self { $(Self::$variant => $caption,)+ }
            }

            fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)+ }
            }
        }
    };
}
