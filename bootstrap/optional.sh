# shellcheck shell=bash
# The parts that u1z can start without. None of these fails.

# Installs yt-dlp with its JavaScript runtime, or updates it once a week, since YouTube soon breaks an old one.
# A copy that the person installed in another way is left to them. The argument is a command that runs another as u1z.
provide_yt_dlp() {
    command -v pipx >/dev/null || need_packages pipx || true
    # shellcheck disable=SC2016 # The variables are those of u1z's user.
    "$1" bash -c '
        tried=~/.cache/u1z/yt-dlp-tried
        [ -z "$(find "$tried" -mtime -7 2>/dev/null)" ] || exit 0
        if [ ! -e ~/.local/bin/yt-dlp ] && own=$(command -v yt-dlp) && [ "$own" != /usr/bin/yt-dlp ]; then exit 0; fi
        echo "Fetching yt-dlp, for YouTube"
        export PIP_RETRIES=1 PIP_TIMEOUT=15 PIP_DEFAULT_TIMEOUT=15
        if [ -e ~/.local/bin/yt-dlp ]; then pipx upgrade yt-dlp; else pipx install "yt-dlp[default,deno,curl-cffi]"; fi >/dev/null 2>&1 &&
            mkdir -p "${tried%/*}" && touch "$tried"
    ' >&2 </dev/null || echo 'Going on without a current yt-dlp. To see why: pipx install "yt-dlp[default,deno,curl-cffi]"' >&2
}

# Ubuntu 24.04 and later give user namespaces only to programs with an AppArmor profile.
allow_sandbox() {
    local profile wanted=/etc/apparmor.d/u1z-checkout
    grep -qsx 1 /proc/sys/kernel/apparmor_restrict_unprivileged_userns || return 0
    profile=$(<bootstrap/debian/apparmor)
    profile=${profile/'u1z "/usr/bin/u1z"'/"u1z-checkout \"$1\""}
    [ "$profile" != "$(cat $wanted 2>/dev/null)" ] || return 0
    echo "Writing $wanted, so that AppArmor lets u1z make its sandbox" >&2
    { as_root tee $wanted <<<"$profile" >/dev/null && as_root apparmor_parser --replace $wanted; } ||
        echo "Going on without the shell tool." >&2
}
