//! A rollback game at its worst: every frame restores, then plays, saves and hashes each tick up to the present.

use anyhow::{Result, ensure};

use super::{Figure, Figures, Job, summary};
use crate::engines::{Engine, Run};
use crate::scene::{Kind, Scene};

pub fn time<E: Engine>(job: &Job, scene: &Scene, depth: u32) -> Result<Figures> {
    ensure!(depth < scene.ticks, "a scene of {} ticks cannot roll back {depth}", scene.ticks);
    let moving = scene.lives().into_iter().filter(|(body, _)| body.kind != Kind::Static);
    let lives: Vec<_> = moving.map(|(body, life)| (body.id, life)).collect();
    let mut room = Vec::new();
    let mut checksum = |run: &Run<E>| {
        let alive = lives.iter().filter(|(_, life)| life.contains(&run.tick));
        run.engine.checksum(alive.map(|&(id, _)| run.handle(id)), &mut room)
    };

    let mut ring: Vec<_> = (0..=depth).map(|_| E::Snapshot::default()).collect();
    let slot = |tick: u32| (tick % (depth + 1)) as usize;
    let mut run = Run::<E>::new(scene, &job.setup);
    run.engine.save(&mut ring[0]);
    while run.tick < depth {
        run.advance();
        run.engine.save(&mut ring[slot(run.tick)]);
    }
    let mut frame = |confirmed: u32| {
        run.engine.restore(&ring[slot(confirmed)]);
        run.tick = confirmed;
        for _ in 0..=depth {
            run.advance();
            run.engine.save(&mut ring[slot(run.tick)]);
            std::hint::black_box(checksum(&run));
        }
    };
    let mut figures = summary((0..scene.ticks - depth).map(|tick| job.clock.time(|| frame(tick))).collect());
    figures.insert(Figure::Snapshot, run.engine.snapshot_bytes() as f64);

    let mut straight = Run::<E>::new(scene, &job.setup);
    (0..scene.ticks).for_each(|_| straight.advance());
    ensure!(checksum(&straight) == checksum(&run), "rolling back changed the result");
    Ok(figures)
}
