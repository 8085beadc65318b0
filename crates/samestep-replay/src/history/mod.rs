//! A ring of past states, for rollback and lag compensation.

mod events;

use events::Ledger;
pub use events::{Delivery, Status};

use crate::{Error, Game};

struct Slot<G: Game> {
    state: G,
    /// The input that led to `state`.
    input: Option<G::Input>,
}

/// Runs a game and keeps its latest states, so that past inputs can be corrected and past ticks looked at.
///
/// Ticks up to [`confirmed`](Self::confirmed) are final; later ones are predictions. A tick also becomes final when the
/// state before it leaves the ring.
pub struct History<G: Game> {
    /// Apart from the ring, so that its caches stay warm.
    live: G,
    /// Tick n is at n modulo the length.
    ring: Vec<Slot<G>>,
    oldest: u64,
    confirmed: u64,
    tick: u64,
    ledger: Ledger<G::Event>,
}

impl<G: Game> History<G> {
    /// Starts at tick 0, and keeps `depth` ticks before the current one.
    pub fn new(game: G, depth: u16) -> Self {
        Self::starting_at(0, game, depth)
    }

    /// Starts at `tick`, as a player who joins late does.
    pub fn starting_at(tick: u64, game: G, depth: u16) -> Self {
        let ring = (0..=depth).map(|_| Slot { state: game.clone(), input: None }).collect();
        Self { live: game, ring, oldest: tick, confirmed: tick, tick, ledger: Ledger::default() }
    }

    /// The current state.
    pub fn current(&self) -> &G {
        &self.live
    }

    /// The current tick.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The last tick that is final.
    pub fn confirmed(&self) -> u64 {
        self.confirmed
    }

    /// The first tick that is still held.
    pub fn oldest(&self) -> u64 {
        self.oldest
    }

    /// The state at `tick`, if it is held. Query it to see what a lagging player saw.
    pub fn at(&self, tick: u64) -> Option<&G> {
        self.slot(tick).map(|slot| &slot.state)
    }

    /// The input that was run at `tick`, if the state that it led to is held.
    pub fn input(&self, tick: u64) -> Option<&G::Input> {
        self.slot(tick.checked_add(1)?)?.input.as_ref()
    }

    /// Whether one more tick leaves every prediction open to correction. If not, wait for the other players.
    pub fn can_predict(&self) -> bool {
        self.tick - self.confirmed < self.depth()
    }

    /// Runs one tick.
    pub fn advance(&mut self, input: G::Input) {
        let next = self.index(self.tick + 1);
        self.ring[next].input = Some(input);
        self.run_until(self.tick + 1);
        self.oldest = self.oldest.max(self.tick.saturating_sub(self.depth()));
        self.confirm(self.oldest);
    }

    /// Lets `edit` change the input of each tick from `tick` on, then rolls back to the first one that changed and runs
    /// up to the present again. Returns how many ticks were run again: 0 if the predictions were right.
    ///
    /// Fails, changing nothing, if the input of `tick` is final or `tick` lies in the future.
    pub fn revise(&mut self, tick: u64, mut edit: impl FnMut(u64, &mut G::Input)) -> Result<u64, Error> {
        self.require_open(tick)?;
        let present = self.tick;
        let mut first_changed = present;
        for tick in tick..present {
            let index = self.index(tick + 1);
            let Some(input) = &mut self.ring[index].input else { continue };
            let before = input.clone();
            edit(tick, input);
            if *input != before {
                first_changed = first_changed.min(tick);
            }
        }
        self.restore(first_changed);
        self.run_until(present);
        Ok(present - first_changed)
    }

    /// Goes back to `tick`, forgetting later ticks and cancelling their events. Fails as [`revise`](Self::revise) does.
    pub fn rewind(&mut self, tick: u64) -> Result<(), Error> {
        self.require_open(tick)?;
        self.restore(tick);
        self.ledger.settle();
        Ok(())
    }

    /// Makes the ticks up to `tick` final, once every input before it is known. Ticks not yet run are left out.
    pub fn confirm(&mut self, tick: u64) {
        self.confirmed = tick.clamp(self.confirmed, self.tick);
        self.ledger.confirm(self.confirmed);
    }

    /// Takes the news about events since the last call, which piles up until then. Each event is delivered once as
    /// [`Status::Predicted`], however often its tick is run, and later once as confirmed or cancelled.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Delivery<G::Event>> {
        self.ledger.drain()
    }

    /// The state of a tick that is known to be held.
    pub(crate) fn state(&self, tick: u64) -> &G {
        &self.ring[self.index(tick)].state
    }

    fn slot(&self, tick: u64) -> Option<&Slot<G>> {
        (self.oldest..=self.tick).contains(&tick).then(|| &self.ring[self.index(tick)])
    }

    fn depth(&self) -> u64 {
        self.ring.len() as u64 - 1
    }

    fn index(&self, tick: u64) -> usize {
        (tick % self.ring.len() as u64) as usize
    }

    fn require_open(&self, tick: u64) -> Result<(), Error> {
        let (first, last) = (self.confirmed, self.tick);
        if (first..=last).contains(&tick) { Ok(()) } else { Err(Error::OutOfReach { tick, first, last }) }
    }

    fn restore(&mut self, tick: u64) {
        if tick < self.tick {
            let index = self.index(tick);
            self.live.clone_from(&self.ring[index].state);
            self.tick = tick;
            self.ledger.reopen_after(tick);
        }
    }

    fn run_until(&mut self, tick: u64) {
        while self.tick < tick {
            self.tick += 1;
            let index = self.index(self.tick);
            let slot = &mut self.ring[index];
            self.live.advance(slot.input.as_ref().expect("a tick's input is stored before it is run"));
            slot.state.clone_from(&self.live);
            self.ledger.note(self.tick, self.live.events());
        }
        self.ledger.settle();
    }
}
