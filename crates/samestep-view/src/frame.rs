//! What the page is told of one tick. `page/frame.js` reads it.
//!
//! A frame is its tick, its hash and four tables: bodies, shapes, joints and contacts. A table gives each body a row of
//! 32-bit integers, and is sent as its differences from the frame before, in LEB128.

use std::collections::BTreeMap;

use samestep::draw::{Figure, Layers, Mark, Style};
use samestep::{Angle, Body, BodyId, BodyKind, Position, Transform, World};

/// Joints and contacts drop this many bits, leaving millimetres, so that a trembling pile changes few of them.
const OVERLAY_SHIFT: u32 = 6;

/// Writes frames, each as its differences from the last.
pub struct FrameEncoder {
    contacts: bool,
    tables: [Table; 4],
}

impl FrameEncoder {
    /// An encoder whose reader has seen nothing yet.
    pub fn new(contacts: bool) -> Self {
        Self { contacts, tables: Default::default() }
    }

    /// Appends one frame.
    pub fn encode(&mut self, world: &World, tick: u64, hash: u64, out: &mut Vec<u8>) {
        let [bodies, shapes, joints, contacts] = &mut self.tables;
        unsigned(tick, out);
        out.extend(hash.to_be_bytes());

        for body in world.bodies() {
            bodies.set(body.id(), &body_row(body), out);
        }
        bodies.end_frame(out);

        let own_frame = Transform::new(Position::ZERO, Angle::ZERO);
        for body in world.bodies() {
            if !shapes.keep(body.id(), (body.model_hash(), body.is_asleep())) {
                let mut row = Vec::new();
                body.draw(&own_frame, |mark| push_mark(&mark, 0, &mut row));
                shapes.set(body.id(), &row, out);
            }
        }
        shapes.end_frame(out);

        joints.overlay(world, Layers { joints: true, ..Layers::NONE }, out);
        contacts.overlay(world, Layers { contacts: self.contacts, ..Layers::NONE }, out);
    }
}

fn body_row(body: &Body) -> [i32; 13] {
    let kind = match body.kind() {
        BodyKind::Dynamic => 0,
        BodyKind::Kinematic => 1,
        BodyKind::Static => 2,
    };
    let ([x, y], [vx, vy], data) = (body.position().raw(), body.velocity().raw(), body.user_data());
    [
        x,
        y,
        body.angle().raw() as i32,
        vx,
        vy,
        body.angular_velocity().raw(),
        kind,
        body.is_asleep().into(),
        body.mass().map_or(0, |mass| mass.raw() as i32),
        body.health().is_some().into(),
        body.health().unwrap_or(0),
        data as i32,
        (data >> 32) as i32,
    ]
}

/// Appends the figure's kind, the colour, the radius, the number of points and the points.
fn push_mark(mark: &Mark, shift: u32, row: &mut Vec<i32>) {
    let [red, green, blue] = mark.colour();
    let mut push = |kind, radius: u32, points: &[[i32; 2]]| {
        row.extend([kind, i32::from_be_bytes([0, red, green, blue]), radius as i32, points.len() as i32]);
        row.extend(points.as_flattened());
    };
    let coarse = |point: &samestep::GeometryPoint| point.raw().map(|value| value >> shift);
    match &mark.figure {
        Figure::Shape { corners, radius } => {
            let kind = if mark.style == Style::Static { 0 } else { 2 - i32::from(mark.style.is_solid()) };
            push(kind, radius.raw(), &Vec::from_iter(corners.iter().map(coarse)));
        }
        Figure::Line(ends) => push(3, 0, &ends.each_ref().map(coarse)),
        Figure::Dot(at) => push(4, 0, &[coarse(at)]),
        Figure::Arrow(from, direction) => push(5, 0, &[coarse(from), direction.raw().map(|part| part / (1 << 24))]),
    }
}

#[derive(Default)]
struct Row {
    values: Vec<i32>,
    /// What the values were made from, if the table says.
    source: Option<(u64, bool)>,
    in_this_frame: bool,
}

#[derive(Default)]
struct Table {
    rows: BTreeMap<BodyId, Row>,
    last_sent: u32,
}

impl Table {
    /// Keeps a row that was made from `source`. If it returns false, the row must be set.
    fn keep(&mut self, id: BodyId, source: (u64, bool)) -> bool {
        let row = self.rows.entry(id).or_default();
        row.in_this_frame = true;
        row.source.replace(source) == Some(source)
    }

    /// An entry is its row's length plus 1, the step from the last entry's id, and each value's change.
    fn set(&mut self, id: BodyId, values: &[i32], out: &mut Vec<u8>) {
        let row = self.rows.entry(id).or_default();
        row.in_this_frame = true;
        if row.values != values {
            unsigned(values.len() as u64 + 1, out);
            signed(id.0.wrapping_sub(std::mem::replace(&mut self.last_sent, id.0)) as i32, out);
            row.values.resize(values.len(), 0);
            for (old, &new) in row.values.iter_mut().zip(values) {
                signed(new.wrapping_sub(std::mem::replace(old, new)), out);
            }
        }
    }

    /// Removes the rows that were neither set nor kept, each by an empty entry, and ends the table with a 0.
    fn end_frame(&mut self, out: &mut Vec<u8>) {
        let unseen = |(&id, row): (&BodyId, &mut Row)| (!std::mem::take(&mut row.in_this_frame)).then_some(id);
        for id in Vec::from_iter(self.rows.iter_mut().filter_map(unseen)) {
            self.set(id, &[], out);
            self.rows.remove(&id);
        }
        self.last_sent = 0;
        out.push(0);
    }

    fn overlay(&mut self, world: &World, layers: Layers, out: &mut Vec<u8>) {
        let mut rows = BTreeMap::<BodyId, Vec<i32>>::new();
        world.draw(layers, |mark| push_mark(&mark, OVERLAY_SHIFT, rows.entry(mark.body).or_default()));
        rows.iter().for_each(|(&id, row)| self.set(id, row, out));
        self.end_frame(out);
    }
}

fn unsigned(mut value: u64, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn signed(value: i32, out: &mut Vec<u8>) {
    unsigned(u64::from(((value << 1) ^ (value >> 31)) as u32), out);
}
