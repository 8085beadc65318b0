//! Characters that walk.

use samestep::Character;
use std::ops::{Deref, DerefMut};

component! {
    /// Moves its entity's kinematic body as a [`Character`]. Steer it before the step.
    ///
    /// Characters move in the order of their bodies' ids, after all requests.
    #[derive(Copy, Default, PartialEq, Eq)]
    pub struct CharacterController(pub Character);
}

impl Deref for CharacterController {
    type Target = Character;

    fn deref(&self) -> &Character {
        &self.0
    }
}

impl DerefMut for CharacterController {
    fn deref_mut(&mut self) -> &mut Character {
        &mut self.0
    }
}
