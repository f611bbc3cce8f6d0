# shellcheck shell=bash
# Installing what is missing, for bootstrap/run, tests/run and .ci/run.

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, Ubuntu or Raspberry Pi OS. Make sure that these are installed: $*" >&2
        return
    fi
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    if [ ${#missing[@]} -gt 0 ]; then
        echo "Installing ${missing[*]}" >&2
        as_root apt-get update -qq >&2
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
    fi
}

# Puts a new enough Rust on PATH. A distribution's own is usually too old.
need_rust() {
    local wanted have
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    have=$(rustc --version 2>/dev/null | cut -d' ' -f2) || true
    if [ -n "$have" ] && printf '%s\n' "$wanted" "$have" | sort --check=quiet --version-sort; then
        return
    elif command -v rustup >/dev/null; then
        rustup toolchain install stable --profile default >&2
        export RUSTUP_TOOLCHAIN=stable
    else
        echo "Installing Rust with rustup" >&2
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y >&2
    fi
}

# What u1z needs to build and to run, and any more that are named.
need_u1z_packages() {
    need_packages build-essential ca-certificates curl bubblewrap gnupg pass poppler-data poppler-utils "$@"
    need_rust
}
