use samestep::{Position, q};
use samestep_fighter::{Arena, Buttons};
use samestep_replay::Game;

const IDLE: Buttons = Buttons { left: false, right: false, jump: false, down: false, punch: false };

/// Player 0 holds `buttons`, and player 1 stands still. Returns where player 0 ends.
fn hold(arena: &mut Arena, buttons: Buttons, ticks: u32) -> Position {
    (0..ticks).for_each(|_| arena.advance(&vec![Some(buttons), None]));
    arena.fighter(0).unwrap().1.position()
}

#[track_caller]
fn assert_stands_at(position: Position, floor: f64) {
    assert!((position.y().to_f64() - 0.8 - floor).abs() < 0.05, "{position}");
}

#[test]
fn a_fighter_jumps_up_through_a_platform_and_drops_back() {
    let mut arena = Arena::default();
    assert_stands_at(hold(&mut arena, IDLE, 32), 0.0);
    assert_stands_at(hold(&mut arena, Buttons { jump: true, ..IDLE }, 64), 2.875);
    assert_stands_at(hold(&mut arena, Buttons { down: true, ..IDLE }, 48), 0.0);
}

#[test]
fn a_punch_throws_the_other_fighter_once() {
    let mut arena = Arena::default();
    while hold(&mut arena, Buttons { right: true, ..IDLE }, 1).x() < q!(2.4) {
        assert!(arena.physics.world().tick() < 200, "the fighter is stuck");
    }
    hold(&mut arena, IDLE, 8);
    let before = arena.fighter(1).unwrap().1.position();
    hold(&mut arena, Buttons { punch: true, ..IDLE }, 1);
    hold(&mut arena, IDLE, 32);
    let (other, body) = arena.fighter(1).unwrap();
    assert_eq!((arena.fighter(0).unwrap().0.hits, other.hits), (0, 1));
    assert!(body.position().x() > before.x() + q!(1), "{}", body.position());
}

#[test]
fn a_fighter_that_runs_off_comes_back_with_a_fall() {
    let mut arena = Arena::default();
    hold(&mut arena, Buttons { left: true, ..IDLE }, 64);
    assert_stands_at(hold(&mut arena, IDLE, 96), 0.0);
    assert_eq!(arena.fighter(0).unwrap().0.falls, 1);
}
