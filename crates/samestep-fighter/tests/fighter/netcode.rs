use ggrs::{GgrsError, Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder, SessionState};
use samestep_ecs::ggrs::{CHECK_INTERVAL, Driver, Error, Protocol};
use samestep_fighter::{Arena, Bot, Buttons};
use samestep_replay::{Game, Limits, Recorder, Verdict, diff_replays, verify};
use std::sync::{Arc, Mutex};

type Local = Protocol<Buttons, usize>;

#[test]
fn a_sync_test_at_distance_7_passes_10000_ticks_with_spawns_and_despawns() {
    let mut session = Local::session().with_check_distance(7).start_synctest_session().unwrap();
    let (mut driver, mut bots) = (Driver::new(Arena::default()), [0, 1].map(Bot::new));
    let (mut plain, mut spawns, mut despawns) = (Arena::default(), 0, 0);
    for _ in 0..10_000 {
        let buttons = bots.each_mut().map(|bot| bot.play(&plain));
        driver.sync_test(&mut session, |player| buttons[player]).unwrap();
        let before = plain.bodies();
        plain.advance(&buttons.map(Some).to_vec());
        spawns += plain.bodies().saturating_sub(before);
        despawns += before.saturating_sub(plain.bodies());
        assert_eq!(driver.game().hash(), plain.hash());
    }
    println!("{spawns} spawns, {despawns} despawns");
    assert!(spawns > 300 && despawns > 300);
    assert!((0..2).all(|player| plain.fighter(player).unwrap().0.falls > 0));
}

#[test]
fn a_sync_test_catches_state_that_is_not_restored() {
    #[derive(Clone, Default)]
    struct Leaky(Arc<Mutex<u64>>);
    impl Game for Leaky {
        type Input = Vec<Option<Buttons>>;
        type Event = ();
        const NAME: &'static str = "leaky";
        const RULES_REVISION: u32 = 1;
        fn advance(&mut self, _: &Self::Input) {
            *self.0.lock().unwrap() += 1;
        }
        fn hash(&self) -> u64 {
            *self.0.lock().unwrap()
        }
    }
    let mut session = Local::session().with_check_distance(7).start_synctest_session().unwrap();
    let mut driver = Driver::new(Leaky::default());
    let outcome = (0..20).try_for_each(|_| driver.sync_test(&mut session, |_| Buttons::default()));
    assert!(matches!(outcome, Err(Error::Session(GgrsError::MismatchedChecksum { .. }))));
}

/// A network in memory, whose messages arrive after three turns.
#[derive(Default)]
struct Post {
    turn: u64,
    /// When it is due, the sender, the receiver, and the message.
    mail: Vec<(u64, usize, usize, Message)>,
}

struct Mailbox(usize, Arc<Mutex<Post>>);

