# shellcheck shell=bash
# Installing the service from a checkout, with the home that was in use before.

as_service() {
    as_root runuser -u u1z -- env -C / -u GNUPGHOME -u PASSWORD_STORE_DIR -u TMPDIR -u XDG_RUNTIME_DIR \
        PATH=/usr/local/bin:/usr/bin:/bin "$@"
}

# Yes where it is installed and no other home is named. A Raspberry Pi's owner is asked.
wants_service() {
    local answer
    if is_installed u1z; then
        [ -z "${U1Z_HOME:-}" ]
    elif [ -t 0 ] && [ -d /run/systemd/system ] && grep -qsa 'Raspberry Pi' /sys/firmware/devicetree/base/model; then
        read -rp "Install u1z as a service, which starts at boot and takes over your home in ${U1Z_HOME:-~/u1z}? [Y/n] " answer &&
            [[ $answer =~ ^([Yy].*|네|예|ㅛ|)$ ]]
    else
        false
    fi
}

# Packages the binary and installs that, unless nothing has changed.
install_service() {
    local folder status=0
    if is_installed u1z && cmp -s "$1" /usr/bin/u1z && [ -z "$(find bootstrap -type f -newer /var/lib/dpkg/info/u1z.list)" ]; then
        return
    fi
    # apt reads it as a user of its own, who may not see the checkout.
    folder=$(mktemp -d)
    chmod 755 "$folder"
    bootstrap/deb "$(dpkg --print-architecture)=$1" | xargs -d '\n' install -m 644 -t "$folder" &&
        need_packages acl nftables &&
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --reinstall --allow-downgrades \
            -o Dpkg::Options::=--force-confold "$folder"/*.deb >&2 </dev/null || status=$?
    rm -r "$folder"
    return $status
}

# Makes this user's home the service's, unless that has one already.
carry_home_over() {
    local own=${U1Z_HOME:-~/u1z} served folders folder name parts
    own=$(realpath -m "${own/#\~/$HOME}")
    served=$(sed -n 's/^U1Z_HOME=//p' /etc/default/u1z | tail -n 1 | tr -d "\"'")
    [ -d "$own/.u1z" ] && [ "$own" != "$served" ] || return 0
    if as_root test -e "$served/.u1z"; then
        echo "The service has a home already, in $served, so $own stays as it is." >&2
        return
    fi
    if [ -d "$own/.u1z/run" ] && ! flock --nonblock "$own/.u1z/run/background.lock" flock --nonblock "$own/.u1z/run/server.lock" true; then
        echo "u1z is running in $own. Stop it, and run this again." >&2
        return 1
    fi
    folders=$(python3 bootstrap/outside_folders.py "$own")
    # The service keeps passwords in the usual places.
    for name in PASSWORD_STORE_DIR GNUPGHOME; do
        [ -f "$own/.u1z/.env" ] || continue
        folder=$(sed -n "s/^$name=//p" "$own/.u1z/.env" | tail -n 1 | tr -d "\"'\r")
        [ -z "$folder" ] || export "$name=${!name:-${folder/#\~/$HOME}}"
        sed -i "s/^$name=/# &/" "$own/.u1z/.env"
    done
    # Whatever else is in the folder stays the person's.
    mapfile -t parts < <(cd "$own" && ls -d doc private .u1z 2>/dev/null)
    if [[ $own/ = "$(realpath ~)"/* ]]; then
        echo "Moving ${parts[*]} from $own to $served" >&2
        as_service mkdir -p "$served"
        as_root env -C "$own" mv -t "$served" "${parts[@]}"
        rmdir "$own" 2>/dev/null || true
    else
        echo "The service takes over ${parts[*]} in $own." >&2
        served=$own
        echo "U1Z_HOME=\"$own\"" | as_root tee -a /etc/default/u1z >/dev/null
        folders+=$'\n'$own/.u1z
    fi
    as_root env -C "$served" chown -R u1z: "${parts[@]}" || echo "Mount the disk of $served with the option uid=u1z." >&2
    while IFS= read -r folder; do
        [ -z "$folder" ] || as_root env -u U1Z_HOME /usr/bin/u1z allow "$folder" >&2 </dev/null || true
    done <<<"$folders"
    carry_passwords_over ||
        echo "The password store was not carried over. Yours is unchanged, and u1z init makes a new one for the service." >&2
}

# Copies the store and only its own keys. The user keeps both.
carry_passwords_over() {
    local store=${PASSWORD_STORE_DIR:-~/.password-store} keys
    [ -f "$store/.gpg-id" ] && as_root test ! -e /var/lib/u1z/.password-store || return 0
    echo "Copying the password store $store, with its key" >&2
    mapfile -t keys < <(find "$store" -name .gpg-id -exec grep -hvE '^(#|$)' {} + | sort -u)
    gpg --export-secret-keys -- "${keys[@]}" | as_service gpg --batch --quiet --import &&
        as_service gpg --with-colons --list-secret-keys | awk -F: '$1 == "fpr" { print $10 ":6:" }' |
        as_service gpg --batch --quiet --import-ownertrust &&
        tar -C "$store" --exclude=.git -c . | as_service tar -x -C /var/lib/u1z --one-top-level=.password-store
}
