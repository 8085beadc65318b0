//! Rollback and lockstep through ggrs, for any [`Game`].
//!
//! A [`Driver`] answers a session's requests from a [`History`], which reuses the memory of old states, delivers each
//! event once however often its tick is run, and feeds a [`Recorder`](samestep_replay::Recorder). The peers' hashes
//! travel with their inputs, so a desync is found in lockstep too, where ggrs saves and compares nothing.

use ggrs::{
    Config, GgrsError, GgrsRequest, InputStatus, P2PSession, PlayerHandle, SessionBuilder, SpectatorSession,
    SyncTestSession,
};
use samestep_replay::{Delivery, Game, History};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    collections::{BTreeMap, VecDeque},
    fmt::Debug,
    hash::Hash,
    marker::PhantomData,
    net::SocketAddr,
};

/// How many ticks a driver keeps: enough for a [dump](History::dump) to reach back to the start of a desync.
const DEPTH: u16 = 64;

/// Hashes are compared at multiples of this tick. A new hash spoils ggrs's prediction, so it must not be every tick.
pub const CHECK_INTERVAL: u64 = 16;

/// A peer's hash is at most a round trip old. This covers a minute.
const CHECKS_KEPT: usize = 256;

/// What ggrs asks of one player's input.
pub trait Input: Copy + PartialEq + Default + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<I: Copy + PartialEq + Default + Serialize + DeserializeOwned + Send + Sync + 'static> Input for I {}

/// What ggrs asks of a peer's address.
pub trait Address: Clone + Eq + Hash + Debug + Send + Sync + 'static {}

impl<A: Clone + Eq + Hash + Debug + Send + Sync + 'static> Address for A {}

/// One player's input as it travels, with the sender's hash of a recent tick that is final.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Packet<I> {
    input: I,
    /// 0 until there is a hash.
    tick: u32,
    hash: u64,
}

/// The ggrs configuration for players' inputs `I` and addresses `A`.
#[derive(Debug)]
pub struct Protocol<I, A = SocketAddr>(PhantomData<fn(I, A)>);

impl<I: Input, A: Address> Config for Protocol<I, A> {
    type Input = Packet<I>;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The states stay in the driver's history.
    type State = ();
    type Address = A;
}

impl<I: Input, A: Address> Protocol<I, A> {
    /// Starts to build a session at 64 ticks a second.
    pub fn session() -> SessionBuilder<Self> {
        SessionBuilder::new().with_fps(samestep::TICK_RATE as usize).expect("the tick rate is above 0")
    }
}

