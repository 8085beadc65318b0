//! The self-contained viewer page.

use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::ZlibEncoder};
use samestep::Aabb;
use serde::Serialize;
use serde_json::json;

use crate::Film;

macro_rules! modules {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../page/", $name)))),+] };
}

/// One HTML file that plays a [`Film`], or two on top of each other. It loads nothing from the network.
pub struct Page {
    films: Vec<Film>,
    difference: Option<u64>,
    notes: Vec<(String, String)>,
}

impl Page {
    /// A page that plays one run.
    pub fn new(film: Film) -> Self {
        Self { films: vec![film], difference: None, notes: Vec::new() }
    }

    /// A page that outlines `b` over `a`, and opens at their first difference.
    pub fn comparing(a: Film, b: Film) -> Self {
        Self { difference: a.first_difference(&b), films: vec![a, b], notes: Vec::new() }
    }

    /// Adds some plain text to show beside the run, such as a player's name.
    #[must_use]
    pub fn note(mut self, label: impl Into<String>, text: impl Into<String>) -> Self {
        self.notes.push((label.into(), text.into()));
        self
    }

    /// The whole file.
    pub fn html(self) -> String {
        let view = self.films.iter().map(|film| film.framing.view()).fold(Aabb::EMPTY, Aabb::union);
        let films = self.films.into_iter().map(|film| {
            let ticks = Vec::from_iter(film.frames.iter().scan(0, |last, &(tick, _)| {
                // Steps are shorter to write than ticks.
                Some(tick - std::mem::replace(last, tick))
            }));
            json!({ "name": film.name, "tickSteps": ticks, "frames": finish(film.packed) })
        });
        let films = Vec::from_iter(films);
        let data = json!({ "films": films, "view": view.raw(), "difference": self.difference, "notes": self.notes });
        document(&data, &modules!["film.js", "watch.js"])
    }
}

fn finish(packed: ZlibEncoder<Vec<u8>>) -> String {
    BASE64_STANDARD.encode(packed.finish().expect("writing to memory cannot fail"))
}

/// Bytes in the form that the page's `unpack` reads.
pub fn pack(bytes: &[u8]) -> String {
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::default());
    packed.write_all(bytes).expect("writing to memory cannot fail");
    finish(packed)
}

/// The page, with its data and further JavaScript modules by name. The last of them is run.
pub fn document(data: &impl Serialize, modules: &[(&str, &str)]) -> String {
    let shared = modules!["camera.js", "dom.js", "frame.js", "inspector.js", "marks.js", "paint.js", "viewer.js"];
    let address = |source| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source));
    let imports = shared.iter().chain(modules).map(|&(name, source)| (format!("samestep/{name}"), address(source)));
    let imports = json!({ "imports": BTreeMap::from_iter(imports) });
    let entry = modules.last().expect("a page has a module to run").0;
    // Without `<`, no text in the data can end its element.
    let data = serde_json::to_string(data).expect("the data has a JSON form").replace('<', "\\u003c");
    format!(
        include_str!("../page/page.html"),
        style = format_args!("<style>\n{}</style>", include_str!("../page/page.css")),
        scripts = format_args!(
            "<script type=\"application/json\" id=\"data\">{data}</script>\n\
             <script type=\"importmap\">{imports}</script>\n\
             <script type=\"module\">import \"samestep/{entry}\";</script>"
        ),
    )
}
