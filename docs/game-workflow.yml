# Checks that a game gives the same hashes on Linux, Windows and macOS, on x86-64 and Arm.
# Copy it to .github/workflows/. It expects calls to `samestep_replay::golden::assert` in tests/golden.rs.
name: Determinism

on: [push, pull_request]

permissions:
  contents: read

jobs:
  golden:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      # Debug builds catch integer overflow in the game's rules; release builds are what players run.
      - run: cargo test --test golden
      - run: cargo test --test golden --release

  # A `usize` in the state shows up only here, as it would in a browser.
  golden-32-bit:
    runs-on: windows-2025
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup target add i686-pc-windows-msvc
      - run: cargo test --test golden --target i686-pc-windows-msvc
