//! The calls that are built on queries.

use samestep::{
    Aabb, Blast, Cast, Character, ForceMagnitude, GeometryPoint, ImpulseMagnitude, Length, RawVec2, Region, World,
};

use crate::Dice;

/// Makes one query or blast. The short and the long form of a query must agree.
pub fn ask(dice: &mut Dice<impl Iterator<Item = u8>>, world: &mut World) {
    let [point, corner] = [(); 2].map(|()| GeometryPoint::from_raw(dice.pair(18)));
    let (travel, reach) = (RawVec2::from_raw(dice.pair(19)), Length::from_raw(dice.size(18)));
    let query = world.query().sensors(dice.one_in(2));
    let cast = |cast| assert_eq!(query.cast(&cast), query.cast_all(&cast).first().copied());
    let overlap = |region| assert_eq!(query.any_overlap(&region), !query.overlaps(&region).is_empty());
    match (dice.byte() % 8, dice.shape()) {
        (0, Ok(shape)) => cast(Cast::shape(&shape, dice.position(), dice.angle(), travel)),
        (1, Ok(shape)) => overlap(Region::shape(&shape, dice.position(), dice.angle())),
        (0..=2, _) => cast(Cast::ray(point, travel)),
        (3, _) => overlap(Region::circle(point, reach)),
        (4, _) => overlap(Region::aabb(Aabb::new(point, corner))),
        (5, _) => overlap(Region::point(point)),
        (6, _) => _ = query.closest(point, reach),
        _ => {
            let blast = Blast::new(point, reach, ImpulseMagnitude::from_raw(dice.amount(26)));
            world.blast(Blast { core: Length::from_raw(dice.size(17)), sheltered: dice.one_in(2), ..blast });
        }
    }
}

/// Moves a character, sometimes with new settings.
pub fn walk(dice: &mut Dice<impl Iterator<Item = u8>>, world: &mut World, hero: &mut Character) {
    hero.velocity = dice.velocity();
    if dice.one_in(4) {
        hero.up = (!dice.one_in(4)).then(|| dice.direction());
        hero.step_height = Length::from_raw(dice.size(15));
        hero.snap = Length::from_raw(dice.size(15));
        hero.push_force = ForceMagnitude::from_raw(dice.amount(30));
        hero.weight = ForceMagnitude::from_raw(dice.amount(30));
    }
    let _refused = hero.move_and_slide(world, dice.id());
}
