//! Sharing one model between bodies that are alike, which saves memory, cache misses and working out the mass again.

use crate::{
    Properties, Result,
    state::model::{Colliders, Model},
};
use alloc::{sync::Arc, vec::Vec};

/// A model may be in any of this many places in the table.
const WAYS: usize = 4;

/// The table grows with the world, between these numbers of buckets.
const BUCKETS: [usize; 2] = [16, 1 << 14];

/// A model with more colliders is a level, of which there is seldom a second.
const MOST_COLLIDERS: usize = 8;

/// Newest first.
#[derive(Clone, Default)]
struct Bucket {
    /// The low halves of the models' digests, so that a miss reads no model.
    tags: [u32; WAYS],
    models: [Option<Arc<Model>>; WAYS],
}

/// Models made lately, by the low bits of their digests.
#[derive(Default)]
pub struct RecentModels(Vec<Bucket>);

impl RecentModels {
    fn bucket(&mut self, tag: u32) -> &mut Bucket {
        let last = self.0.len() - 1;
        &mut self.0[tag as usize & last]
    }

    fn remember(&mut self, mut tag: u32, model: Arc<Model>) {
        let (Bucket { tags, models }, mut model) = (self.bucket(tag), Some(model));
        for way in 0..WAYS {
            core::mem::swap(&mut tags[way], &mut tag);
            core::mem::swap(&mut models[way], &mut model);
        }
    }

    fn make_room_for(&mut self, bodies: usize) {
        let size = (bodies / WAYS).next_power_of_two().clamp(BUCKETS[0], BUCKETS[1]);
        if self.0.len() < size {
            for Bucket { tags, models } in core::mem::replace(&mut self.0, alloc::vec![Bucket::default(); size]) {
                let kept = tags.into_iter().zip(models).filter_map(|(tag, model)| Some((tag, model?)));
                kept.rev().for_each(|(tag, model)| self.remember(tag, model));
            }
        }
    }

    /// A model of these, in a world of that many `bodies`.
    pub fn get(&mut self, properties: Properties, colliders: Colliders, bodies: usize) -> Result<Arc<Model>> {
        if colliders.len() > MOST_COLLIDERS {
            return Ok(Arc::new(Model::new(properties, colliders)?));
        }
        self.make_room_for(bodies);
        let tag = Model::digest_of(&properties, &colliders) as u32;
        let Bucket { tags, models } = self.bucket(tag);
        let mut tagged = tags.iter().zip(&*models).filter(|way| *way.0 == tag).filter_map(|way| way.1.as_ref());
        if let Some(model) = tagged.find(|it| it.properties == properties && it.colliders.iter().eq(colliders.iter())) {
            return Ok(model.clone());
        }
        let model = Arc::new(Model::new(properties, colliders)?);
        self.remember(tag, model.clone());
        Ok(model)
    }
}