/// Why a frame failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The session refused, or a sync test found a mismatch.
    #[error(transparent)]
    Session(#[from] GgrsError),
    /// The history could not go back far enough.
    #[error(transparent)]
    History(#[from] samestep_replay::Error),
    /// The session may roll back further than the history reaches.
    #[error("the prediction window must be under {DEPTH} ticks")]
    Window,
    /// A peer has another state. The frame has run. Have both sides save [`History::dump`], and compare the files.
    #[error("desync at or before tick {tick}: player {player} has hash {theirs:016x}, and we have {ours:016x}")]
    Desync {
        /// The tick whose hashes were compared.
        tick: u64,
        /// A player of that peer.
        player: PlayerHandle,
        /// This peer's hash.
        ours: u64,
        /// That peer's hash.
        theirs: u64,
    },
}

/// Runs a game as a ggrs session directs.
///
/// The game's input has an entry for each player, which is `None` once the player has disconnected. Whether an input
/// is predicted is kept from the game, since peers differ on that.
pub struct Driver<G: Game> {
    history: History<G>,
    /// Our latest final hashes at multiples of the interval, as (tick, hash).
    hashes: VecDeque<(u64, u64)>,
    /// Hashes that players sent and that we have yet to compare, by (tick, player).
    claims: BTreeMap<(u64, PlayerHandle), u64>,
    /// For each player, the last tick whose hash was compared.
    compared: Vec<u64>,
}

impl<I: Input, G: Game<Input = Vec<Option<I>>>> Driver<G> {
    /// Starts at the session's frame 0.
    pub fn new(game: G) -> Self {
        Self {
            history: History::new(game, DEPTH),
            hashes: VecDeque::new(),
            claims: BTreeMap::new(),
            compared: Vec::new(),
        }
    }

    /// The newest state, which may rest on predictions.
    pub fn game(&self) -> &G {
        self.history.current()
    }

    /// The recent states and inputs, for recording and for dumps.
    pub fn history(&self) -> &History<G> {
        &self.history
    }

    /// See [`History::drain_events`]. Call it every frame if the game has events.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Delivery<G::Event>> {
        self.history.drain_events()
    }

    /// The last tick at which every player's hash has been compared with ours.
    pub fn checked(&self) -> u64 {
        self.compared.iter().copied().min().unwrap_or(0)
    }

    /// Runs one frame of a running session, with or without prediction. `local` gives each local player's input.
    ///
    /// Returns how many ticks were run again. The game does not advance while the session waits for a peer.
    pub fn advance<A: Address>(
        &mut self,
        session: &mut P2PSession<Protocol<I, A>>,
        mut local: impl FnMut(PlayerHandle) -> I,
    ) -> Result<u64, Error> {
        if session.max_prediction() >= usize::from(DEPTH) {
            return Err(Error::Window);
        }
        let (tick, hash) = self.hashes.back().copied().unwrap_or_default();
        for player in session.local_player_handles() {
            session.add_local_input(player, Packet { input: local(player), tick: tick as u32, hash })?;
        }
        let rerun = self.serve(session.advance_frame()?, false)?;
        // ggrs counts the last frame whose inputs are known, and -1 for none.
        self.confirm((session.confirmed_frame() + 1) as u64)?;
        Ok(rerun)
    }

    /// Runs one frame of a running spectator's session. While it waits for the host, the game does not advance.
    pub fn spectate<A: Address>(&mut self, session: &mut SpectatorSession<Protocol<I, A>>) -> Result<(), Error> {
        match session.advance_frame() {
            Err(GgrsError::PredictionThreshold) => return Ok(()),
            requests => self.serve(requests?, false)?,
        };
        self.confirm(self.history.tick())
    }

    /// Runs one frame of a sync test, which runs the last few ticks again and compares their hashes.
    pub fn sync_test<A: Address>(
        &mut self,
        session: &mut SyncTestSession<Protocol<I, A>>,
        mut local: impl FnMut(PlayerHandle) -> I,
    ) -> Result<(), Error> {
        for player in 0..session.num_players() {
            session.add_local_input(player, Packet { input: local(player), ..Packet::default() })?;
        }
        self.serve(session.advance_frame()?, true).map(drop)
    }

    /// Takes a frame's requests together, so that a rollback that changes no input can be skipped unless `always`.
    fn serve<A: Address>(&mut self, requests: Vec<GgrsRequest<Protocol<I, A>>>, always: bool) -> Result<u64, Error> {
        let (mut from, mut inputs, mut saves) = (self.history.tick(), Vec::new(), Vec::new());
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => saves.push((cell, frame)),
                GgrsRequest::LoadGameState { frame, .. } => from = frame as u64,
                GgrsRequest::AdvanceFrame { inputs: packets } => inputs.push(self.unpack(packets)),
            }
        }
        if always {
            self.history.rewind(from)?;
        }
        // With sparse saving, ggrs goes back over ticks that are final.
        let open = from.max(self.history.confirmed());
        let mut inputs = inputs.into_iter().skip((open - from) as usize);
        let rerun = self.history.revise(open, |_, input| *input = inputs.next().unwrap_or_else(|| input.clone()))?;
        inputs.for_each(|input| self.history.advance(input));
        for (cell, frame) in saves {
            cell.save(frame, None, self.history.at(frame as u64).map(|game| game.hash().into()));
        }
        Ok(rerun)
    }

    fn unpack(&mut self, packets: Vec<(Packet<I>, InputStatus)>) -> G::Input {
        self.compared.resize(packets.len(), 0);
        let unpack = |(player, (packet, status)): (PlayerHandle, (Packet<I>, InputStatus))| {
            let tick = u64::from(packet.tick);
            if tick > self.compared[player] && self.claims.len() < CHECKS_KEPT {
                self.claims.insert((tick, player), packet.hash);
            }
            (status != InputStatus::Disconnected).then_some(packet.input)
        };
        packets.into_iter().enumerate().map(unpack).collect()
    }

    /// Makes ticks final, and compares the hashes that have come for them.
    fn confirm(&mut self, tick: u64) -> Result<(), Error> {
        self.history.confirm(tick);
        let confirmed = self.history.confirmed();
        let next = self.hashes.back().map_or(0, |last| last.0) + CHECK_INTERVAL;
        for tick in (next..=confirmed).step_by(CHECK_INTERVAL as usize) {
            self.hashes.extend(self.history.at(tick).map(|game| (tick, game.hash())));
        }
        self.hashes.drain(..self.hashes.len().saturating_sub(CHECKS_KEPT));
        while let Some(claim) = self.claims.first_entry().filter(|claim| claim.key().0 <= confirmed) {
            let ((tick, player), theirs) = claim.remove_entry();
            let Some(&(_, ours)) = self.hashes.iter().rfind(|ours| ours.0 == tick) else { continue };
            self.compared[player] = tick;
            if ours != theirs {
                return Err(Error::Desync { tick, player, ours, theirs });
            }
        }
        Ok(())
    }
}
