//! Finds each tool on `PATH` or in the cache, and installs it in the cache if it is in neither.

pub mod browser;
mod download;
mod prefix;
pub mod rust;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::prefix::{conda_create, use_prefix};
use crate::profile::Build;
use crate::shell::{self, Shell, announce};

/// A program, and the ways to get it.
#[derive(Clone, Copy)]
pub struct Tool<'a> {
    program: &'a str,
    /// The version to install.
    version: &'a str,
    /// Which versions will do if one is already there.
    accepts: Accepts,
    /// Its conda-forge package. The three sources are tried in this order.
    conda: Option<&'a str>,
    /// Where its makers publish binaries, as a pattern for [`download::address`].
    binary: Option<&'a str>,
    /// Its crate, and further arguments for `cargo install`.
    cargo: Option<(&'a str, &'a [&'a str])>,
}

#[derive(Clone, Copy)]
enum Accepts {
    Exactly,
    AtLeast(&'static str),
}

const TRUNK: Tool = Tool {
    program: "trunk",
    version: "0.21.14",
    accepts: Accepts::AtLeast("0.21.14"),
    conda: Some("trunk"),
    binary: Some(
        "https://github.com/trunk-rs/trunk/releases/download/v{version}/trunk-{target}.{archive}",
    ),
    cargo: Some(("trunk", &["--locked"])),
};

pub const MDBOOK: Tool = Tool {
    program: "mdbook",
    version: "0.5.2",
    accepts: Accepts::AtLeast("0.4.40"),
    conda: Some("mdbook"),
    binary: Some(
        "https://github.com/rust-lang/mdBook/releases/download/v{version}/mdbook-v{version}-{target}.{archive}",
    ),
    cargo: Some(("mdbook", &["--locked"])),
};

const WASM_BINDGEN_BINARY: &str = "https://github.com/wasm-bindgen/wasm-bindgen/releases/download/\
    {version}/wasm-bindgen-{version}-{target}.tar.gz";

/// Optimising all of it takes several times as long, and optimising walrus alone halves each run.
/// TLS serves only its test runner.
const WASM_BINDGEN_BUILD: &[&str] = &[
    "--bin=wasm-bindgen",
    "--no-default-features",
    "--config=profile.release.opt-level=0",
    "--config=profile.release.package.walrus.opt-level=1",
];

const WASM_OPT: Tool = Tool::from_conda("wasm-opt", "binaryen", "121", "121");
const NODE: Tool = Tool::from_conda("node", "nodejs", "22", "20.19");
pub const ACTIONLINT: Tool = Tool::from_conda("actionlint", "actionlint", "1.7.12", "1.7");
pub const SHELLCHECK: Tool = Tool::from_conda("shellcheck", "shellcheck", "0.11.0", "0.9");

impl<'a> Tool<'a> {
    const fn from_conda(
        program: &'a str,
        package: &'a str,
        version: &'a str,
        oldest: &'static str,
    ) -> Self {
        let accepts = Accepts::AtLeast(oldest);
        Self { program, version, accepts, conda: Some(package), binary: None, cargo: None }
    }

    /// Whether a fitting version is on `PATH` or in the cache. If so, `shell` runs it from now on.
    pub fn find(&self, shell: &mut Shell) -> bool {
        let prefix = self.prefix(shell);
        self.is_ready(shell) || use_prefix(shell, &prefix, self.program) && self.is_ready(shell)
    }

    fn prefix(&self, shell: &Shell) -> PathBuf {
        shell.cache.join(format!("{}-{}", self.program, self.version))
    }

    /// Afterwards, `shell` runs a fitting version of the tool.
    pub fn ensure(&self, shell: &mut Shell) -> Result<()> {
        let Self { program, version, .. } = self;
        if self.find(shell) {
            return Ok(());
        }
        let prefix = self.prefix(shell);
        announce(&format!("Installing {program} {version} in {}", prefix.display()));
        self.install(shell, &prefix).with_context(|| {
            format!("could not install {program} {version}; put it on PATH and try again")
        })?;
        use_prefix(shell, &prefix, program);
        ensure!(self.is_ready(shell), "the {program} in {} does not run", prefix.display());
        Ok(())
    }

    fn is_ready(&self, shell: &Shell) -> bool {
        shell.read(self.program, &["--version"]).is_some_and(|banner| self.fits(&banner))
    }

    fn fits(&self, banner: &str) -> bool {
        match self.accepts {
            Accepts::Exactly => version_in(banner) == version_in(self.version),
            Accepts::AtLeast(oldest) => version_in(banner) >= version_in(oldest),
        }
    }

    fn install(&self, shell: &Shell, prefix: &Path) -> Result<()> {
        if let Some(package) = self.conda {
            match conda_create(shell, prefix, &[format!("{package}={}", self.version)]) {
                Err(error) if self.binary.is_some() => eprintln!("{error:#}"),
                outcome => return outcome,
            }
        }
        if let Some(pattern) = self.binary {
            let url = download::address(pattern, self.version);
            match download::install(shell, &url, self.program, prefix) {
                Err(error) if self.cargo.is_some() => eprintln!("{error:#}"),
                outcome => return outcome,
            }
        }
        let (name, arguments) = self.cargo.context("no installer is known for it")?;
        eprintln!("Building it from source. This takes a minute or more, once.");
        let mut install = shell.command("cargo");
        install.args(["install", name, "--force", "--version", self.version]).args(arguments);
        shell::run(install.arg("--root").arg(prefix))
    }
}

/// Everything that building the page takes.
pub fn for_wasm(shell: &mut Shell, build: Build) -> Result<()> {
    rust::with_wasm_target(shell)?;
    TRUNK.ensure(shell)?;
    let lock = std::fs::read_to_string(shell.root.join("Cargo.lock")).context("Cargo.lock")?;
    let wasm_bindgen = Tool {
        program: "wasm-bindgen",
        // The command and the crate share an unstable format.
        version: locked_version(&lock, "wasm-bindgen").context("Cargo.lock lacks wasm-bindgen")?,
        accepts: Accepts::Exactly,
        conda: None,
        binary: Some(WASM_BINDGEN_BINARY),
        cargo: Some(("wasm-bindgen-cli", WASM_BINDGEN_BUILD)),
    };
    wasm_bindgen.ensure(shell)?;
    if build == Build::Optimised
        && let Err(error) = WASM_OPT.ensure(shell)
    {
        eprintln!("{}. Trunk will download wasm-opt when it needs it.", error.root_cause());
    }
    Ok(())
}

/// The first dotted number in a `--version` banner.
fn version_in(banner: &str) -> Vec<u32> {
    let mut numbers = banner.split(|c: char| !c.is_ascii_digit() && c != '.');
    let first = numbers.find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    first.unwrap_or_default().split('.').map_while(|part| part.parse().ok()).collect()
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    let version = lock.lines().skip_while(|line| *line != name).nth(1)?;
    version.strip_prefix("version = \"")?.strip_suffix('"')
}

/// Everything that plain `trunk serve` would otherwise need the network for.
pub fn for_working_offline(shell: &mut Shell) -> Result<()> {
    for_wasm(shell, Build::Optimised)?;
    try_mdbook(shell);
    shell.run("cargo", &["fetch", "--locked"])
}

/// For a development server, which does without the manual rather than wait for mdBook to compile.
pub fn try_mdbook(shell: &mut Shell) {
    if let Err(error) = (Tool { cargo: None, ..MDBOOK }).ensure(shell) {
        eprintln!("warning: the site will lack its manual: {error:#}");
    }
}

/// For `eval "$(cargo xtask env)"`.
pub fn print_path(shell: &mut Shell) -> Result<()> {
    for_working_offline(shell)?;
    println!("export PATH='{}'", shell.path().to_string_lossy().replace('\'', r"'\''"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        assert!(TRUNK.fits("trunk 0.21.14"));
        assert!(!TRUNK.fits("trunk 0.21.9"));
        assert!(NODE.fits("v22.1.0"));
        assert!(!NODE.fits("v20.9.0"));
        assert!(WASM_OPT.fits("wasm-opt version 123 (version_123)"));
        assert!(SHELLCHECK.fits("ShellCheck - shell script analysis tool\nversion: 0.10.0"));
        assert!(!MDBOOK.fits("no number"));
        assert!(!Tool { accepts: Accepts::Exactly, ..TRUNK }.fits("trunk 0.21.15"));
    }

    #[test]
    fn the_lock_file_gives_the_named_package_only() {
        let lock =
            "name = \"a-b\"\r\nversion = \"1.0.0\"\r\nname = \"a\"\r\nversion = \"0.2.1\"\r\n";
        assert_eq!(locked_version(lock, "a"), Some("0.2.1"));
        assert_eq!(locked_version(lock, "b"), None);
    }
}
