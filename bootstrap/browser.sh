#!/usr/bin/env bash
# Installs the browser. Run it, or source it after packages.sh and call need_browser.

# Installs Chromium, a Korean font, and the version of agent-browser that u1z is tested with.
need_browser() {
    local version=0.41.2 binary folder
    case $(uname -sm) in
    'Linux x86_64') binary=package/bin/agent-browser-linux-x64 ;;
    'Linux aarch64') binary=package/bin/agent-browser-linux-arm64 ;;
    *)
        echo "u1z will have no browser: that needs 64-bit Linux." >&2
        return
        ;;
    esac
    need_packages chromium fonts-nanum
    [ "$(agent-browser --version 2>/dev/null)" != "agent-browser $version" ] || return 0

    command -v npm >/dev/null || need_packages npm
    echo "Installing agent-browser $version" >&2
    folder=$(mktemp -d)
    # Only the native program is taken from the package, so u1z needs no Node to run.
    (cd "$folder" && npm pack --silent --ignore-scripts "agent-browser@$version" >/dev/null && tar xf ./*.tgz "$binary")
    as_root install -m 755 "$folder/$binary" /usr/local/bin/agent-browser
    rm -r "$folder"
}

if [ "${BASH_SOURCE[0]}" = "$0" ]; then
    set -euo pipefail
    # shellcheck source=bootstrap/packages.sh
    . "$(dirname "$0")/packages.sh"
    need_browser
fi
