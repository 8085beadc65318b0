//! Short lists of resting colliders, each known by a number. A list shares its links with those that it was made from.

use crate::{Aabb, lanes::Row, state::proxy::Placed};
use alloc::{sync::Arc, vec::Vec};

/// The first two chains: one that is empty, and one for where only the trees can tell.
pub const NOTHING: u16 = 0;
pub const MANY: u16 = 1;

/// The most colliders in a chain. It is too few to need a ration.
const LONGEST: u8 = 16;

/// A resting collider, with its box.
pub struct Drawn {
    pub bounds: Aabb,
    pub placed: Arc<Placed>,
    pub sleeps: bool,
}

/// A chain's last collider, and the chain of those before.
#[derive(Clone, Copy, Default)]
struct Link {
    last: u16,
    before: u16,
    len: u8,
    /// The chain that was last made from this one, unless it has been dropped since.
    longer: u16,
}

#[derive(Default)]
pub struct Chains {
    pub colliders: Vec<Drawn>,
    /// The box around each chain's colliders.
    pub reaches: Vec<Row>,
    links: Vec<Link>,
}

impl Chains {
    /// Leaves only the first two.
    pub fn clear(&mut self) {
        self.go_back([0, 0]);
        self.links.extend([Link::default(), Link { len: LONGEST, ..Link::default() }]);
        self.reaches.extend([Aabb::EMPTY.raw(), [i32::MIN, i32::MIN, i32::MAX, i32::MAX]]);
    }

    /// How many colliders and chains there are.
    pub fn counts(&self) -> [usize; 2] {
        [self.colliders.len(), self.links.len()]
    }

    /// Drops all that came after these [`counts`](Self::counts).
    pub fn go_back(&mut self, [colliders, chains]: [usize; 2]) {
        self.colliders.truncate(colliders);
        self.links.truncate(chains);
        self.reaches.truncate(chains);
    }

    /// The chain of another's colliders and the newest.
    pub fn lengthen(&mut self, before: u16) -> u16 {
        let Link { len, longer, .. } = self.links[usize::from(before)];
        let (Ok(last), Ok(new), ..LONGEST) =
            (u16::try_from(self.colliders.len() - 1), u16::try_from(self.links.len()), len)
        else {
            return MANY;
        };
        let made = self.links.get(usize::from(longer)).filter(|_| longer > MANY);
        if made.is_some_and(|made| (made.last, made.before) == (last, before)) {
            return longer;
        }
        self.links[usize::from(before)].longer = new;
        self.links.push(Link { last, before, len: len + 1, longer: NOTHING });
        let reach = Aabb::from_raw(self.reaches[usize::from(before)]).union(self.colliders[usize::from(last)].bounds);
        self.reaches.push(reach.raw());
        new
    }

    /// A chain's collider, if it has just one.
    #[inline(always)]
    pub fn only(&self, chain: u16) -> Option<&Drawn> {
        let Link { last, len, .. } = self.links[usize::from(chain)];
        (len == 1).then(|| &self.colliders[usize::from(last)])
    }

    /// The colliders of any chain but [`MANY`].
    #[inline(always)]
    pub fn iter(&self, mut chain: u16) -> impl Iterator<Item = &Drawn> {
        core::iter::from_fn(move || {
            let link = (chain != NOTHING).then(|| self.links[usize::from(chain)])?;
            chain = link.before;
            Some(&self.colliders[usize::from(link.last)])
        })
    }
}
