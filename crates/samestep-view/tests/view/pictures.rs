use samestep::{Aabb, BodyDef, Shape, World, q};
use samestep_view::{Animation, Framing, Picture};
use tiny_skia::Pixmap;

use crate::ball_on_floor;

/// 20 pixels a metre, with the origin at (0, 80).
fn picture() -> Picture {
    Picture::new(Aabb::new(q!(0, -1), q!(10, 4)), 200)
}

#[test]
fn a_ball_is_drawn_in_its_place_with_y_up() {
    let world = ball_on_floor();
    assert!(picture().svg(&world).contains(r#"<circle cx="60.00" cy="70.00" r="9.25""#));
    let pixels = Pixmap::decode_png(&picture().png(&world)).unwrap();
    let [sky, ball, mirrored, floor] =
        [(9, 9), (57, 66), (57, 34), (150, 90)].map(|(x, y)| pixels.pixel(x, y).unwrap());
    assert!(ball != sky && floor != sky && ball != floor && mirrored == sky);
}

#[test]
fn a_gif_keeps_true_time_and_ends_as_the_still_does() {
    let mut world = ball_on_floor();
    world.set_velocity(samestep::BodyId(2), q!(4, 6)).unwrap();
    let mut animation = Animation::new(Vec::new(), picture()).unwrap();
    for _ in 0..32 {
        world.step();
        animation.push(&world, 2).unwrap();
    }
    let bytes = animation.finish().unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut screen, mut centiseconds) = (vec![[0; 4]; 200 * 100], 0);
    for frame in options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap) {
        centiseconds += frame.delay;
        let changed = screen.iter_mut().zip(frame.buffer.as_chunks::<4>().0).filter(|(_, new)| new[3] > 0);
        changed.for_each(|(old, new)| *old = *new);
    }
    assert_eq!(centiseconds, 100);
    let still = Pixmap::decode_png(&picture().png(&world)).unwrap();
    let worst = screen.as_flattened().iter().zip(still.data()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(worst < 48, "a channel is off by {worst}");
}

#[test]
fn the_view_holds_the_action_but_not_a_long_floor_or_what_fell_off_it() {
    let mut world = ball_on_floor();
    let below = BodyDef::dynamic().at(q!(0, -2)).collider(Shape::circle(q!(0.5)).unwrap());
    world.spawn(below).unwrap();
    let mut framing = Framing::default();
    for _ in 0..256 {
        framing.observe(&world);
        world.step();
    }
    let view = framing.view();
    assert!(view.contains(Aabb::new(q!(-0.5, -2.5), q!(3.5, 1))), "{view:?}");
    assert!(Aabb::new(q!(-10, -10), q!(10, 10)).contains(view), "{view:?}");
}

#[test]
fn an_empty_world_and_a_huge_one_can_be_drawn() {
    let mut huge = World::new();
    for position in [q!(-16383, -16383), q!(16383, 16383)] {
        huge.spawn(BodyDef::kinematic().at(position).collider(Shape::circle(q!(16000)).unwrap())).unwrap();
    }
    let close_up = Aabb::new(q!(16383, 16383), q!(16383.001, 16383.001));
    for (world, view) in [(&World::new(), None), (&huge, None), (&huge, Some(close_up))] {
        let picture = Picture::new(view.unwrap_or_else(|| Framing::of(world)), 64);
        assert_eq!(Pixmap::decode_png(&picture.png(world)).unwrap().height(), 64);
    }
}
