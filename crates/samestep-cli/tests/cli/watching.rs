//! `view` and `render`. What a page does in a browser is tested by `cargo xtask web --test`.

use crate::{Desk, SCENE};

impl Desk {
    /// Runs a command that ends with the name of its output, and returns that file.
    #[track_caller]
    fn made(&self, line: &str) -> Vec<u8> {
        let name = line.rsplit(' ').next().unwrap();
        assert!(self.expect(0, line).out.starts_with(&format!("wrote {name} (")));
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// The data of the page that `view` writes.
    #[track_caller]
    fn viewed(&self, words: &str) -> serde_json::Value {
        let html = String::from_utf8(self.made(&format!("view {words} -o page.html"))).unwrap();
        let (_, data) = html.split_once(r#"id="data">"#).unwrap();
        serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
    }
}

#[test]
fn a_scene_its_replay_and_its_snapshot_give_the_same_picture() {
    let desk = Desk::new();
    desk.expect(0, "run ball.toml --record ball.replay");
    desk.expect(0, "snapshot ball.toml --tick 150 -o ball.snapshot");
    let draw = |file, tick| desk.made(&format!("render {file} --tick {tick} --view=-8,-1,8,3 -o frame.SVG"));
    let expected = draw("ball.toml", 150);
    assert_eq!([draw("ball.replay", 150), draw("ball.snapshot", 150)], [&expected[..]; 2]);
    assert_ne!(draw("ball.toml", 149), expected);
    assert_eq!(desk.made("render ball.toml -o last.svg"), desk.made("render ball.toml --tick 200 -o last.svg"));
}

#[test]
fn the_extension_chooses_the_format() {
    let desk = Desk::new();
    assert!(desk.made("render ball.toml --width 64 -o ball.png").starts_with(b"\x89PNG"));
    assert!(desk.made("render ball.toml --width 64 --to 16 -o ball.gif").starts_with(b"GIF89a\x40\0"));
    for line in ["render ball.toml -o ball.toml", "view ball.toml -o ball.toml"] {
        assert!(desk.expect(2, line).err.contains("name ends in"));
    }
}

#[test]
fn a_page_holds_the_ticks_asked_for_and_the_first_difference() {
    let desk = Desk::new();
    let thinned = desk.viewed("ball.toml --from 95 --to 125 --every 10");
    assert_eq!(thinned["films"][0]["tickSteps"], serde_json::json!([95, 5, 10, 10, 5]));
    desk.write("harder.toml", SCENE.replace("[3, 0]", "[4, 0]"));
    assert_eq!(desk.viewed("ball.toml harder.toml")["difference"], 101);
    assert!(desk.viewed("ball.toml ball.toml")["difference"].is_null());
}

#[test]
fn a_range_that_cannot_be_shown_is_refused_with_one_that_can() {
    let desk = Desk::new();
    desk.expect(0, "run ball.toml --record ball.replay");
    for (line, message) in [
        ("view ball.replay --from 300 -o out.html", "from tick 0 to 200"),
        ("render ball.replay --tick 201 -o out.png", "from tick 0 to 200"),
        ("view ball.toml --from 9 --to 3 -o out.html", "--from 9 is after --to 3"),
        ("render ball.toml --to 30000 -o out.gif", "--from 0 --to 20000"),
        ("render ball.toml --view=1,0,0,1 -o out.png", "LEFT must be less than RIGHT"),
        ("view absent.replay -o out.html", "absent.replay"),
    ] {
        let printed = desk.expect(2, line);
        assert!(printed.err.contains(message), "{line}: {}", printed.err);
    }
    assert_eq!(std::fs::read_dir(desk.0.path()).unwrap().count(), 2, "a refusal left a file");
}
