//! The binaries that a tool's makers publish with each release.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::shell::{self, Shell, program_in};

/// Fills in `{version}`, `{target}` and `{archive}`, which is the platform's usual extension.
pub fn address(pattern: &str, version: &str) -> String {
    let (system, archive) = match OS {
        "windows" => ("pc-windows-msvc", "zip"),
        "macos" => ("apple-darwin", "tar.gz"),
        _ => ("unknown-linux-musl", "tar.gz"),
    };
    let url = pattern.replace("{version}", version).replace("{archive}", archive);
    url.replace("{target}", &format!("{ARCH}-{system}"))
}

/// Puts `program`, from the archive at `url`, in `prefix/bin`.
pub fn install(shell: &Shell, url: &str, program: &str, prefix: &Path) -> Result<()> {
    let unpacked = prefix.join("download");
    fs::create_dir_all(&unpacked).with_context(|| unpacked.display().to_string())?;
    let mut curl = shell.command("curl");
    curl.args(["--silent", "--show-error", "--fail", "--location", "--connect-timeout", "10"]);
    shell::run(curl.current_dir(&unpacked).args(["--output", "archive", url]))?;
    shell::run(shell.command("tar").current_dir(&unpacked).args(["-xf", "archive"]))?;

    // Some archives have a folder at the top.
    let folders = fs::read_dir(&unpacked)?.flatten().map(|entry| entry.path());
    let found = folders.chain([unpacked.clone()]).find_map(|folder| program_in(&folder, program));
    let found = found.with_context(|| format!("{url} holds no {program}"))?;
    fs::create_dir_all(prefix.join("bin"))?;
    fs::rename(&found, prefix.join("bin").join(found.file_name().unwrap_or_default()))?;
    Ok(fs::remove_dir_all(unpacked)?)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_taken_from_the_top_of_an_archive_or_from_its_folder() {
        let shell = Shell::new().unwrap();
        let top = std::env::temp_dir().join(format!("highwater-download-{}", std::process::id()));
        fs::create_dir_all(top.join("tool-1")).unwrap();
        let url = format!("file://{}/tool.tar.gz", top.display());
        for (index, file) in ["tool", "tool-1/tool"].into_iter().enumerate() {
            fs::write(top.join(file), file).unwrap();
            let mut tar = shell.command("tar");
            shell::run(tar.current_dir(&top).args(["-czf", "tool.tar.gz", file])).unwrap();
            let prefix = top.join(format!("prefix-{index}"));
            install(&shell, &url, "tool", &prefix).unwrap();
            assert_eq!(fs::read_to_string(prefix.join("bin/tool")).unwrap(), file);
        }
        let error = install(&shell, &url, "other", &top.join("prefix")).unwrap_err();
        assert!(error.to_string().ends_with("holds no other"), "{error}");
        fs::remove_dir_all(top).unwrap();
    }
}
