# shellcheck shell=bash
# Installing what is missing and building, for the project's scripts.

# What u1z runs, and what its shell is expected to have.
u1z_needs=(bubblewrap ca-certificates curl file gnupg jq pass poppler-data poppler-utils python3 restic tzdata unzip zip)
# For reading photos and scans, and for making charts, xlsx, docx and PDF in Korean.
u1z_needs+=(libheif-examples tesseract-ocr tesseract-ocr-kor)
u1z_needs+=(fonts-nanum python3-docx python3-matplotlib python3-openpyxl python3-reportlab)
# For the picture of /month.
u1z_needs+=(fontconfig librsvg2-bin)

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# Whether the first version is the second or a later one.
is_at_least() {
    printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort
}

# The value of a key in Cargo.toml.
manifest() {
    sed -n "s/^$1 = \"\(.*\)\"/\1/p" "${checkout:-.}/Cargo.toml"
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, Ubuntu or Raspberry Pi OS. Make sure that these are installed: $*" >&2
        return
    fi
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    if [ ${#missing[@]} -gt 0 ]; then
        echo "Installing ${missing[*]}" >&2
        # One source that is down must not stop what the others have.
        as_root apt-get update -qq >&2 || true
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
    fi
}

# Puts a new enough Rust on PATH. A distribution's own is usually too old.
need_rust() {
    local have
    PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    have=$(rustc --version 2>/dev/null | cut -d' ' -f2) || true
    if [ -n "$have" ] && is_at_least "$have" "$(manifest rust-version)"; then
        return
    elif command -v rustup >/dev/null; then
        rustup toolchain install stable --profile default >&2
        export RUSTUP_TOOLCHAIN=stable
    else
        echo "Installing Rust with rustup" >&2
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y >&2
    fi
}

# What u1z needs to build, and any more packages that are named.
need_compiler() {
    need_packages build-essential ca-certificates curl "$@"
    need_rust
}

# What u1z needs to build and to run, and any more that are named.
need_u1z_packages() {
    need_compiler "${u1z_needs[@]}" "$@"
    # Newer releases package the decoder for HEIC apart, and Ubuntu's libheif doesn't bring it along.
    if is_installed libheif1 && is_at_least "$(dpkg-query -W -f '${Version}' libheif1)" 1.16; then
        need_packages libheif-plugin-libde265
    fi
}

# Builds the release binary within the machine's memory. Arguments go to cargo.
build_release() {
    local megabytes jobs
    megabytes=$(awk '/^MemTotal:/ { print int($2 / 1024) }' /proc/meminfo 2>/dev/null) || megabytes=8192
    # The largest crates take up to 1.8 GB each.
    jobs=$((megabytes < 1800 ? 1 : megabytes / 1800))
    [ "$jobs" -ge "$(getconf _NPROCESSORS_ONLN)" ] || set -- --jobs "${CARGO_BUILD_JOBS:-$jobs}" "$@"
    # Optimising the whole program at once takes 4 GB.
    if [ "$megabytes" -lt 6000 ]; then
        set -- --config profile.release.lto=false --config profile.release.codegen-units=16 "$@"
    fi
    if [ "$megabytes" -lt 3000 ]; then
        echo "Building needs 2.5 GB of memory and swap together. Or build elsewhere, with bootstrap/deb." >&2
    fi
    cargo build --release --locked "$@"
}
