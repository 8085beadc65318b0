//! Finds where two states or two replays differ.

mod replays;
mod tree;

use std::collections::BTreeMap;
use std::fmt::{self, Write};

pub use replays::{Cause, DifferencesAt, ReplayDiff, diff_replays};
use serde::Serialize;
use tree::{Form, Node};

use crate::Error;

const MOST_LISTED: usize = 1000;
const MOST_PRINTED: usize = 20;
const LONGEST_VALUE: usize = 200;

/// One value that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// Where it is, such as `world.bodies[7].velocity[0]`. Empty for the whole value.
    pub path: String,
    /// The first side's value in its human-readable serde form, shortened past 200 characters; `None` if absent.
    pub a: Option<String>,
    /// The second side's value, likewise.
    pub b: Option<String>,
}

/// The values that differ between two states, in the order that they serialize in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Differences {
    /// The first 1,000. `Display` prints 20, or as many as its precision says: `{:.100}`.
    pub listed: Vec<Difference>,
    /// How many there are.
    pub total: usize,
}

/// Compares two values of any serde type, field by field. Maps are matched by key, and lists by position.
///
/// ```
/// # use std::collections::BTreeMap;
/// let ammo = |bob| BTreeMap::from([("ann", [3, 1]), ("bob", bob)]);
/// assert_eq!(samestep_replay::diff(&ammo([5, 2]), &ammo([5, 0]))?.to_string(), r#"["bob"][1]: 2 vs 0"#);
/// # Ok::<(), samestep_replay::Error>(())
/// ```
pub fn diff<T: Serialize + ?Sized>(a: &T, b: &T) -> Result<Differences, Error> {
    let mut differences = Differences::default();
    differences.compare(&mut String::new(), Some(&Node::of(a)?), Some(&Node::of(b)?));
    Ok(differences)
}

impl Differences {
    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    fn compare(&mut self, path: &mut String, a: Option<&Node>, b: Option<&Node>) {
        match (a, b) {
            _ if a == b => {}
            (Some(Node::Branch(a)), Some(Node::Branch(b))) if (a.form, a.variant) == (b.form, b.variant) => {
                let mut unpaired: BTreeMap<&str, &Node> = b.children.iter().map(|(key, node)| (&**key, node)).collect();
                for (key, node) in &a.children {
                    self.descend(path, a.form, key, Some(node), unpaired.remove(&**key));
                }
                for (key, _) in &b.children {
                    self.descend(path, a.form, key, None, unpaired.remove(&**key));
                }
            }
            _ => {
                self.total += 1;
                if self.listed.len() < MOST_LISTED {
                    self.listed.push(Difference { path: path.clone(), a: a.map(shorten), b: b.map(shorten) });
                }
            }
        }
    }

    fn descend(&mut self, path: &mut String, form: Form, key: &str, a: Option<&Node>, b: Option<&Node>) {
        let length = path.len();
        match form {
            Form::Struct => path.extend([if length == 0 { "" } else { "." }, key]),
            Form::List | Form::Map => path.extend(["[", key, "]"]),
        }
        self.compare(path, a, b);
        path.truncate(length);
    }
}

fn shorten(node: &Node) -> String {
    let text = node.to_string();
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        write!(f, "{} vs {}", self.a.as_deref().unwrap_or("(absent)"), self.b.as_deref().unwrap_or("(absent)"))
    }
}

impl fmt::Display for Differences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("no serialized field differs");
        }
        let printed = self.listed.len().min(f.precision().unwrap_or(MOST_PRINTED));
        for (index, difference) in self.listed[..printed].iter().enumerate() {
            if index > 0 {
                f.write_char('\n')?;
            }
            write!(f, "{difference}")?;
        }
        if self.total > printed { write!(f, "\nand {} more", self.total - printed) } else { Ok(()) }
    }
}
