//! One match, alone or against a peer.

use crate::socket::{Line, Offline};
use anyhow::{Context, Result, anyhow, ensure};
use clap::value_parser;
use ggrs::{GgrsEvent, P2PSession, PlayerType, SessionState};
use samestep_ecs::Clock;
use samestep_ecs::ggrs::{Driver, Error, Protocol};
use samestep_fighter::{Arena, Bot, Buttons, PLAYERS};
use samestep_replay::{Game, Recorder};
use std::{
    io,
    net::SocketAddr,
    path::PathBuf,
    time::{Duration, Instant},
};

const CONNECT_TIME: Duration = Duration::from_secs(60);
const SILENCE_TIME: Duration = Duration::from_secs(10);
/// How long a peer stays after the end, so that the other gets its last inputs and its hash.
const LINGER_TIME: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Options {
    /// Let a bot play, with no window
    #[arg(long, requires = "ticks")]
    headless: bool,
    /// End after this many ticks; there are 64 in a second
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    ticks: Option<u64>,
    /// Write a replay to this new file. A desync also writes the last states beside it, as NAME.desync.replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Your fighter, 0 or 1. The peer must take the other
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u8).range(..i64::from(PLAYERS)))]
    player: u8,
    /// Play over UDP from this address, such as 127.0.0.1:7000
    #[arg(long, value_name = "ADDRESS")]
    bind: Option<SocketAddr>,
    /// The peer's address. Without it, the address is read from standard input
    #[arg(long, value_name = "ADDRESS", requires = "bind")]
    peer: Option<SocketAddr>,
    /// Wait for the peer's inputs instead of predicting them
    #[arg(long, requires = "bind")]
    lockstep: bool,
    /// Hold back each packet for this many milliseconds
    #[arg(long, default_value_t = 0, value_name = "MS")]
    delay: u16,
    /// Lose this percentage of packets
    #[arg(long, default_value_t = 0, value_name = "PERCENT", value_parser = value_parser!(u8).range(..100))]
    loss: u8,
    /// Cause a desync, by nudging a crate on this peer alone
    #[arg(long, value_name = "TICK")]
    fault: Option<u64>,
}

fn connect(options: &Options) -> Result<P2PSession<Protocol<Buttons>>> {
    let (own, other) = (usize::from(options.player), usize::from((options.player + 1) % PLAYERS));
    let builder = Protocol::session().add_player(PlayerType::Local, own)?;
    let Some(address) = options.bind else {
        return Ok(builder.add_player(PlayerType::Local, other)?.start_p2p_session(Offline)?);
    };
    let line = Line::bind(address, Duration::from_millis(options.delay.into()), options.loss)
        .with_context(|| format!("cannot listen on {address}"))?;
    println!("listening on {}", line.address()?);
    let peer = match options.peer {
        Some(peer) => peer,
        None => {
            let typed =
                io::stdin().lines().next().context("give the peer's address, by --peer or on standard input")??;
            typed.trim().parse().with_context(|| format!("{typed:?} is not an address such as 127.0.0.1:7000"))?
        }
    };
    let (prediction, input_delay) = if options.lockstep { (0, 6) } else { (8, 1) };
    let builder = builder.with_max_prediction_window(prediction).with_input_delay(input_delay);
    Ok(builder
        .with_disconnect_timeout(SILENCE_TIME)
        .add_player(PlayerType::Remote(peer), other)?
        .start_p2p_session(line)?)
}

struct Match<'a> {
    options: &'a Options,
    session: P2PSession<Protocol<Buttons>>,
    driver: Driver<Arena>,
    bots: [Bot; PLAYERS as usize],
    recorder: Option<Recorder<Arena>>,
    /// The last state that is final and within the match, and its tick.
    last: (u64, Arena),
    rerun_ticks: u64,
    /// Ticks to sit out, so that a peer that is behind can catch up.
    waiting: u32,
    failure: Option<anyhow::Error>,
}

