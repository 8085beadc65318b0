//! Reads what the encoder wrote, and hands each change to the loader.

use super::{
    LoadOptions, Loaded,
    SnapshotError::Malformed,
    error::{about, within},
    loader::{Loader, joint},
    records::{self, DEFINITION, Outline, flag, narrow, narrow_all, one_of},
    wire::{Definitions, Input},
};
use crate::{
    Angle, BodyId, Collider, JointDef, Properties,
    state::{
        State,
        model::{Colliders, Model},
        store::{Item, Store},
    },
};
use alloc::sync::Arc;

fn with_wakefulness<T: Item>(store: &Store<T>, key: T::Key) -> Option<(&T, bool)> {
    Some((store.get(key)?, store.get_awake(key).is_some()))
}

fn models(input: &mut Input, base: &State, options: &LoadOptions) -> Loaded<Definitions<Arc<Model>>> {
    let outlines = input.table("colliders", options.colliders, Input::take::<Outline>)?;
    let surfaces = input.table("colliders", options.colliders, Input::take::<Collider>)?;
    let properties = input.table("bodies", options.bodies, Input::take::<Properties>)?;
    let mut total = 0;
    input.table("bodies", options.bodies, |input| {
        let properties = properties.get(input.take()?, || None)?;
        let inherited = match input.take::<Option<BodyId>>()? {
            Some(id) => base.bodies.get(id).ok_or(Malformed("a model's parent is not there"))?.model.colliders.clone(),
            None => Colliders::default(),
        };
        let mut colliders = inherited.clone();
        input.changes(
            |index| inherited.get(index).map(|collider| (index, collider)),
            |index, old: Option<(u32, &Collider)>, words| {
                let collider = words.map(|[x, y, outline, surface, user_data]| {
                    let outline = outlines.get(outline, || old.map(|(_, old)| Outline::of(&old.shape)))?;
                    let surface = surfaces.get(surface, || old.map(|(_, old)| old.clone()))?;
                    let shape = about("shape", outline.starting_at(narrow_all([x, y])?))?;
                    about("collider", surface.check())?;
                    Ok(Collider { shape, user_data: user_data as u64, ..surface })
                });
                colliders.set(index, collider.transpose()?);
                within("colliders", total + colliders.len().saturating_sub(inherited.len()), options.colliders)
            },
        )?;
        total += colliders.len();
        within("colliders", total, options.colliders)?;
        about("body", Model::new(properties, colliders)).map(Arc::new)
    })
}

pub fn decode(mut input: Input, base: &State, options: &LoadOptions) -> Loaded<State> {
    let (tick, settings, last_id) = input.take()?;
    let mut loader = Loader::new(base, options, tick, settings, last_id);
    let models = models(&mut input, base, options)?;
    let designs = input.table("joints", options.joints, Input::take::<JointDef>)?;

    input.changes(
        |id| base.bodies.get(id),
        |id, old, words| {
            loader.remove_body(id);
            let Some(words) = words else { return Ok(()) };
            let model = models.get(words[DEFINITION], || old.map(|old| Arc::clone(&old.model)))?;
            loader.add_body(records::body(id, words, model)?)
        },
    )?;
    input.changes(
        |id| with_wakefulness(&base.joints, id),
        |id, old, words| {
            loader.remove_joint(id);
            let Some([a, b, c, d, e, f, design, g, h, reference, awake]) = words else { return Ok(()) };
            let design = designs.get(design, || old.map(|(old, _)| records::design(old.def())))?;
            let body = |end: BodyId| one_of(end.0.into(), &[id.a, id.b]);
            let def = JointDef { a: body(design.a)?, b: body(design.b)?, ..design };
            let reference = Angle::from_raw(narrow::<i32>(reference)? as u32);
            loader.add_joint(joint(id.index, def, reference, narrow_all([a, b, c, d, e, f, g, h])?)?, flag(awake)?)
        },
    )?;
    input.changes(
        |key| with_wakefulness(&base.contacts, key),
        |key, _, words| {
            loader.remove_contact(key);
            let Some(words) = words else { return Ok(()) };
            let (contact, awake) = records::contact(key, words)?;
            loader.add_contact(contact, awake)
        },
    )?;
    input.changes(
        |pair @ [a, b]: [BodyId; 2]| base.is_excluded(a, b).then_some(pair),
        |pair, _, words| loader.set_excluded(pair, words.is_some()),
    )?;
    input.changes(
        |id| base.departed.get(&id),
        |id, _, words| loader.set_departure(id, words.map(|words| records::departure(id, words)).transpose()?),
    )?;
    if input.0.is_empty() { loader.finish() } else { Err(Malformed("bytes follow its end")) }
}
