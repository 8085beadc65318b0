//! What the manual promises besides its doctests.

use std::path::{Path, PathBuf};
use std::{env, fs};

mod getting_started {
    include!(concat!(env!("OUT_DIR"), "/getting_started.rs"));

    #[test]
    fn a_match_with_rollback_ends_as_one_without_and_has_a_goal() {
        // The other tests use absolute paths only.
        let folder = tempfile::tempdir().unwrap();
        super::env::set_current_dir(&folder).unwrap();
        main().unwrap();

        let mut local = Hockey::new().unwrap();
        (0..TICKS).for_each(|tick| local.advance(&[stick(0, tick), stick(1, tick)]));
        assert_eq!(verify_file::<Hockey>("match.replay", &Limits::default()).unwrap().hash, local.hash());
        assert_ne!(local.score, [0, 0]);
        assert!(fs::read_to_string("match.html").unwrap().contains("Air hockey"));
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()
    };
    fs::read_to_string(page).unwrap().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|heading| heading == anchor))
}

#[test]
fn every_link_within_the_manual_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages().chain(["README.md", "golden/README.md"].map(|name| root().join(name))) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        let dead = links.filter(|link| !link.contains("://") && !leads_somewhere(&page, link));
        broken.extend(dead.map(|link| format!("{}: {link}", page.file_name().unwrap().display())));
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    for page in pages() {
        let name = page.file_name().unwrap().display();
        assert!(readme.contains(&format!("](docs/{name}) |")), "{name}");
    }
}
