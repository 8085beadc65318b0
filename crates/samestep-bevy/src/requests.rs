//! Making requests.

use bevy_ecs::prelude::*;
use samestep_ecs::{Request, Requests};

/// Makes requests on an entity: `commands.entity(ball).request(Request::Impulse(kick))`.
pub trait RequestExt {
    /// Adds to the entity's [`Requests`].
    fn request(&mut self, request: Request) -> &mut Self;
}

impl RequestExt for EntityWorldMut<'_> {
    fn request(&mut self, request: Request) -> &mut Self {
        self.entry::<Requests>().or_default().get_mut().0.push(request);
        self
    }
}

impl RequestExt for EntityCommands<'_> {
    /// Does nothing if the entity is gone by then.
    fn request(&mut self, request: Request) -> &mut Self {
        self.queue_silenced(move |mut entity: EntityWorldMut| {
            entity.request(request);
        })
    }
}
