//! The development server.
//!
//! Plain `trunk serve` builds the page and the worker before it serves either. Here they are two
//! servers, so that the page comes first and a changed view never waits for the worker.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::profile::Build;
use crate::shell::{self, Shell, announce};
use crate::site;
use crate::tools::{self, rust::WASM_TARGET};

/// Marks the line of `web/index.html` that builds the worker.
const WORKER_LINK: &str = r#"data-type="worker""#;
/// `page.js` opens this when a worker fails.
const NOTICE: &str = r#"<dialog id="worker-notice">
  <p>The check and <b>Run 30 seeds</b> are compiled after the page, and may not be ready yet.<br>
    Try again once the terminal says that the worker is ready.</p>
  <form method="dialog"><button>Close</button></form>
</dialog>"#;

pub fn serve(shell: &mut Shell, arguments: &[&str]) -> Result<()> {
    let (build, arguments) = Build::take_from(arguments, Build::Debug);
    install_tools(shell, build)?;
    let served = shell.target().join("served");
    let [page_site, worker_site] = ["page", "worker"].map(|name| served.join(name));
    if served.exists() {
        fs::remove_dir_all(&served).with_context(|| served.display().to_string())?;
    }
    // Trunk takes only relative links, and this folder is as deep as `web`.
    let pages = shell.root.join("target");
    let (page_html, worker_html) = split(&fs::read_to_string(shell.root.join("web/index.html"))?)?;
    fs::create_dir_all(&pages)?;
    fs::write(pages.join("page.html"), page_html)?;
    fs::write(pages.join("worker.html"), worker_html)?;
    let worker_port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();

    announce("Building the playground, then serving it. Ctrl-C stops it");
    let mut page = site::trunk(shell, "serve", build, &page_site);
    page.arg(pages.join("page.html")).arg("--proxy-no-system-proxy");
    page.arg(format!("--proxy-backend=http://127.0.0.1:{worker_port}/app/worker/"));
    if has_desktop() && !arguments.iter().any(|argument| argument.starts_with("--open")) {
        page.arg("--open=true");
    }
    let mut page = Background::start(page.args(&arguments))?;
    page.wait_for(&page_site.join("index.html"))?;

    announce("The page is up. Building the worker, which runs the check");
    let mut worker = site::trunk(shell, "serve", build, &worker_site);
    worker.arg(pages.join("worker.html")).arg(format!("--port={worker_port}"));
    worker.args(["--log=error", "--watch=crates", "--watch=web/worker", "--watch=web/messages"]);
    worker.args(arguments.iter().filter(|argument| **argument == "--offline"));
    let _worker = Background::start(&mut worker)?;
    page.wait_for(&worker_site.join("index.html"))?;
    announce("The worker is ready");
    page.finish()
}

/// Compiles the page meanwhile, since neither job keeps every core busy.
fn install_tools(shell: &mut Shell, build: Build) -> Result<()> {
    tools::rust::with_wasm_target(shell)?;
    let profile = if build == Build::Debug { "serve" } else { "wasm" };
    let mut cargo = shell.command("cargo");
    cargo.args(["build", "--package=highwater-web", "--profile", profile, "--target", WASM_TARGET]);
    let mut compiling = Background::start(&mut cargo)?;
    tools::for_wasm(shell, build)?;
    tools::try_mdbook(shell);
    // Trunk reports an error in the code, and then waits for a change.
    compiling.0.wait()?;
    Ok(())
}

/// The page without its worker, and a page that is nothing else.
fn split(index: &str) -> Result<(String, String)> {
    let middle = index.find(WORKER_LINK).context("web/index.html builds no worker")?;
    let start = index[..middle].rfind('<').unwrap_or_default();
    let end = index[middle..].find('>').map_or(index.len(), |length| middle + length + 1);
    let page =
        [&index[..start], &index[end..]].concat().replace("</body>", &format!("{NOTICE}</body>"));
    Ok((page, format!("<html><head>{}</head><body></body></html>", &index[start..end])))
}

/// A program that ends when this is dropped.
struct Background(Child);

impl Background {
    fn start(command: &mut Command) -> Result<Self> {
        shell::start(command).map(Self)
    }

    /// Fails if the program ends before `file` appears.
    fn wait_for(&mut self, file: &Path) -> Result<()> {
        while !file.exists() {
            ensure!(self.0.try_wait()?.is_none(), "Trunk has stopped");
            sleep(Duration::from_millis(200));
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let status = self.0.wait()?;
        ensure!(status.success(), "Trunk has stopped ({status})");
        Ok(())
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.0.kill();
    }
}

fn has_desktop() -> bool {
    cfg!(any(target_os = "macos", windows))
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| shell::variable(name).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_and_the_worker_each_build_one_crate() {
        let (page, worker) = split(include_str!("../../../web/index.html")).unwrap();
        for (html, manifest) in [(page, "../web/Cargo.toml"), (worker, "../web/worker/Cargo.toml")]
        {
            assert_eq!(html.matches("Cargo.toml").count(), 1);
            assert!(html.contains(manifest), "{html}");
        }
    }
}
