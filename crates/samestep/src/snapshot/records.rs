//! Each kind of item as a row of integers, and back. Words that change most come first, which keeps the masks short.

use super::{Loaded, SnapshotError::Malformed};
use crate::{
    Angle, AngularVelocity, Body, BodyHandle, BodyId, Collider, Joint, JointDef, JointId, Length, LinearVelocity,
    Party, Position, RawVec2, Shape, ShapeError,
    geom::{MAX_VERTICES, manifold::Features},
    lanes::Row,
    state::{
        Departure,
        body::{Course, Motion},
        contact::{Contact, ContactKey, Touch},
        model::Model,
    },
};
use alloc::sync::Arc;
use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

/// An item with a key of `K` words and `N` words of its own.
pub trait Record<const K: usize, const N: usize> {
    type Key: Copy;

    /// Sorts as the items do.
    fn key(&self) -> [i64; K];

    fn parse_key(words: [i64; K]) -> Option<Self::Key>;

    /// With 0 for the numbers of its definitions.
    fn words(&self) -> [i64; N];
}

pub fn narrow<T: TryFrom<i64>>(word: i64) -> Loaded<T> {
    T::try_from(word).map_err(|_| Malformed("a value is out of range"))
}

pub fn narrow_all<const N: usize>(words: [i64; N]) -> Loaded<[i32; N]> {
    words.iter().try_for_each(|&word| narrow::<i32>(word).map(drop))?;
    Ok(words.map(|word| word as i32))
}

pub fn one_of<T: Copy>(word: i64, values: &[T]) -> Loaded<T> {
    values.get(narrow::<usize>(word)?).copied().ok_or(Malformed("a value is out of range"))
}

pub fn flag(word: i64) -> Loaded<bool> {
    one_of(word, &[false, true])
}

/// Neighbours have near ids, so the higher id is stored as a step from the lower.
fn pair_words([a, b]: [BodyId; 2]) -> [i64; 2] {
    [a.0.into(), i64::from(b.0) - i64::from(a.0)]
}

fn parse_pair(a: i64, step: i64) -> Option<[BodyId; 2]> {
    let a = u32::try_from(a).ok()?;
    Some([a, a.checked_add(step.try_into().ok()?)?].map(BodyId))
}

/// Where a body's or joint's words number its definition.
pub const DEFINITION: usize = 6;

impl Record<1, 18> for &Body {
    type Key = BodyId;

    fn key(&self) -> [i64; 1] {
        [self.id().0.into()]
    }

    fn parse_key([id]: [i64; 1]) -> Option<BodyId> {
        id.try_into().ok().map(BodyId)
    }

    fn words(&self) -> [i64; 18] {
        let Body { handle, user_data, motion, health, model: _ } = **self;
        let Motion { centre, angle, velocity, spin, push, still, course, resting } = motion;
        let ([x, y], [vx, vy]) = (centre.raw().map(i64::from), velocity.raw().map(i64::from));
        [
            x,
            y,
            (angle.raw() as i32).into(),
            vx,
            vy,
            spin.raw().into(),
            0,
            still.into(),
            resting.into(),
            handle.born.into(),
            user_data as i64,
            health.unwrap_or(0).into(),
            health.is_some().into(),
            handle.reuse.into(),
            course as i64,
            push[0],
            push[1],
            push[2],
        ]
    }
}

pub fn body(id: BodyId, words: [i64; 18], model: Arc<Model>) -> Loaded<Body> {
    let [x, y, angle, vx, vy, spin, _, still, resting, born, data, health, mortal, reuse, course, push @ ..] = words;
    let motion = Motion {
        centre: Position::try_from_raw(narrow_all([x, y])?).map_err(|_| Malformed("a body lies outside the world"))?,
        angle: Angle::from_raw(narrow::<i32>(angle)? as u32),
        velocity: LinearVelocity::from_raw(narrow_all([vx, vy])?),
        spin: AngularVelocity::from_raw(narrow(spin)?),
        push,
        still: narrow(still)?,
        course: one_of(course, &[Course::Steady, Course::Arriving, Course::Arrived])?,
        resting: flag(resting)?,
    };
    let Party { handle, user_data } = party(id, born, reuse, data)?;
    Ok(Body { handle, user_data, motion, health: flag(mortal)?.then_some(narrow(health)?), model: model.into() })
}

fn party(id: BodyId, born: i64, reuse: i64, data: i64) -> Loaded<Party> {
    Ok(Party { handle: BodyHandle { id, born: narrow(born)?, reuse: narrow(reuse)? }, user_data: data as u64 })
}

/// A shape apart from where it is, so that a level's tiles share one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// From each vertex to the next, less the closing step.
    steps: ArrayVec<[i32; 2], { MAX_VERTICES - 1 }>,
    radius: Length,
    one_sided: bool,
}

impl Outline {
    #[inline]
    pub fn of(shape: &Shape) -> Self {
        let steps = shape.rows().windows(2).map(|pair| [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]]);
        Self { steps: steps.collect(), radius: shape.radius(), one_sided: shape.is_one_sided() }
    }

    pub fn starting_at(&self, mut vertex: [i32; 2]) -> Result<Shape, ShapeError> {
        let vertices = [[0, 0]].iter().chain(&self.steps).map(|step| {
            vertex = [0, 1].map(|axis| vertex[axis].saturating_add(step[axis]));
            RawVec2::from_raw(vertex)
        });
        Shape::from_parts(&vertices.collect::<ArrayVec<_, MAX_VERTICES>>(), self.radius, self.one_sided)
    }
}

