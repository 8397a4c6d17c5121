//! Runs programs in the checkout, with the tools installed so far ahead of the user's `PATH`.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

#[derive(Clone)]
pub struct Shell {
    /// The top of the checkout.
    pub root: PathBuf,
    /// Where tools are installed. It is outside the checkout, so that other clones reuse it.
    pub cache: PathBuf,
    path: Vec<PathBuf>,
}

impl Shell {
    pub fn new() -> Result<Self> {
        // Read at run time too, in case the checkout has moved since this was compiled.
        let manifest = variable("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
        let root = manifest.ancestors().nth(2).context("xtask is not inside the checkout")?;
        let cache = cache_directory().context("set HIGHWATER_TOOLS to a directory for tools")?;
        let path = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        Ok(Self { root: root.to_owned(), cache: std::path::absolute(cache)?, path })
    }

    /// Cargo's build directory.
    pub fn target(&self) -> PathBuf {
        self.root.join(variable("CARGO_TARGET_DIR").unwrap_or("target".into()))
    }

    /// Makes the programs in `directory` the first to be found.
    pub fn prefer(&mut self, directory: PathBuf) {
        self.path.retain(|other| *other != directory);
        self.path.insert(0, directory);
    }

    pub fn path(&self) -> OsString {
        env::join_paths(&self.path).unwrap_or_default()
    }

    pub fn find(&self, program: &str) -> Option<PathBuf> {
        self.path.iter().find_map(|directory| program_in(directory, program))
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.find(program).unwrap_or(program.into()));
        // These name the toolchain that built xtask, which may not be the one with a wasm target.
        command.env_remove("CARGO").env_remove("CARGO_MANIFEST_DIR");
        command.current_dir(&self.root).env("PATH", self.path());
        command
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Result<()> {
        run(self.command(program).args(arguments))
    }

    /// What a program prints, or `None` if it is missing or fails.
    pub fn read(&self, program: &str, arguments: &[&str]) -> Option<String> {
        let output = self.command(program).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// Starts a command, and waits for it to succeed.
pub fn run(command: &mut Command) -> Result<()> {
    let status = start(command)?.wait()?;
    ensure!(status.success(), "`{}` failed ({status})", as_typed(command));
    Ok(())
}

/// Echoes a command and starts it. Its output goes to standard error, as xtask's own does.
pub fn start(command: &mut Command) -> Result<Child> {
    let line = as_typed(command);
    eprintln!("$ {line}");
    let child = command.stdout(Stdio::from(std::io::stderr())).spawn();
    child.with_context(|| format!("could not start `{line}`"))
}

fn as_typed(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem().unwrap_or_default();
    let words = std::iter::once(program).chain(command.get_args()).map(OsStr::to_string_lossy);
    words.collect::<Vec<_>>().join(" ")
}

/// Says what is about to happen.
pub fn announce(step: &str) {
    eprintln!("\n==> {step}");
}

pub fn program_in(directory: &Path, program: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    suffixes.iter().map(|suffix| directory.join(format!("{program}{suffix}"))).find(|p| p.is_file())
}

/// An environment variable that holds a path. Empty counts as unset.
pub fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn cache_directory() -> Option<PathBuf> {
    variable("HIGHWATER_TOOLS").or_else(|| {
        let caches = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
        Some(caches.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("highwater"))
    })
}

/// Builds one of the workspace's programs unoptimised, and gives its path.
pub fn debug_program(shell: &Shell, name: &str) -> Result<PathBuf> {
    // Asking for examples selects the features that the tests have, so that their crates are reused.
    shell.run("cargo", &["build", "--workspace", "--examples", "--bin", name])?;
    Ok(shell.target().join(format!("debug/{name}{EXE_SUFFIX}")))
}
