//! `samestep view`.

use std::io::Write;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use samestep_replay::ReplayFile;
use samestep_view::{Film, Page, TooLong};

use crate::files::{InFile, Name};
use crate::footage::{Footage, Span};
use crate::options::LimitArgs;
use crate::{Status, output};

const EXAMPLES: &str = "\
Examples:
  samestep view -o welcome.html
  samestep view match.replay --from 6400 --to 7000 -o goal.html
  samestep view host.replay guest.replay -o desync.html";

/// Write one offline page that plays a scene, a replay or a snapshot, or lays two over each other
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to show [default: the built-in scene]
    file: Option<PathBuf>,
    /// A second run, to outline wherever it differs
    other: Option<PathBuf>,
    /// The .html file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    span: Span,
    /// Keep only every Nth tick, with the first and the last
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroU16,
    /// Leave out contact points, for a smaller page
    #[arg(long)]
    no_contacts: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    let path = &args.output;
    let is_html = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
    ensure!(is_html, "{}: a page's name ends in .html", Name(path));

    let (first, mut notes) = film(args, args.file.as_deref())?;
    let page = match &args.other {
        None => Page::new(first),
        Some(other) => {
            let (second, more) = film(args, Some(other))?;
            let under = |run: &'static str| move |(label, text)| (format!("{run}: {label}"), text);
            notes = notes.into_iter().map(under("first")).chain(more.into_iter().map(under("second"))).collect();
            Page::comparing(first, second)
        }
    };
    let html = notes.into_iter().fold(page, |page, (label, text)| page.note(label, text)).html();
    ReplayFile::write_whole(path, |file| file.write_all(html.as_bytes())).in_file(path)?;
    output::line(format_args!("wrote {} ({} kB)", Name(path), html.len().div_ceil(1000)))?;
    Ok(Status::Good)
}

fn film(args: &Args, path: Option<&Path>) -> Result<(Film, Vec<(String, String)>)> {
    let mut footage = Footage::open(path, args.span, &args.limits.get())?;
    let name = footage.name.clone();
    let mut film = if args.no_contacts { Film::without_contacts(name) } else { Film::new(name) };
    let end = *footage.ticks.end();
    footage.play(args.every, |world, tick, hash| {
        film.push_as(world, tick, hash).map_err(|TooLong { first, last }| {
            let hint = if args.other.is_some() { "; `samestep diff` names the tick to look at" } else { "" };
            anyhow!(
                "ticks {first} to {end} are too much for one page: choose a range such as `--from {first} --to {last}`, \
                 which fits, or thin them with --every or --no-contacts{hint}"
            )
        })
    })?;
    Ok((film, footage.notes))
}
