//! The parts that every table of a scene file is made from.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, MapAccess, Visitor};

/// The most bodies, colliders, joints and inputs in one scene, all counted together.
pub const MAX_ITEMS: usize = 5_000_000;

/// Why a table was refused. The reader adds the file, the line and the path of the table.
pub(super) type Refusal = Box<dyn std::error::Error>;

/// Declares the keys of a table once, for both the reader and the JSON Schema.
///
/// Every key is optional. Code takes the keys that it uses, and `refuse_rest` reports any that are left.
macro_rules! table {
    ($(#[doc = $about:literal])+ struct $name:ident $(needs [$($needed:ident),+])? {
        $($(#[doc = $doc:literal])+ $key:ident $(as $spelling:literal)?: $type:ty,)+
    }) => {
        $(#[doc = $about])+
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $(
                #[serde(default, deserialize_with = "super::table::not_null" $(, rename = $spelling)?)]
                pub(super) $key: Option<$type>,
            )+
        }

        impl super::table::Keys for $name {
            fn first_given(&self) -> Option<&'static str> {
                $(if self.$key.is_some() {
                    return Some([$($spelling,)? stringify!($key)][0]);
                })+
                None
            }
        }

        impl super::schema::Describe for $name {
            fn describe(definitions: &mut super::schema::Definitions) -> serde_json::Value {
                let keys = vec![$((
                    [$($spelling,)? stringify!($key)][0],
                    concat!($($doc),+),
                    <$type as super::schema::Describe>::describe(definitions),
                )),+];
                definitions.table(stringify!($name), concat!($($about),+), keys, &[$($(stringify!($needed)),+)?])
            }
        }
    };
}

/// Declares the words that a key may hold.
macro_rules! words {
    ($name:ident { $($variant:ident = $word:literal,)+ }) => {
        #[derive(Clone, Copy, serde::Deserialize)]
        #[serde(variant_identifier)]
        pub(super) enum $name {
            $(#[serde(rename = $word)] $variant,)+
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self { $(Self::$variant => $word,)+ })
            }
        }

        impl super::schema::Describe for $name {
            fn describe(_: &mut super::schema::Definitions) -> serde_json::Value {
                serde_json::json!({ "enum": [$($word),+] })
            }
        }
    };
}

/// Takes a key that must be there.
macro_rules! need {
    ($keys:ident . $key:ident) => {
        $keys.$key.take().ok_or(concat!("`", stringify!($key), "` is missing"))?
    };
}

/// Moves each of the named keys that is given into the field of the same name.
macro_rules! take_into {
    ($target:expr, $keys:ident: $($key:ident),+) => {
        $(if let Some(value) = $keys.$key.take() {
            $target.$key = value.into();
        })+
    };
}

/// JavaScript writes NaN as `null`, so that must not pass for "use the default".
pub(super) fn not_null<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

thread_local! {
    // Serde's derived readers carry no context, and the count has to stop a read before it fills memory.
    static ITEMS_READ: Cell<usize> = const { Cell::new(0) };
}

/// Starts the count of a new scene's items.
pub(super) fn reset_item_count() {
    ITEMS_READ.set(0);
}

/// Counts items against [`MAX_ITEMS`], before they are made.
pub(super) fn count_items(count: usize) -> Result<(), Refusal> {
    ITEMS_READ.set(ITEMS_READ.get().saturating_add(count));
    if ITEMS_READ.get() > MAX_ITEMS {
        return Err(format!("a scene holds at most {MAX_ITEMS} bodies, colliders, joints and inputs in all").into());
    }
    Ok(())
}

/// A table, as [`table!`] declares it.
pub(super) trait Keys {
    /// The first key that the file gives and that has not been taken.
    fn first_given(&self) -> Option<&'static str>;

    /// Fails if a key has not been taken, since it means nothing to `subject`.
    fn refuse_rest(&self, subject: impl fmt::Display) -> Result<(), Refusal> {
        self.first_given().map_or(Ok(()), |key| Err(format!("`{key}` does not apply to {subject}").into()))
    }
}

/// A table that stands for a value of the engine.
pub(super) trait Build: DeserializeOwned {
    type Output;

    fn build(self) -> Result<Self::Output, Refusal>;
}

/// A table that is built as soon as it is read, so that a refusal has a line number and only the result is kept.
pub(super) struct Built<T: Build>(pub T::Output);

impl<'de, T: Build> Deserialize<'de> for Built<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TableVisitor<T>(PhantomData<T>);

        impl<'de, T: Build> Visitor<'de> for TableVisitor<T> {
            type Value = Built<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table of keys")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Built<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map))?.build().map(Built).map_err(de::Error::custom)
            }
        }

        deserializer.deserialize_map(TableVisitor(PhantomData))
    }
}

/// The values of a list of tables; none if the key is absent.
pub(super) fn items<T: Build>(list: Option<Vec<Built<T>>>) -> impl Iterator<Item = T::Output> {
    list.into_iter().flatten().map(|item| item.0)
}
