//! Turns any serde value into a tree of text.
//!
//! A JSON value would not do: it refuses tuples as map keys and 128-bit numbers, and makes NaN and `None` alike.

use std::borrow::Cow;
use std::fmt;

use serde::ser::{self, Serialize};

#[derive(Debug, PartialEq)]
pub(super) enum Node {
    Leaf(String),
    Branch(Branch),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Struct,
    List,
    Map,
}

#[derive(Debug, PartialEq)]
pub(super) struct Branch {
    pub form: Form,
    /// Empty unless it is an enum's.
    pub variant: &'static str,
    pub children: Vec<(Cow<'static, str>, Node)>,
}

impl Node {
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, crate::Error> {
        value.serialize(Builder).map_err(|error| crate::Error::Serialize(error.to_string()))
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let branch = match self {
            Self::Leaf(text) => return f.write_str(text),
            Self::Branch(branch) => branch,
        };
        let (open, close) = if branch.form == Form::List { ('[', ']') } else { ('{', '}') };
        write!(f, "{}{open}", branch.variant)?;
        for (index, (key, node)) in branch.children.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            if branch.form == Form::List { write!(f, "{node}") } else { write!(f, "{key}: {node}") }?;
        }
        write!(f, "{close}")
    }
}

type Failure = serde::de::value::Error;
type Built<T = Node> = Result<T, Failure>;

struct Builder;

fn branch(form: Form, variant: &'static str) -> Built<Branch> {
    Ok(Branch { form, variant, children: Vec::new() })
}

macro_rules! leaves {
    ($format:literal: $($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> Built {
            Ok(Node::Leaf(format!($format, value)))
        }
    )*};
}

impl ser::Serializer for Builder {
    type Ok = Node;
    type Error = Failure;
    type SerializeSeq = Branch;
    type SerializeTuple = Branch;
    type SerializeTupleStruct = Branch;
    type SerializeTupleVariant = Branch;
    type SerializeMap = Branch;
    type SerializeStruct = Branch;
    type SerializeStructVariant = Branch;

    leaves!("{}": serialize_bool(bool) serialize_f32(f32) serialize_f64(f64));
    leaves!("{}": serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128));
    leaves!("{}": serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128));
    leaves!("{:?}": serialize_char(char) serialize_str(&str));
    leaves!("{}": serialize_unit_struct(&'static str));

    fn serialize_bytes(self, bytes: &[u8]) -> Built {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Built {
        Ok(Node::Leaf("None".into()))
    }

    /// `Some` is spelled out only where its content would read as `None`.
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        Ok(match value.serialize(self)? {
            Node::Leaf(text) if text == "None" || text.starts_with("Some(") => Node::Leaf(format!("Some({text})")),
            node => node,
        })
    }

    fn serialize_unit(self) -> Built {
        Ok(Node::Leaf("()".into()))
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &'static str) -> Built {
        Ok(Node::Leaf(variant.into()))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Built {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, name: &'static str, value: &T) -> Built {
        let mut branch = branch(Form::List, name)?;
        branch.push(None, value)?;
        Ok(Node::Branch(branch))
    }

    fn serialize_seq(self, _: Option<usize>) -> Built<Branch> {
        branch(Form::List, "")
    }

    fn serialize_tuple(self, _: usize) -> Built<Branch> {
        branch(Form::List, "")
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Built<Branch> {
        branch(Form::List, "")
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Built<Branch> {
        branch(Form::List, variant)
    }

    fn serialize_map(self, _: Option<usize>) -> Built<Branch> {
        branch(Form::Map, "")
    }

    fn serialize_struct(self, _: &str, _: usize) -> Built<Branch> {
        branch(Form::Struct, "")
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Built<Branch> {
        branch(Form::Struct, variant)
    }
}

impl Branch {
    /// A child without a name is keyed by its position.
    fn push<T: Serialize + ?Sized>(&mut self, name: Option<&'static str>, value: &T) -> Built<()> {
        let key = name.map_or_else(|| self.children.len().to_string().into(), Cow::from);
        self.children.push((key, value.serialize(Builder)?));
        Ok(())
    }
}

macro_rules! collect {
    ($($collector:ident::$method:ident($($name:ident)?);)*) => {$(
        impl ser::$collector for Branch {
            type Ok = Node;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Built<()> {
                self.push(None$(.or(Some($name)))?, value)
            }

            fn end(self) -> Built {
                Ok(Node::Branch(self))
            }
        }
    )*};
}

collect! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(name);
    SerializeStructVariant::serialize_field(name);
}

impl ser::SerializeMap for Branch {
    type Ok = Node;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Built<()> {
        self.children.push((key.serialize(Builder)?.to_string().into(), Node::Leaf(String::new())));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Built<()> {
        let (_, node) =
            self.children.last_mut().ok_or_else(|| <Failure as ser::Error>::custom("a value has no key"))?;
        *node = value.serialize(Builder)?;
        Ok(())
    }

    fn end(self) -> Built {
        Ok(Node::Branch(self))
    }
}
