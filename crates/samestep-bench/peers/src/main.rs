//! Does one job on Box2D or Rapier, for the main program.

mod box2d;
mod rapier;

use anyhow::{Result, bail};
use samestep_bench::measure::serve;

use crate::{box2d::Box2d, rapier::Rapier};

/// A one-way platform is solid while the contact's normal is within this angle of up.
const ONE_WAY_ANGLE: f32 = std::f32::consts::FRAC_PI_4;

fn main() -> Result<()> {
    let figures = match &std::env::args().collect::<Vec<_>>()[1..] {
        [engine, job] if engine == "box2d" => serve::<Box2d>(job),
        [engine, job] if engine == "rapier" => serve::<Rapier>(job),
        _ => bail!("only samestep-bench runs this program"),
    };
    println!("{}", figures?);
    Ok(())
}
