//! Turns bytes into calls on a world, covering every feature. The fuzzer drives this too.

use samestep::*;

/// Few enough that calls often meet the same body, and that ids are reused.
const IDS: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 4096, 1 << 31, u32::MAX - 1, u32::MAX];

#[derive(Clone)]
pub struct Dice<I> {
    pub bytes: I,
    /// The chance in 256 that a value is extreme.
    pub wildness: u8,
}

impl<I: Iterator<Item = u8>> Dice<I> {
    pub fn byte(&mut self) -> u8 {
        self.bytes.next().unwrap_or(0)
    }

    pub fn one_in(&mut self, count: u8) -> bool {
        self.byte() % count == count - 1
    }

    fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[usize::from(self.byte()) % values.len()]
    }

    fn maybe<T>(&mut self, count: u8, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(count).then(|| make(self))
    }

    /// Within ±2^`bits`; or if wild, at or near any power of two up to 2^`width`.
    fn wide(&mut self, bits: u32, width: u32) -> i64 {
        if 255 - self.byte() >= self.wildness {
            return i64::from(i16::from_le_bytes([self.byte(), self.byte()])) << bits >> 15;
        }
        let power = 1_i128 << width.saturating_sub(u32::from(self.byte()) % (width + 8)).min(width);
        let value = self.pick(&[1, -1]) * (power - self.pick(&[0, 1, 64, power / 4]));
        value.clamp(-1 << width, (1 << width) - 1) as i64
    }

    fn int(&mut self, bits: u32) -> i32 {
        self.wide(bits, 31) as i32
    }

    pub fn size(&mut self, bits: u32) -> u32 {
        self.wide(bits, 32).unsigned_abs().min(u32::MAX.into()) as u32
    }

    pub fn amount(&mut self, bits: u32) -> i64 {
        self.wide(bits, 63).saturating_abs()
    }

    pub fn pair(&mut self, bits: u32) -> [i32; 2] {
        [self.int(bits), self.int(bits)]
    }

    fn push(&mut self, bits: u32) -> [i64; 2] {
        [self.wide(bits, 63), self.wide(bits, 63)]
    }

    pub fn id(&mut self) -> BodyId {
        BodyId(self.pick(&IDS))
    }

    pub fn position(&mut self) -> Position {
        Position::from_raw([self.int(18), self.int(17).saturating_add(5 << 15)])
    }

    fn offset(&mut self) -> RawVec2 {
        RawVec2::from_raw(self.pair(16))
    }

    pub fn angle(&mut self) -> Angle {
        Angle::from_raw(self.maybe(2, |dice| dice.int(31) as u32).unwrap_or(0))
    }

    pub fn direction(&mut self) -> UnitVec2 {
        UnitVec2::normalize(self.pair(16).map(i64::from)).unwrap_or(UnitVec2::Y)
    }

    pub fn shape(&mut self) -> Result<Shape, ShapeError> {
        let length = Length::from_raw(self.size(16));
        let shape = match self.byte() % 8 {
            0 | 1 => Shape::circle(length),
            2 | 3 => Shape::rectangle(Length::from_raw(self.size(17)), length),
            4 => Shape::capsule(self.offset(), self.offset(), length),
            5 => Shape::from_parts(&[self.offset(), self.offset()], Length::ZERO, self.one_in(2)),
            6 => {
                Shape::convex(&[self.offset(), self.offset(), self.offset()])?.rounded(Length::from_raw(self.size(13)))
            }
            _ => {
                let corner = |sixth: u32| Angle::from_raw(u32::MAX / 6 * sixth).rotation();
                let spoke = self.offset();
                Shape::convex(&[0, 1, 2, 3, 4, 5].map(|sixth| corner(sixth).rotate(spoke)))
            }
        };
        if self.one_in(3) { shape?.placed(self.offset(), self.angle()) } else { shape }
    }

    fn collider(&mut self) -> Option<Collider> {
        let plain = Collider::new(self.shape().ok()?);
        if !self.one_in(2) {
            return Some(plain);
        }
        let mixes = [Mix::Default, Mix::Average, Mix::Min, Mix::Multiply, Mix::Max];
        let material =
            Material { friction: Friction::from_raw(self.size(16)), restitution: Restitution::from_raw(self.size(15)) };
        Some(Collider {
            shape: plain.shape,
            density: Density::from_raw(self.amount(26) as u64),
            material,
            friction_mix: self.pick(&mixes),
            restitution_mix: self.pick(&mixes),
            surface_speed: Speed::from_raw(self.maybe(4, |dice| dice.int(25)).unwrap_or(0)),
            rolling_resistance: Scalar::from_raw(self.size(15).min(1 << 16) as i32),
            filter: Filter {
                layer: self.pick(&[1, 2, 3]),
                mask: self.pick(&[u32::MAX, u32::MAX, 1, 2]),
                group: self.pick(&[0, 0, 1, -1]),
            },
            sensor: self.one_in(4),
            one_way: self.maybe(5, Self::direction),
            enabled: !self.one_in(10),
            damage: self.size(2),
            user_data: self.wide(20, 63) as u64,
        })
    }

    fn properties(&mut self) -> Properties {
        let kind = self.pick(&[
            BodyKind::Dynamic,
            BodyKind::Dynamic,
            BodyKind::Dynamic,
            BodyKind::Kinematic,
            BodyKind::Static,
        ]);
        if !self.one_in(2) {
            return Properties { kind, ..Properties::default() };
        }
        Properties {
            kind,
            response: self.pick(&[Response::Rigid, Response::Rigid, Response::Arcade]),
            gravity: match self.one_in(3) {
                true => Gravity::Own(LinearAcceleration::from_raw(self.pair(26))),
                false => Gravity::Scaled(Scalar::from_raw(self.int(16).saturating_add(1 << 16))),
            },
            linear_damping: Rate::from_raw(self.size(19)),
            angular_damping: Rate::from_raw(self.size(19)),
            lock_rotation: self.one_in(4),
            bullet: self.one_in(3),
            can_sleep: !self.one_in(8),
            enabled: !self.one_in(8),
            drop_through: self.one_in(6),
            mass: self.maybe(4, |dice| Mass::from_raw(dice.size(17))),
            inertia: self.maybe(4, |dice| Inertia::from_raw(dice.amount(31) as u64)),
        }
    }

    pub fn velocity(&mut self) -> LinearVelocity {
        let bits = self.pick(&[25, 25, 25, 30]);
        LinearVelocity::from_raw(self.pair(bits))
    }

    fn body(&mut self) -> BodyDef {
        BodyDef {
            id: (!self.one_in(8)).then(|| self.id()),
            position: self.position(),
            angle: self.angle(),
            velocity: self.maybe(3, Self::velocity).unwrap_or_default(),
            angular_velocity: self.maybe(4, |dice| AngularVelocity::from_raw(dice.int(26))).unwrap_or_default(),
            asleep: self.one_in(3),
            health: self.maybe(5, |dice| dice.int(8)),
            user_data: self.wide(8, 63) as u64,
            properties: self.properties(),
            colliders: (0..self.pick(&[1, 1, 1, 2, 3, 0])).filter_map(|_| self.collider()).collect(),
        }
    }

    fn spring(&mut self) -> Spring {
        Spring { hertz: Rate::from_raw(self.size(19)), damping_ratio: Scalar::from_raw(self.int(17).saturating_abs()) }
    }

    fn joint(&mut self, a: BodyId, b: BodyId) -> JointDef {
        let range = |dice: &mut Self, bits| {
            let [one, other] = dice.pair(bits);
            [one.min(other), one.max(other)]
        };
        let limit = self.maybe(2, |dice| range(dice, 17).map(Distance::from_raw));
        let spring = self.maybe(3, Self::spring);
        let motor = self.maybe(3, |dice| (dice.int(25), dice.amount(30)));
        let sliding = motor.map(|(speed, most)| LinearMotor {
            speed: Speed::from_raw(speed),
            max_force: ForceMagnitude::from_raw(most),
        });
        let turning = motor.map(|(speed, most)| AngularMotor {
            speed: AngularVelocity::from_raw(speed),
            max_torque: Torque::from_raw(most),
        });
        let kind = match self.byte() % 6 {
            0 => JointKind::Revolute {
                limit: self.maybe(2, |dice| range(dice, 30).map(AngleDelta::from_raw)),
                motor: turning,
                spring,
            },
            1 => JointKind::Prismatic { axis: self.direction(), limit, motor: sliding, spring },
            2 => {
                let length = self.maybe(2, |dice| Length::from_raw(dice.size(18)));
                JointKind::Distance { length, rope: self.one_in(3), limit, motor: sliding, spring }
            }
            3 => JointKind::Weld { spring },
            4 => JointKind::Wheel { axis: self.direction(), limit, motor: turning, spring },
            _ => JointKind::Target { spring: self.spring(), max_force: ForceMagnitude::from_raw(self.amount(30)) },
        };
        JointDef {
            kind,
            a,
            b,
            anchor_a: self.offset(),
            anchor_b: self.offset(),
            collide: self.one_in(3),
            break_force: self.maybe(4, |dice| ForceMagnitude::from_raw(dice.amount(32))),
            break_torque: self.maybe(4, |dice| Torque::from_raw(dice.amount(32))),
            user_data: self.wide(8, 63) as u64,
        }
    }

    /// A tiled floor and a few bodies.
    pub fn world(&mut self) -> World {
        let mut world = World::new();
        let tile = Shape::rectangle(q!(2), q!(1)).unwrap();
        let tiles = (-5..5).map(|place| tile.placed(RawVec2::from_raw([place << 17, 0]), Angle::ZERO).unwrap());
        world.spawn(BodyDef::fixed().id(5).colliders(tiles)).unwrap();
        for _ in 0..self.byte() % 16 {
            let _refused = world.spawn(self.body());
        }
        world
    }

    /// Makes one call. A refused one must change nothing.
    pub fn call(&mut self, world: &mut World) {
        let before = world.hash();
        if let Err(error) = self.try_call(world) {
            assert_eq!(world.hash(), before, "refused with: {error}");
        }
    }

    fn try_call(&mut self, world: &mut World) -> Result<()> {
        let id = self.id();
        let joint = world.joints_of(id).last().map_or(JointId::new(id, id, 0), Joint::id);
        match self.byte() % 32 {
            0..=3 => world.spawn(self.body().id(id.0)).map(drop),
            4 => world.spawn(self.body()).map(drop),
            5 => world.despawn(id),
            6 => {
                let replacement = self.body().id(id.0);
                world.despawn(id).map(|()| drop(world.spawn(replacement)))
            }
            7 => world.apply_impulse(id, Impulse::from_raw(self.push(26))),
            8 => world.apply_impulse_at(id, Impulse::from_raw(self.push(26)), GeometryPoint::from_raw(self.pair(18))),
            9 => world.apply_angular_impulse(id, AngularImpulse::from_raw(self.wide(24, 63))),
            10 => world.apply_force(id, Force::from_raw(self.push(30))),
            11 => world.apply_force_at(id, Force::from_raw(self.push(30)), GeometryPoint::from_raw(self.pair(18))),
            12 => world.apply_torque(id, Torque::from_raw(self.wide(28, 63))),
            13 if self.one_in(2) => world.apply_acceleration(id, LinearAcceleration::from_raw(self.pair(29))),
            13 => world.apply_angular_acceleration(id, AngularAcceleration::from_raw(self.int(29))),
            14 => world.set_velocity(id, self.velocity()),
            15 => world.set_angular_velocity(id, AngularVelocity::from_raw(self.int(27))),
            16 => world.teleport(id, self.position(), self.angle()),
            17 => world.move_towards(id, self.position(), self.angle()),
            18 => world.wake(id),
            19 if self.one_in(2) => world.set_health(id, self.maybe(2, |dice| dice.int(8))),
            19 => world.set_user_data(id, self.wide(8, 63) as u64),
            20 => world.set_properties(id, self.properties()),
            21 | 22 => {
                self.collider().map_or(Ok(()), |new| world.set_collider(id, self.pick(&[0, 1, 5, u32::MAX]), new))
            }
            23 => world.remove_collider(id, self.pick(&[0, 1, 4, 5])),
            24 => world.exclude_pair(id, self.id(), !self.one_in(4)),
            25..=28 => {
                let other = self.id();
                world.add_joint(self.joint(id, other)).map(drop)
            }
            29 => world.edit_joint(joint, |def| *def = self.joint(def.a, def.b)),
            30 => world.remove_joint(joint),
            _ => {
                let mut settings = Settings::default();
                settings.gravity =
                    self.maybe(4, |dice| LinearAcceleration::from_raw(dice.pair(27))).unwrap_or(settings.gravity);
                settings.sleep = !self.one_in(6);
                settings.arcade_iterations =
                    [0, 1, 4, 255][usize::from(self.one_in(2)) * 2 + usize::from(self.one_in(2))];
                world.set_settings(settings);
                Ok(())
            }
        }
    }

    /// Makes a few calls, and steps. Quiet spells let bodies fall asleep.
    pub fn tick(&mut self, world: &mut World) {
        let busy = world.tick() % 80 < 20;
        for _ in 0..if busy { self.byte() % 6 } else { self.one_in(12).into() } {
            self.call(world);
        }
        world.step();
    }
}