impl Match<'_> {
    fn is_over(&self) -> bool {
        self.failure.is_some() || Some(self.last.0) == self.options.ticks
    }

    fn poll(&mut self) {
        self.session.poll_remote_clients();
        let over = self.is_over();
        for event in self.session.events() {
            match event {
                GgrsEvent::WaitRecommendation { skip_frames } => self.waiting = skip_frames,
                GgrsEvent::Disconnected { addr } if !over => {
                    self.failure = Some(anyhow!("the peer at {addr} has gone"))
                }
                _ => {}
            }
        }
    }

    /// `keys` is `None` if a bot plays for us.
    fn tick(&mut self, keys: Option<Buttons>) -> Result<()> {
        if self.waiting > 0 {
            self.waiting -= 1;
            return Ok(());
        }
        let mut buttons = self.bots.each_mut().map(|bot| bot.play(self.driver.game()));
        keys.into_iter().for_each(|keys| buttons[usize::from(self.options.player)] = keys);
        match self.driver.advance(&mut self.session, |player| buttons[player]) {
            Ok(rerun) => self.rerun_ticks += rerun,
            Err(Error::Desync { .. }) if self.failure.is_some() => {}
            Err(desync @ Error::Desync { .. }) => {
                if let Some(replay) = &self.options.record {
                    std::fs::write(replay.with_extension("desync.replay"), self.driver.history().dump()?)?;
                }
                self.failure = Some(desync.into());
            }
            Err(error) => return Err(error.into()),
        }
        let history = self.driver.history();
        while !self.is_over() && self.last.0 < history.confirmed() {
            let tick = self.last.0;
            let (input, after) = history.input(tick).zip(history.at(tick + 1)).context("a tick left the history")?;
            self.recorder.iter_mut().try_for_each(|recorder| recorder.record(input, after))?;
            self.last.0 += 1;
            self.last.1.clone_from(after);
        }
        Ok(())
    }
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(options.headless || cfg!(feature = "window"), "this build has no window: add --headless");
    let arena = Arena { fault_tick: options.fault, ..Arena::default() };
    let session = connect(options)?;
    #[cfg(feature = "window")]
    let mut screen = (!options.headless).then(crate::window::Screen::open).transpose()?;
    let mut game = Match {
        options,
        session,
        bots: [0, 1].map(Bot::new),
        recorder: options.record.as_ref().map(|path| Recorder::create(path, &arena, Default::default())).transpose()?,
        last: (0, arena.clone()),
        driver: Driver::new(arena),
        rerun_ticks: 0,
        waiting: 0,
        failure: None,
    };

    let start = Instant::now();
    let (mut clock, mut before, mut ended) = (Clock::default(), start, None);
    loop {
        #[cfg(feature = "window")]
        let keys = match &mut screen {
            Some(screen) if screen.is_closed() => break,
            Some(screen) => Some(screen.show(game.driver.game(), clock.progress())?),
            None => None,
        };
        #[cfg(not(feature = "window"))]
        let keys = None;
        std::thread::sleep(Duration::from_millis(1));
        game.poll();
        let now = Instant::now();
        let ticks = clock.advance(now - std::mem::replace(&mut before, now));
        if game.session.current_state() != SessionState::Running {
            ensure!(now - start < CONNECT_TIME, "the peer has not answered in {} s", CONNECT_TIME.as_secs());
            continue;
        }
        (0..ticks).try_for_each(|_| game.tick(keys))?;
        let agreed = game.failure.is_none() && game.driver.checked() >= game.last.0;
        if game.is_over() && (agreed || now - *ended.get_or_insert(now) > LINGER_TIME) {
            break;
        }
    }

    let (tick, arena) = game.last;
    game.recorder.map(|recorder| recorder.finish(&arena)).transpose()?;
    println!("ran {} ticks again\nended at tick {tick} hash {:016x}", game.rerun_ticks, arena.hash());
    game.failure.map_or(Ok(()), Err)
}