/// What colliders of one material and filter share: all but the shape and the user data.
#[inline]
pub fn surface(collider: &Collider) -> Collider {
    Collider { shape: Shape::SPECK, user_data: 0, ..*collider }
}

/// Whether two colliders have equal [`Outline`]s.
#[inline]
pub fn same_outline(Collider { shape: a, .. }: &Collider, Collider { shape: b, .. }: &Collider) -> bool {
    let offset = |(a, b): (&Row, &Row)| [a[0].wrapping_sub(b[0]), a[1].wrapping_sub(b[1])];
    let (mut offsets, parts) =
        (a.rows().iter().zip(b.rows()).map(offset), |it: &Shape| (it.rows().len(), it.radius(), it.is_one_sided()));
    parts(a) == parts(b) && offsets.next().is_some_and(|first| offsets.all(|other| other == first))
}

#[inline]
pub fn same_surface(a: &Collider, b: &Collider) -> bool {
    surface(a) == surface(b)
}

/// Its words are its first vertex, the numbers of its outline and surface, and its user data.
impl Record<1, 5> for (u32, &Collider) {
    type Key = u32;

    fn key(&self) -> [i64; 1] {
        [self.0.into()]
    }

    fn parse_key([index]: [i64; 1]) -> Option<u32> {
        index.try_into().ok()
    }

    fn words(&self) -> [i64; 5] {
        let [x, y, ..] = self.1.shape.rows()[0];
        [x.into(), y.into(), 0, 0, self.1.user_data as i64]
    }
}

/// What joints of one design share: its bodies become 0 for the lower id and 1 for the higher.
pub fn design(def: &JointDef) -> JointDef {
    JointDef { a: BodyId((def.a > def.b).into()), b: BodyId((def.b > def.a).into()), ..*def }
}

/// With whether it is awake.
impl Record<3, 11> for (&Joint, bool) {
    type Key = JointId;

    fn key(&self) -> [i64; 3] {
        let JointId { a, b, index } = self.0.id;
        let [a, step] = pair_words([a, b]);
        [a, step, index.into()]
    }

    fn parse_key([a, step, index]: [i64; 3]) -> Option<JointId> {
        let [a, b] = parse_pair(a, step)?;
        Some(JointId { a, b, index: index.try_into().ok()? })
    }

    fn words(&self) -> [i64; 11] {
        let Joint { impulses, model, .. } = self.0;
        let [a, b, c, d, e, f, g, h] = impulses.map(i64::from);
        [a, b, c, d, e, f, 0, g, h, (model.reference.raw() as i32).into(), self.1.into()]
    }
}

const TOUCHES: [Touch; 4] = [Touch::Near, Touch::Solid, Touch::SensedByA, Touch::SensedByB];

/// With whether it is awake.
impl Record<4, 6> for (&Contact, bool) {
    type Key = ContactKey;

    fn key(&self) -> [i64; 4] {
        let ([a, step], [of_a, of_b]) = (pair_words(self.0.key.ids()), self.0.key.indices());
        [a, step, of_b.into(), of_a.into()]
    }

    fn parse_key([a, step, of_b, of_a]: [i64; 4]) -> Option<ContactKey> {
        Some(ContactKey::new(parse_pair(a, step)?, [of_a.try_into().ok()?, of_b.try_into().ok()?]))
    }

    fn words(&self) -> [i64; 6] {
        let Contact { key: _, impulses, features, touch } = *self.0;
        let [first, second, friction] = impulses.map(i64::from);
        let touch = TOUCHES.iter().take_while(|&&known| known != touch).count() as i64;
        [first, second, friction, features.0.into(), touch, self.1.into()]
    }
}

pub fn contact(key: ContactKey, [impulses @ .., features, touch, awake]: [i64; 6]) -> Loaded<(Contact, bool)> {
    let (features, touch) = (Features(narrow(features)?), one_of(touch, &TOUCHES)?);
    Ok((Contact { key, impulses: narrow_all(impulses)?, features, touch }, flag(awake)?))
}

/// An excluded pair, the lower id first.
impl Record<2, 0> for [BodyId; 2] {
    type Key = Self;

    fn key(&self) -> [i64; 2] {
        pair_words(*self)
    }

    fn parse_key([a, step]: [i64; 2]) -> Option<Self> {
        parse_pair(a, step)
    }

    fn words(&self) -> [i64; 0] {
        []
    }
}

impl Record<1, 4> for &Departure {
    type Key = BodyId;

    fn key(&self) -> [i64; 1] {
        [self.party.handle.id.0.into()]
    }

    fn parse_key(words: [i64; 1]) -> Option<BodyId> {
        <&Body>::parse_key(words)
    }

    fn words(&self) -> [i64; 4] {
        let Departure { party: Party { handle, user_data }, count } = **self;
        [handle.born.into(), handle.reuse.into(), user_data as i64, count.into()]
    }
}

pub fn departure(id: BodyId, [born, reuse, data, count]: [i64; 4]) -> Loaded<Departure> {
    Ok(Departure { party: party(id, born, reuse, data)?, count: narrow(count)? })
}
