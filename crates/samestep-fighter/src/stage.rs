//! The bodies of the game.

use samestep::{BodyDef, Collider, Length, LinearAcceleration, Position, Shape, UnitVec2, q};
use samestep_ecs::RigidBody;

pub const GRAVITY: LinearAcceleration = q!(0, -40);
pub const STARTS: [Position; 2] = [q!(-4, 2), q!(4, 2)];
pub const CRATE_DROPS: [Position; 5] = [q!(-1, 11), q!(5.5, 11), q!(-6.5, 11), q!(1.25, 11), q!(-5, 11)];

fn block(width: Length, height: Length) -> Collider {
    Shape::rectangle(width, height).expect("the game's sizes are above 0").into()
}

/// A player's body and fists share a negative group, so they never meet.
fn group(player: u8) -> i32 {
    -1 - i32::from(player)
}

/// Whatever is past these lines is out.
pub fn is_out(position: Position) -> bool {
    position.x().abs() > q!(16) || position.y() < q!(-6)
}

/// The floor and three platforms that can be jumped through. Their ids follow the fighters'.
pub fn scenery() -> [RigidBody; 4] {
    let platform = |at| BodyDef::fixed().at(at).collider(block(q!(4), q!(0.25)).one_way(UnitVec2::Y));
    let floor = BodyDef::fixed().at(q!(0, -1)).collider(block(q!(18), q!(2)));
    [floor.id(3), platform(q!(-5, 2.75)).id(4), platform(q!(5, 2.75)).id(5), platform(q!(0, 5.5)).id(6)]
        .map(RigidBody::new)
}

pub fn fighter(player: u8) -> RigidBody {
    let def = BodyDef::kinematic().id(u32::from(player) + 1).at(STARTS[usize::from(player)]);
    def.collider(block(q!(0.9), q!(1.6)).group(group(player))).into()
}

pub fn fist(player: u8, at: Position) -> RigidBody {
    BodyDef::kinematic().at(at).collider(block(q!(0.9), q!(0.6)).sensor(true).group(group(player))).into()
}

pub fn wooden_crate(at: Position) -> RigidBody {
    BodyDef::dynamic().at(at).angular_velocity(q!(1)).collider(block(q!(0.9), q!(0.9)).density(q!(12))).into()
}
