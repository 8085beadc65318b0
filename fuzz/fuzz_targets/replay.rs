//! Replays of scenes, with their checksums mended so that the contents are reached.
#![no_main]

use samestep::SNAPSHOT_MAGIC;
use samestep_fuzz::{exercise, mend_snapshot};
use samestep_replay::{Limits, Player, diff_replays, inspect, scene::SceneGame, verify};
use std::io::Cursor;
use twox_hash::XxHash3_64;

fn mend(mut chunks: &mut [u8]) -> Option<()> {
    let mut seed = 0;
    loop {
        let (head, rest) = chunks.split_first_chunk_mut::<9>()?;
        let check = XxHash3_64::oneshot_with_seed(seed, &head[..5]).to_le_bytes();
        head[5..].copy_from_slice(&check[..4]);
        let (payload, rest) = rest.split_at_mut_checked(u32::from_le_bytes(*head[1..].first_chunk()?) as usize)?;
        if let Some(start) = payload.windows(4).take(16).position(|bytes| bytes == SNAPSHOT_MAGIC) {
            mend_snapshot(&mut payload[start..]);
        }
        seed = XxHash3_64::oneshot_with_seed(seed, payload);
        let checksum;
        (checksum, chunks) = rest.split_first_chunk_mut::<8>()?;
        *checksum = seed.to_le_bytes();
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let limits = Limits { bodies: 200, work: 1000, ticks: 300, ..Limits::default() };
    let mut mended = bytes.to_vec();
    mended.get_mut(12..).and_then(mend);
    let summary = inspect(&mended[..], &limits);
    if let Ok(result) = verify::<SceneGame>(&mended[..], &limits)
        && result.is_verified()
    {
        assert_eq!(summary.unwrap().last_hash, result.hash);
    }
    // A player runs the inputs whatever the hashes say.
    if let Ok(mut player) = Player::<SceneGame, _>::open(Cursor::new(&mended), &limits) {
        while let Ok(Some(_)) = player.step() {}
        exercise(player.game().world.clone());
        let _refused = player.seek(player.summary().first_tick.midpoint(player.summary().last_tick));
    }
    let _refused = diff_replays::<SceneGame>(&mended[..], bytes, &limits);
});
