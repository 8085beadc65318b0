//! Choosing an instruction set at run time.

use super::{Lanes, ONE_LANE};
use core::{fmt, str::FromStr};
use fearless_simd::Level;

/// An instruction set to simulate with. Every level gives the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SimdLevel {
    /// Ordinary integer instructions, on any processor.
    Scalar,
    /// x86 SSE4.2: 4 lanes.
    Sse4,
    /// x86 AVX2: 8 lanes.
    Avx2,
    /// x86-64 AVX-512, as on Ice Lake and Zen 4: 16 lanes.
    Avx512,
    /// 64-bit Arm: 4 lanes.
    Neon,
    /// WebAssembly built with `+simd128`: 4 lanes.
    Simd128,
}

impl SimdLevel {
    /// Every level, slowest first for each kind of processor.
    pub const ALL: [Self; 6] = [Self::Scalar, Self::Sse4, Self::Avx2, Self::Avx512, Self::Neon, Self::Simd128];

    /// The levels that this processor has, slowest first. Without `std`, those that the build's target promises.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&level| Engine::new(level).is_some())
    }

    /// The fastest available level.
    pub fn best() -> Self {
        Engine::default().level()
    }

    /// The name that [`FromStr`] reads, such as `avx2`.
    pub const fn name(self) -> &'static str {
        ["scalar", "sse4", "avx2", "avx512", "neon", "simd128"][self as usize]
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The text named no [`SimdLevel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownSimdLevel;

impl fmt::Display for UnknownSimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the vector levels are scalar, sse4, avx2, avx512, neon and simd128")
    }
}

impl core::error::Error for UnknownSimdLevel {}

impl FromStr for SimdLevel {
    type Err = UnknownSimdLevel;

    fn from_str(text: &str) -> Result<Self, UnknownSimdLevel> {
        Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(text)).ok_or(UnknownSimdLevel)
    }
}

/// Work that can run at any width.
pub trait Kernel {
    /// What it gives back.
    type Output;

    /// Does the work.
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// A level that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Engine(Token);

macro_rules! tokens {
    ($($name:ident($token:ident, $find:ident) if $target:meta;)*) => {
        #[derive(Clone, Copy, Debug)]
        enum Token {
            Scalar,
            $(#[cfg($target)] $name(fearless_simd::$token),)*
        }

        impl Engine {
            /// `None` if the processor lacks `level`.
            pub fn new(level: SimdLevel) -> Option<Self> {
                match (level, Level::try_detect().unwrap_or(Level::baseline())) {
                    (SimdLevel::Scalar, _) => Some(Self(Token::Scalar)),
                    $(#[cfg($target)] (SimdLevel::$name, found) => found.$find().map(|token| Self(Token::$name(token))),)*
                    _ => None,
                }
            }

            /// The level that it runs.
            pub fn level(self) -> SimdLevel {
                match self.0 {
                    Token::Scalar => SimdLevel::Scalar,
                    $(#[cfg($target)] Token::$name(_) => SimdLevel::$name,)*
                }
            }

            /// Runs `kernel` at this level.
            pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
                match self.0 {
                    Token::Scalar => kernel.run(ONE_LANE),
                    $(#[cfg($target)] Token::$name(token) => kernel.run(super::vector::Vector(token)),)*
                }
            }
        }
    };
}

tokens! {
    Sse4(Sse4_2, as_sse4_2) if any(target_arch = "x86", target_arch = "x86_64");
    Avx2(Avx2, as_avx2) if any(target_arch = "x86", target_arch = "x86_64");
    Avx512(Avx512, as_avx512) if target_arch = "x86_64";
    Neon(Neon, as_neon) if target_arch = "aarch64";
    Simd128(WasmSimd128, as_wasm_simd128) if all(target_arch = "wasm32", target_feature = "simd128");
}

impl Default for Engine {
    fn default() -> Self {
        SimdLevel::ALL.into_iter().rev().find_map(Self::new).unwrap_or(Self(Token::Scalar))
    }
}