impl NonBlockingSocket<usize> for Mailbox {
    fn send_to(&mut self, message: &Message, receiver: &usize) {
        let mut post = self.1.lock().unwrap();
        let due = post.turn + 3;
        post.mail.push((due, self.0, *receiver, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Post { turn, mail } = &mut *self.1.lock().unwrap();
        mail.extract_if(.., |letter| letter.0 <= *turn && letter.2 == self.0)
            .map(|letter| (letter.1, letter.3))
            .collect()
    }
}

struct Peer {
    session: P2PSession<Local>,
    driver: Driver<Arena>,
    bot: Bot,
    recorder: Recorder<Arena, Vec<u8>>,
    rerun: u64,
    desync: Option<(u64, Vec<u8>)>,
}

/// Plays until both peers have checked tick 320, with a spectator on peer 0. Peer 1 has the fault.
fn play(
    configure: fn(SessionBuilder<Local>) -> SessionBuilder<Local>,
    fault: Option<u64>,
) -> ([Peer; 2], Driver<Arena>) {
    let post = Arc::<Mutex<Post>>::default();
    let builder = || Local::session().with_disconnect_timeout(std::time::Duration::from_secs(600));
    let mut peers = [0, 1].map(|own| {
        let mut builder = configure(builder()).add_player(PlayerType::Local, own).unwrap();
        builder = builder.add_player(PlayerType::Remote(1 - own), 1 - own).unwrap();
        if own == 0 {
            builder = builder.add_player(PlayerType::Spectator(2), 2).unwrap();
        }
        let arena = Arena { fault_tick: fault.filter(|_| own == 1), ..Arena::default() };
        let recorder = Recorder::new(Vec::new(), &arena, Default::default()).unwrap();
        let session = builder.start_p2p_session(Mailbox(own, post.clone())).unwrap();
        Peer { session, driver: Driver::new(arena), bot: Bot::new(own as u8), recorder, rerun: 0, desync: None }
    });
    let (mut watching, mut spectator) =
        (builder().start_spectator_session(0, Mailbox(2, post.clone())), Driver::new(Arena::default()));
    while peers.iter().any(|peer| peer.driver.checked() < 320) {
        post.lock().unwrap().turn += 1;
        assert!(post.lock().unwrap().turn < 5000, "the match is stuck");
        for peer in &mut peers {
            peer.session.poll_remote_clients();
            if peer.session.current_state() == SessionState::Running {
                let buttons = peer.bot.play(peer.driver.game());
                match peer.driver.advance(&mut peer.session, |_| buttons) {
                    Err(Error::Desync { tick, .. }) => {
                        peer.desync.get_or_insert_with(|| (tick, peer.driver.history().dump().unwrap()));
                    }
                    outcome => peer.rerun += outcome.unwrap(),
                }
                peer.recorder.catch_up(peer.driver.history()).unwrap();
            }
        }
        watching.poll_remote_clients();
        if watching.current_state() == SessionState::Running {
            assert!(spectator.spectate(&mut watching).is_ok() || fault.is_some());
        }
    }
    (peers, spectator)
}

fn lockstep(builder: SessionBuilder<Local>) -> SessionBuilder<Local> {
    builder.with_max_prediction_window(0).with_input_delay(2)
}

fn assert_agreement(configure: fn(SessionBuilder<Local>) -> SessionBuilder<Local>, rolls_back: bool) {
    let (peers, spectator) = play(configure, None);
    for peer in peers {
        assert!(peer.desync.is_none());
        assert_eq!(peer.rerun > 0, rolls_back);
        assert_eq!(peer.driver.history().at(320).unwrap().hash(), spectator.history().at(320).unwrap().hash());
        let replay = peer.recorder.finish(peer.driver.game()).unwrap();
        assert_eq!(verify::<Arena>(&replay[..], &Limits::default()).unwrap().verdict, Verdict::Verified);
    }
}

#[test]
fn peers_and_a_spectator_agree_under_rollback() {
    assert_agreement(|builder| builder, true);
    assert_agreement(|builder| builder.with_sparse_saving_mode(true), true);
}

#[test]
fn peers_and_a_spectator_agree_in_lockstep() {
    assert_agreement(lockstep, false);
}

#[test]
fn a_desync_is_found_in_both_modes_and_the_diff_names_its_tick_body_and_field() {
    for configure in [|builder| builder, lockstep] {
        let [(found, first), (also_found, second)] = play(configure, Some(37)).0.map(|peer| peer.desync.unwrap());
        assert_eq!([found, also_found], [37_u64.next_multiple_of(CHECK_INTERVAL); 2]);
        let difference = diff_replays::<Arena>(&first[..], &second[..], &Limits::default()).unwrap().unwrap();
        assert_eq!(difference.first_tick, Some(37));
        let states = difference.states.unwrap();
        let named = states.differences.listed.iter().any(|it| it.path == "physics.world.bodies[7].velocity[0]");
        assert!(states.tick == 37 && named, "{}", states.differences);
    }
}
