//! What `page/engine.js` calls. Bytes pass both ways through one buffer, so no pointer is ever read on this side.

// Only for `no_mangle`, which is sound while no other symbol starts with `playground_`.
#![allow(unsafe_code)]

use std::cell::RefCell;

use anyhow::{Context, Result};
use samestep::{BodyId, Position};

use crate::{hand::Hand, session::Session};

#[derive(Default)]
struct State {
    buffer: Vec<u8>,
    session: Option<Session>,
    hand: Option<Hand>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// Leaves the reply in the buffer and returns true, or the text of the error and false.
fn reply(call: impl FnOnce(&mut State) -> Result<Vec<u8>>) -> bool {
    STATE.with_borrow_mut(|state| {
        let result = call(state);
        let succeeded = result.is_ok();
        state.buffer = result.unwrap_or_else(|error| format!("{error:#}").into_bytes());
        succeeded
    })
}

fn with_session(call: impl FnOnce(&mut Session, &mut Option<Hand>) -> Result<Vec<u8>>) -> bool {
    reply(|state| call(state.session.as_mut().context("nothing is open")?, &mut state.hand))
}

#[unsafe(no_mangle)]
extern "C" fn playground_resize(length: usize) {
    STATE.with_borrow_mut(|state| state.buffer.resize(length, 0));
}

#[unsafe(no_mangle)]
extern "C" fn playground_address() -> *mut u8 {
    STATE.with_borrow_mut(|state| state.buffer.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn playground_length() -> usize {
    STATE.with_borrow(|state| state.buffer.len())
}

/// The buffer holds a file's name and then its bytes. If it cannot be opened, the session stays as it was.
#[unsafe(no_mangle)]
extern "C" fn playground_open(name_length: usize) -> bool {
    reply(|state| {
        let (name, bytes) = state.buffer.split_at(name_length);
        let (session, description) = Session::open(str::from_utf8(name)?, bytes)?;
        (state.session, state.hand) = (Some(session), None);
        Ok(description.to_string().into_bytes())
    })
}

#[unsafe(no_mangle)]
extern "C" fn playground_seek(tick: f64) -> bool {
    with_session(|session, _| Ok(session.seek(tick as u64)))
}

/// The hash in hex, or the reason that there is none.
#[unsafe(no_mangle)]
extern "C" fn playground_recorded_hash() -> bool {
    with_session(|session, _| Ok(format!("{:016x}", session.recorded_hash().map_err(anyhow::Error::msg)?).into_bytes()))
}

#[unsafe(no_mangle)]
extern "C" fn playground_grab(body: u32, x: f64, y: f64) -> bool {
    with_session(|session, hand| {
        *hand = Some(Hand::grab(session, BodyId(body), Position::from_f64([x, y])?).context("it cannot be dragged")?);
        Ok(Vec::new())
    })
}

#[unsafe(no_mangle)]
extern "C" fn playground_drag(x: f64, y: f64) -> bool {
    with_session(|session, hand| {
        hand.as_ref().context("nothing is held")?.move_to(session, Position::from_f64([x, y])?);
        Ok(Vec::new())
    })
}

#[unsafe(no_mangle)]
extern "C" fn playground_release() -> bool {
    with_session(|session, hand| {
        hand.take().context("nothing is held")?.release(session);
        Ok(Vec::new())
    })
}

#[unsafe(no_mangle)]
extern "C" fn playground_replay() -> bool {
    with_session(|session, _| session.replay())
}
