//! The platforms that samestep is held to, and what it takes to build and run for each.

use std::sync::LazyLock;

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// A compilation target with its flags, and the machines that run its programs.
pub struct Platform {
    pub name: &'static str,
    /// `None` for the computer that runs this task.
    pub triple: Option<&'static str>,
    pub rustflags: &'static [&'static str],
    pub linker: Option<Tool>,
    pub trial: Trial,
}

/// How far a platform can be tried from a Linux computer.
pub enum Trial {
    Run(Vec<Machine>),
    /// Compiled to machine code, without the standard library.
    BuildBare,
    /// Type-checked only: linking needs the vendor's own kit.
    Check,
}

/// A real or emulated processor.
pub struct Machine {
    pub launcher: Launcher,
    /// The vector levels to try there. The last is the best that it has.
    pub levels: &'static [&'static str],
}

/// What starts a program.
pub enum Launcher {
    Native,
    Qemu { program: String, arguments: [String; 2] },
    Node,
    Wine,
}

/// A program on `PATH`, and the Debian packages that provide it.
#[derive(Clone)]
pub struct Tool {
    pub program: String,
    pub packages: Vec<String>,
}

const SCALAR: &[&str] = &["scalar"];
const ARM: &[&str] = &["scalar", "neon"];
const X86: &[&str] = &["scalar", "sse4", "avx2", "avx512"];
const X86_TO_AVX2: &[&str] = &["scalar", "sse4", "avx2"];
const HOST: &[&str] = std::cfg_select! {
    any(target_arch = "x86", target_arch = "x86_64") => { X86 }
    target_arch = "aarch64" => { ARM }
    _ => { SCALAR }
};

/// Every platform, the host first.
pub static PLATFORMS: LazyLock<Vec<Platform>> = LazyLock::new(|| {
    let on = |launcher, levels| Trial::Run(vec![Machine { launcher, levels }]);
    let old_x86 = [("qemu64", SCALAR), ("Nehalem", &["sse4"]), ("Haswell", &["avx2"])]
        .map(|(model, levels)| Machine { launcher: Launcher::qemu("x86_64", "-cpu", model), levels });
    vec![
        Platform { name: "host", triple: None, rustflags: &[], linker: None, trial: on(Launcher::Native, HOST) },
        Platform::new("old-x86-64", "x86_64-unknown-linux-gnu", Trial::Run(old_x86.into())),
        Platform::linux("i686", "i686-unknown-linux-gnu", ["i686-linux-gnu", "i386", "i386"], X86_TO_AVX2),
        Platform::linux("aarch64", "aarch64-unknown-linux-gnu", ["aarch64-linux-gnu", "arm64", "aarch64"], ARM),
        Platform::linux("armv7", "armv7-unknown-linux-gnueabihf", ["arm-linux-gnueabihf", "armhf", "arm"], SCALAR),
        Platform::linux("riscv64", "riscv64gc-unknown-linux-gnu", ["riscv64-linux-gnu", "riscv64", "riscv64"], SCALAR),
        Platform::linux("s390x", "s390x-unknown-linux-gnu", ["s390x-linux-gnu", "s390x", "s390x"], SCALAR),
        Platform::new("wasm32", "wasm32-unknown-unknown", on(Launcher::Node, SCALAR)),
        Platform {
            rustflags: &["-Ctarget-feature=+simd128"],
            ..Platform::new("wasm32-simd", "wasm32-unknown-unknown", on(Launcher::Node, &["scalar", "simd128"]))
        },
        Platform {
            linker: Some(Tool::new("x86_64-w64-mingw32-gcc", &["gcc-mingw-w64-x86-64-win32"])),
            ..Platform::new("windows", "x86_64-pc-windows-gnu", on(Launcher::Wine, X86))
        },
        Platform::new("thumbv7em", "thumbv7em-none-eabihf", Trial::BuildBare),
        Platform::new("macos", "aarch64-apple-darwin", Trial::Check),
        Platform::new("android", "aarch64-linux-android", Trial::Check),
        Platform::new("msvc", "x86_64-pc-windows-msvc", Trial::Check),
    ]
});

impl Platform {
    /// The platform of that name.
    ///
    /// # Panics
    /// If there is none: names that people type go through [`Self::parser`].
    pub fn named(name: &str) -> &'static Self {
        PLATFORMS.iter().find(|platform| platform.name == name).expect("a name from the table")
    }

    /// Reads a platform's name from the command line.
    pub fn parser() -> impl TypedValueParser<Value = &'static Self> {
        PossibleValuesParser::new(PLATFORMS.iter().map(|platform| platform.name)).map(|name| Self::named(&name))
    }

    /// None for a platform that is only compiled.
    pub fn machines(&self) -> &[Machine] {
        match &self.trial {
            Trial::Run(machines) => machines,
            Trial::BuildBare | Trial::Check => &[],
        }
    }

    /// The programs needed to link and to run.
    pub fn tools(&self) -> impl Iterator<Item = Tool> {
        self.linker.clone().into_iter().chain(self.machines().iter().flat_map(|machine| machine.launcher.tools()))
    }

    fn new(name: &'static str, triple: &'static str, trial: Trial) -> Self {
        Self { name, triple: Some(triple), rustflags: &[], linker: None, trial }
    }

    /// GCC, Debian and QEMU each have their own name for an architecture.
    fn linux(
        name: &'static str,
        triple: &'static str,
        [gcc, debian, qemu]: [&str; 3],
        levels: &'static [&'static str],
    ) -> Self {
        let launcher = Launcher::qemu(qemu, "-L", &format!("/usr/{gcc}"));
        let linker = Tool::new(&format!("{gcc}-gcc"), &[&format!("gcc-{gcc}"), &format!("libc6-dev-{debian}-cross")]);
        Self { linker: Some(linker), ..Self::new(name, triple, Trial::Run(vec![Machine { launcher, levels }])) }
    }
}

impl Launcher {
    fn qemu(architecture: &str, option: &str, value: &str) -> Self {
        Self::Qemu { program: format!("qemu-{architecture}"), arguments: [option.into(), value.into()] }
    }

    fn tools(&self) -> Vec<Tool> {
        match self {
            // Debian's Node is too old.
            Self::Native | Self::Node => vec![],
            Self::Qemu { program, .. } => vec![Tool::new(program, &["qemu-user"])],
            Self::Wine => vec![Tool::new("wine", &["wine", "wine64"])],
        }
    }
}

impl Tool {
    pub fn new(program: &str, packages: &[&str]) -> Self {
        Self { program: program.into(), packages: packages.iter().map(|&package| package.into()).collect() }
    }
}
