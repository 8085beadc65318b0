//! Judges what `samestep-cross` printed, and lays out the table.

use std::collections::BTreeSet;
use std::fmt;

use crate::platform::{Launcher, Machine};

pub struct Row {
    pub platform: &'static str,
    pub machine: String,
    pub level: String,
    pub outcome: Outcome,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Passed,
    Built,
    Checked,
    /// A real processor lacks the level, which no installation can mend.
    Absent,
    NotRun(String),
    Failed(String),
}

impl Outcome {
    pub fn is_acceptable(&self) -> bool {
        !matches!(self, Self::NotRun(_) | Self::Failed(_))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Passed => write!(f, "passed"),
            Self::Built => write!(f, "built without std, not run"),
            Self::Checked => write!(f, "type-checked, not run"),
            Self::Absent => write!(f, "NOT RUN: this processor lacks it"),
            Self::NotRun(reason) => write!(f, "NOT RUN: {reason}"),
            Self::Failed(reason) => write!(f, "FAILED: {reason}"),
        }
    }
}

/// A row for each level that the machine may have. The runner prints `LEVEL: passed`, `LEVEL: absent` or
/// `LEVEL: failed WHAT`; a level passes only on its own word, and only if the runner's exit status agrees.
pub fn rows(platform: &'static str, machine: &Machine, printed: &str, exited_well: bool) -> Vec<Row> {
    let real_processor = matches!(machine.launcher, Launcher::Native | Launcher::Wine);
    let row = |level: &str, outcome| Row { platform, machine: label(&machine.launcher), level: level.into(), outcome };
    let mut rows = Vec::from_iter(machine.levels.iter().map(|&level| {
        let outcome = match printed.lines().find_map(|line| line.strip_prefix(level)?.strip_prefix(": ")) {
            Some("passed") => Outcome::Passed,
            Some("absent") if real_processor => Outcome::Absent,
            Some("absent") => Outcome::NotRun("the engine did not find this level; is the emulator too old?".into()),
            Some(failure) => Outcome::Failed(failure.trim_start_matches("failed ").into()),
            None => Outcome::Failed("the program stopped early; see the errors above".into()),
        };
        row(level, outcome)
    }));
    if !exited_well && rows.iter().all(|row| row.outcome.is_acceptable()) {
        rows.push(row("-", Outcome::Failed("the program exited with an error; see above".into())));
    }
    rows
}

fn label(launcher: &Launcher) -> String {
    match launcher {
        Launcher::Native => format!("this {}", std::env::consts::ARCH),
        Launcher::Qemu { arguments: [option, model], .. } if option == "-cpu" => format!("QEMU {model}"),
        Launcher::Qemu { .. } => "QEMU".into(),
        Launcher::Node => "Node".into(),
        Launcher::Wine => "Wine".into(),
    }
}

/// The rows in Markdown.
pub fn table(rows: &[Row]) -> String {
    let line = |[platform, machine, level, result]: [&str; 4]| {
        format!("| {platform:11} | {machine:12} | {level:7} | {result} |\n")
    };
    let body = rows.iter().map(|row| line([row.platform, &row.machine, &row.level, &row.outcome.to_string()]));
    [["platform", "run on", "level", "result"], ["---"; 4]].map(line).into_iter().chain(body).collect()
}

/// A sentence for each level that was absent from one processor and passed on no other.
pub fn untested_levels(rows: &[Row]) -> String {
    let levels = |outcome| rows.iter().filter(move |row| row.outcome == outcome).map(|row| row.level.as_str());
    let passed = BTreeSet::from_iter(levels(Outcome::Passed));
    let untested = &BTreeSet::from_iter(levels(Outcome::Absent)) - &passed;
    untested
        .iter()
        .map(|level| format!("\nThe {level} code was NOT TESTED: run this on a processor that has it.\n"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(launcher: Launcher, printed: &str, exited_well: bool) -> Vec<Outcome> {
        let machine = Machine { launcher, levels: &["scalar", "avx2"] };
        rows("test", &machine, printed, exited_well).into_iter().map(|row| row.outcome).collect()
    }

    #[test]
    fn a_level_passes_only_on_its_own_word() {
        assert_eq!(judge(Launcher::Node, "scalar: passed\navx2: passed\n", true), [Outcome::Passed, Outcome::Passed]);
        assert!(matches!(judge(Launcher::Node, "", true)[..], [Outcome::Failed(_), Outcome::Failed(_)]));
        assert!(matches!(judge(Launcher::Node, "scalar: passed\n", false)[..], [Outcome::Passed, Outcome::Failed(_)]));
        assert_eq!(judge(Launcher::Node, "scalar: failed pyramid\n", false)[0], Outcome::Failed("pyramid".into()));
    }

    #[test]
    fn a_bad_exit_fails_even_after_every_level_passed() {
        let outcomes = judge(Launcher::Node, "scalar: passed\navx2: passed\n", false);
        assert!(!outcomes.iter().all(Outcome::is_acceptable));
    }

    #[test]
    fn a_level_that_ran_nowhere_is_called_untested() {
        let machine = |launcher| Machine { launcher, levels: &["avx2", "avx512"] };
        let mut all = rows("host", &machine(Launcher::Native), "avx2: absent\navx512: absent\n", true);
        all.extend(rows("other", &machine(Launcher::Wine), "avx2: passed\navx512: absent\n", true));
        assert_eq!(untested_levels(&all), "\nThe avx512 code was NOT TESTED: run this on a processor that has it.\n");
    }

    #[test]
    fn only_a_real_processor_may_lack_a_level() {
        let printed = "scalar: passed\navx2: absent\n";
        assert_eq!(judge(Launcher::Native, printed, true)[1].to_string(), "NOT RUN: this processor lacks it");
        assert!(!judge(Launcher::Node, printed, true)[1].is_acceptable());
    }
}
