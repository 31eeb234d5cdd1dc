# shellcheck shell=bash
# Functions that install a tool if it is missing. What needs no root goes into the user's cache folder.

tools="${XDG_CACHE_HOME:-$HOME/.cache}/rollout-lab"
export PATH="$tools/bin:$tools/python/bin:$PATH"
mkdir -p "$tools/bin"

has() { command -v "$1" >/dev/null; }
has_version() { has "$1" && [[ "$("$1" --version)" == *" $2"* ]]; }

# from_system DEBIAN_PACKAGES HOMEBREW_PACKAGE
from_system() {
  local sudo=() packages
  read -ra packages <<<"$1"
  [[ $EUID == 0 ]] || sudo=(sudo)
  if has apt-get; then
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
  elif has brew; then
    brew install "$2"
  else
    echo "Install $1, and run this again." >&2
    return 1
  fi
}

# from_conda_forge PROGRAM VERSION: a ready-made build, where micromamba is at hand.
from_conda_forge() {
  has micromamba && micromamba create -y -q -p "$tools/conda-$1" -c conda-forge "$1=$2" >/dev/null &&
    ln -sf "$tools/conda-$1/bin/$1" "$tools/bin/$1"
}

need_page_tools() {
  local bindgen
  bindgen=$(sed -n 's/^wasm_bindgen = "\(.*\)"/\1/p' Trunk.toml)
  [[ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]] || rustup target add wasm32-unknown-unknown
  has trunk || from_conda_forge trunk 0.21.14 || cargo install trunk --version 0.21.14 --locked --debug --root "$tools"
  has_version wasm-bindgen "$bindgen" ||
    cargo install wasm-bindgen-cli --version "$bindgen" --locked --bin wasm-bindgen --debug --force --root "$tools"
  cargo fetch --locked
}

need_browser() {
  has npm || from_system "nodejs npm" node
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
  node tests/browser/programs.js chromium >/dev/null 2>&1 || from_system "chromium fonts-inter" chromium
}

need_other_browsers() {
  node tests/browser/programs.js firefox >/dev/null 2>&1 || from_system firefox-esr firefox
  [[ $OSTYPE != linux* ]] || { has WebKitWebDriver && has Xvfb; } || from_system "webkit2gtk-driver xvfb" ""
}

need_linters() {
  { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1 || rustup component add clippy rustfmt
  if ! cmp -s scripts/requirements.txt "$tools/python/requirements.txt"; then
    python3 -c "import ensurepip" 2>/dev/null || from_system python3-venv python
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet --requirement scripts/requirements.txt
    cp scripts/requirements.txt "$tools/python/"
  fi
  has shellcheck || from_system shellcheck shellcheck
  has actionlint || from_conda_forge actionlint 1 || { has brew && brew install actionlint; } || {
    has go || from_system golang-go go
    GOBIN="$tools/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
  }
}

# The page goes into dist/. Its panic messages name source files, and must not name this machine's folders.
build_page() {
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=crates" \
    trunk build --offline --locked --log warn
}
