use samestep::{BodyDef, BodyId, Position, Shape, World, q};
use samestep_view::{Film, Page};

use crate::ball_on_floor;

fn film(mut world: World, ticks: u64, mut before_tick: impl FnMut(&mut World)) -> Film {
    let mut film = Film::new("run");
    for _ in 0..ticks {
        film.push(&world).unwrap();
        before_tick(&mut world);
        world.step();
    }
    film
}

#[test]
fn the_first_difference_is_the_tick_after_the_inputs_part() {
    let kick = |world: &mut World| {
        if world.tick() == 10 {
            world.apply_impulse(BodyId(2), q!(1, 0)).unwrap();
        }
    };
    let calm = film(ball_on_floor(), 30, |_| ());
    assert_eq!(calm.first_difference(&film(ball_on_floor(), 20, kick)), Some(11));
    assert_eq!(calm.first_difference(&film(ball_on_floor(), 20, |_| ())), None);
}

#[test]
fn what_stands_still_costs_no_space() {
    let mut world = World::new();
    for column in 0..500 {
        let position = Position::from_f64([f64::from(column) * 1.37, 0.0]).unwrap();
        world.spawn(BodyDef::dynamic().at(position).asleep(true).collider(Shape::circle(q!(0.5)).unwrap())).unwrap();
    }
    let [short, long] = [1, 1001].map(|ticks| Page::new(film(world.clone(), ticks, |_| ())).html().len());
    assert!(long - short < 1000 * 24, "{short} bytes grew to {long}");
}

#[test]
#[should_panic(expected = "tick 0 came after tick 0")]
fn a_tick_cannot_be_filmed_twice() {
    _ = film(World::new(), 1, |_| ()).push(&World::new());
}
