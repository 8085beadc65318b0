//! Asking the world what is where.

mod cast;
mod centres;
mod contacts;
mod fill;
mod index;
mod nearest;
mod overlap;
pub(crate) mod surface;

use crate::{
    Body, BodyId, BodyKey, BodyKind, World,
    geom::{HullRef, probe::Probe},
    state::proxy::Proxy,
};
pub use cast::{Cast, CastHit};
pub use contacts::Touching;
pub use fill::Filled;
pub(crate) use index::{Indexes, Visitor};
pub use nearest::Nearest;
pub use overlap::{Overlap, Region};

type Predicate<'a> = &'a dyn Fn(&Body, u32) -> bool;

/// A view of a [`World`] through a filter, for casts, overlap tests and nearest points.
///
/// It sees every change made so far, and changes nothing. Results depend only on the world's state, so they are the
/// same on every peer and after a rollback. Disabled bodies and colliders are never found.
///
/// ```
/// use samestep::{BodyDef, Shape, World, q};
///
/// let mut world = World::new();
/// let wall = world.spawn(BodyDef::fixed().at(q!(5, 0)).collider(Shape::rectangle(q!(2), q!(8))?))?;
/// let hit = world.query().ray(q!(0, 1), q!(10, 0)).expect("the wall is in the way");
/// assert_eq!((hit.body, hit.point), (wall.id(), q!(4, 1)));
/// # Ok::<(), samestep::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Query<'a> {
    world: &'a World,
    mask: u32,
    sensors: bool,
    /// A bit for each kind of body.
    kinds: u8,
    except: Option<BodyId>,
    predicate: Option<Predicate<'a>>,
}

impl World {
    /// Starts a query that finds every solid collider.
    pub fn query(&self) -> Query<'_> {
        Query { world: self, mask: u32::MAX, sensors: false, kinds: u8::MAX, except: None, predicate: None }
    }

    /// Visits the colliders of static bodies and sleeping kinematic ones that `probe` reaches.
    pub(crate) fn search_fixed<P: Probe>(&self, probe: &mut P, visit: &mut Visitor<P>) {
        self.state.index.fixed.search(probe, |probe, placed| visit(probe, &placed.proxy, placed.hull.view()));
    }

    /// The same for sleeping dynamic bodies.
    pub(crate) fn search_sleeping<P: Probe>(&self, probe: &mut P, visit: &mut Visitor<P>) {
        self.state.index.sleepers.search(probe, |probe, placed| {
            if placed.proxy.is(Proxy::DYNAMIC) {
                visit(probe, &placed.proxy, placed.hull.view());
            }
        });
    }

    /// The same for awake bodies.
    pub(crate) fn search_awake<P: Probe>(&self, probe: &mut P, visit: &mut Visitor<P>) {
        self.indexes.search(&self.state, probe, visit);
    }
}

impl<'a> Query<'a> {
    /// Finds only colliders whose [`layer`](crate::Filter::layer) has one of these bits.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Finds sensors as well.
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Finds only bodies of these kinds.
    pub fn kinds(self, kinds: &[BodyKind]) -> Self {
        Self { kinds: kinds.iter().fold(0, |bits, &kind| bits | 1 << kind as u8), ..self }
    }

    /// Leaves out one body, such as the one that shoots, in place of any named before. For more, use
    /// [`matching`](Self::matching).
    pub fn except(self, body: impl BodyKey) -> Self {
        let is_stale = self.world.body(body.body_id()).is_some_and(|now| !body.means(now.handle()));
        Self { except: (!is_stale).then_some(body.body_id()), ..self }
    }

    /// Finds only the colliders for which `predicate`, given the body and the collider's index, holds.
    ///
    /// Which colliders it is asked about, and in what order, may differ between peers: it must have no side effects.
    pub fn matching(self, predicate: Predicate<'a>) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    fn wants(&self, kind: BodyKind) -> bool {
        self.kinds & 1 << kind as u8 != 0
    }

    #[inline]
    fn accepts(&self, proxy: &Proxy) -> bool {
        let kind = match (proxy.is(Proxy::DYNAMIC), proxy.is(Proxy::KINEMATIC)) {
            (true, _) => BodyKind::Dynamic,
            (_, true) => BodyKind::Kinematic,
            _ => BodyKind::Static,
        };
        (self.mask == u32::MAX || proxy.filter.layer & self.mask != 0)
            && (self.sensors || !proxy.is(Proxy::SENSOR))
            && self.wants(kind)
            && self.except != Some(proxy.body)
            && self.predicate.is_none_or(|holds| self.world.body(proxy.body).is_some_and(|it| holds(it, proxy.index)))
    }

    /// Visits, in no fixed order, the accepted colliders that `probe` reaches.
    pub(crate) fn search<P: Probe>(&self, mut probe: P, mut visit: impl FnMut(&mut P, &Proxy, HullRef)) {
        let mut visit = |probe: &mut P, proxy: &Proxy, hull: HullRef| {
            if self.accepts(proxy) {
                visit(probe, proxy, hull);
            }
        };
        if self.wants(BodyKind::Static) || self.wants(BodyKind::Kinematic) {
            self.world.search_fixed(&mut probe, &mut visit);
        }
        if self.wants(BodyKind::Dynamic) {
            self.world.search_sleeping(&mut probe, &mut visit);
        }
        if self.wants(BodyKind::Dynamic) || self.wants(BodyKind::Kinematic) {
            self.world.search_awake(&mut probe, &mut visit);
        }
    }
}
