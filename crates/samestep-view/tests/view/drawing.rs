use std::f64::consts::PI;

use samestep::draw::{Figure, Layers, Mark, Style};
use samestep::{BodyDef, BodyId, Collider, JointDef, JointKind, Shape, World, q};

use crate::ball_on_floor;

fn marks(world: &World, layers: Layers) -> Vec<Mark> {
    let mut marks = Vec::new();
    world.draw(layers, |mark| marks.push(mark));
    marks
}

fn styles(world: &World) -> Vec<Style> {
    marks(world, Layers::ALL).iter().map(|mark| mark.style).collect()
}

#[test]
fn outlines_are_closed_and_enclose_the_shapes_area() {
    let rectangle = Shape::rectangle(q!(2), q!(1)).unwrap();
    for (shape, area) in [
        (rectangle.clone(), 2.0),
        (rectangle.rounded(q!(0.5)).unwrap(), 2.0 + 6.0 * 0.5 + PI / 4.0),
        (Shape::circle(q!(2)).unwrap(), 4.0 * PI),
        (Shape::capsule(q!(-1, 0), q!(2, 0), q!(1)).unwrap(), 6.0 + PI),
    ] {
        let mut world = World::new();
        world.spawn(BodyDef::fixed().at(q!(16000, -16000)).angle(q!(33)).collider(shape)).unwrap();
        let mut lines = Vec::new();
        marks(&world, Layers::default())[0].figure.lines(q!(1), |from, to| lines.push([from.to_f64(), to.to_f64()]));
        assert!(lines.iter().zip(lines.iter().cycle().skip(1)).all(|(line, next)| line[1] == next[0]));
        let enclosed = lines.iter().map(|[[x, y], [u, v]]| (x * v - y * u) / 2.0).sum::<f64>();
        assert!((0.99..1.0001).contains(&(enclosed / area)), "{enclosed} against {area}");
    }
}

#[test]
fn a_contact_is_drawn_where_the_bodies_touch_until_they_sleep() {
    let mut world = ball_on_floor();
    world.step();
    let [Mark { figure: Figure::Arrow(point, normal), .. }] =
        marks(&world, Layers { contacts: true, ..Layers::NONE })[..]
    else {
        panic!("a ball has one contact point");
    };
    let [x, y] = point.to_f64();
    assert!((x - 3.0).abs() < 0.001 && y.abs() < 0.01, "{point}");
    assert_eq!(normal.to_f64(), [0.0, 1.0]);
    assert_eq!(
        styles(&world),
        [Style::Static, Style::Awake, Style::Spoke, Style::Bounds, Style::Bounds, Style::Contact]
    );

    (0..128).for_each(|_| world.step());
    assert_eq!(styles(&world), [Style::Static, Style::Asleep, Style::Spoke, Style::Bounds, Style::Bounds]);
}

#[test]
fn arrows_show_the_solid_side_of_edges_and_one_way_platforms() {
    let floor = Shape::edge(q!(0, 0), q!(4, 0)).unwrap();
    let platform = Collider::new(Shape::rectangle(q!(2), q!(1)).unwrap()).one_way(q!(1, 0));
    let mut world = World::new();
    world.spawn(BodyDef::fixed().angle(q!(90)).collider(floor).collider(platform)).unwrap();
    let arrows = marks(&world, Layers::default()).into_iter().filter(|mark| mark.style == Style::SolidSide);
    let expected = [Figure::Arrow(q!(0, 2), q!(-1, 0)), Figure::Arrow(q!(0, 0), q!(0, 1))];
    assert_eq!(Vec::from_iter(arrows.map(|mark| mark.figure)), expected);
}

#[test]
fn a_rod_runs_between_its_anchors() {
    let mut world = ball_on_floor();
    world.add_joint(JointDef::new(JointKind::ROD, BodyId(2), BodyId(1)).anchor_a(q!(0, 1)).anchor_b(q!(5, 5))).unwrap();
    let figures = marks(&world, Layers { joints: true, ..Layers::NONE }).into_iter().map(|mark| mark.figure);
    let [ball, floor] = [q!(3, 1.5), q!(5, 4.5)];
    assert_eq!(Vec::from_iter(figures), [Figure::Line([ball, floor]), Figure::Dot(ball), Figure::Dot(floor)]);
}
