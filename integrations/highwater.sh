#!/usr/bin/env bash
# Runs the `highwater` of this checkout, and builds it first if these sources were never built.
# With --where, prints the folder that the build is kept in. With --build, only builds.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
sources=$(
  cd "$checkout"
  find Cargo.toml Cargo.lock crates -type f -print0 | LC_ALL=C sort -z | xargs -0 cat |
    git hash-object --stdin
)
folder=${HIGHWATER_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/highwater}/cli-$sources

if [[ ${1-} == --where ]]; then
  printf '%s\n' "$folder"
  exit
fi

if [[ ! -x $folder/bin/highwater ]]; then
  if ! command -v cargo > /dev/null; then
    echo "error: Highwater is built from source, and cargo is not on PATH. Install Rust 1.88 or later." >&2
    exit 2
  fi
  echo "Building Highwater. This takes a few minutes, once." >&2
  mkdir -p "$folder"
  folder=$(cd "$folder" && pwd)
  (
    # From here, the toolchain and the Cargo settings of the repository under check do not apply.
    cd "$checkout"
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cargo install --quiet --locked --force --path crates/cli --root "$folder" --target-dir "$scratch"
  ) >&2 || exit 2
fi

[[ ${1-} == --build ]] || exec "$folder/bin/highwater" "$@"
