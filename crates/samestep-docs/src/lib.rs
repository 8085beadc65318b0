//! Runs the examples in the manual as tests. List each page that has one here, unless the crate that it describes
//! includes it.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../../", $path))]
            mod $name {}
        )*
    };
}

pages! {
    bodies_and_shapes = "docs/bodies-and-shapes.md",
    characters_and_levels = "docs/characters-and-levels.md",
    crowds = "docs/crowds.md",
    determinism = "docs/determinism.md",
    joints = "docs/joints.md",
    numbers = "docs/numbers.md",
    queries = "docs/queries.md",
    readme = "README.md",
    replays = "docs/replays.md",
    rollback = "docs/rollback.md",
    viewer = "docs/viewer.md",
}
