# shellcheck shell=bash
# The steps of tests/packages that run as root in the booted system. Each builds on those before it.

home=/var/lib/u1z/u1z
export DEBIAN_FRONTEND=noninteractive
set -o errtrace
trap 'journalctl --no-pager -n 20; echo "Failed in ${FUNCNAME[*]}, lines $LINENO ${BASH_LINENO[*]}: $BASH_COMMAND"' ERR

# Runs a command line as the person who owns the machine, in their own folder.
pi() { runuser -u pi -- env -C /home/pi bash -euo pipefail -c "$1"; }
fails() { ! "$@"; }
has() { [[ $1 = *"$2"* ]] || ! echo "No \"$2\" in: $1"; }
is() { [ "$(systemctl show --value -p "$2" "$1")" = "$3" ]; }
quietly() { "$@" >/tmp/output 2>&1 || ! cat /tmp/output; }
reaches() { runuser -u "$1" -- curl --silent --max-time 20 --output /dev/null http://192.0.2.10:8000; }
all_is_the_services() { [ -z "$(find "$1" ! -user u1z)" ]; }
eventually() {
    for _ in $(seq 240); do
        if "$@"; then return; fi
        sleep 0.5
    done
    false
}

prepare_system() {
    # The kernel mounts /proc for a sandbox only where one is wholly visible, and nspawn covers parts of its own.
    mount --mkdir -t proc proc /run/whole-proc
    # A sandbox sets the limits of its own user namespace there.
    mount --bind /run/whole-proc/sys/user /proc/sys/user
    systemctl is-system-running --wait >/dev/null || true
    id pi &>/dev/null && return
    useradd --create-home --shell /bin/bash pi
    chmod 700 /home/pi
    echo 'pi ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/pi
}

a_fresh_install_is_off_and_not_failed() {
    quietly pi 'sudo apt install -y /u1z.deb'
    is u1z UnitFileState enabled
    is u1z ActiveState inactive
    is u1z NRestarts 0
    is u1z-firewall ActiveState active
    is u1z-firewall-refill.timer ActiveState active
    [ -z "$(systemctl list-units --failed --no-legend 'u1z*')" ]
    has "$(bash -c '. /usr/share/bash-completion/completions/u1z; complete -p u1z')" _u1z
}

the_units_are_sound() {
    [ -z "$(systemd-analyze verify /lib/systemd/system/u1z*.{service,timer} 2>&1 | tee /dev/stderr)" ]
    for unit in /lib/systemd/system/u1z*.service; do
        systemd-analyze security --offline=true --threshold=45 "$unit" | tail -n 1
    done
}

sudo_works_on_the_services_home() {
    quietly pi 'sudo u1z init'
    [ -f $home/.u1z/.env ]
    all_is_the_services /var/lib/u1z
    [ ! -e /root/u1z ]
    is u1z ActiveState inactive
    has "$(pi 'u1z search milk 2>&1 || true; rm -rf u1z')" 'sudo u1z'
    pi 'mkdir Pictures; sudo u1z allow Pictures; ln -s /srv Pictures/link'
    fails pi 'sudo u1z allow /home/pi 2>/dev/null'
    fails pi 'sudo u1z allow Pictures/link 2>/dev/null'
    sed -i '1i folders = ["/home/pi/Pictures"]' $home/.u1z/config.toml
}

the_service_has_written_a_shared_folder() {
    is u1z SubState running
    has "$(pi 'sudo u1z doctor --json --timeout 60 2>/dev/null || true' | jq -c '[.checks[] | select(.status == "ok").check]')" '"sandbox","firewall"'
    [ "$(pi 'cat Pictures/new.txt')" = 사진 ]
    all_is_the_services /var/lib/u1z
}

it_restarts_unless_a_person_is_needed() {
    local first
    first=$(systemctl show --value -p WatchdogTimestampMonotonic u1z)
    eventually fails is u1z WatchdogTimestampMonotonic "$first"
    systemctl kill --kill-whom=main --signal=KILL u1z
    eventually is u1z NRestarts 1
    eventually is u1z SubState running

    sed -i '1i mistake = 1' $home/.u1z/config.toml
    fails systemctl restart --quiet u1z 2>/dev/null
    is u1z ExecMainStatus 78
    is u1z SubState failed
    systemctl restart u1z-firewall
    has "$(nft list table inet u1z)" 192.0.2.10
    sed -i 1d $home/.u1z/config.toml
    systemctl restart u1z
}

the_firewall_binds_only_the_service() {
    python3 - <<'PYTHON'
import fcntl, socket, struct
set_address = 0x8916
fcntl.ioctl(socket.socket(), set_address, struct.pack("16sHH4s16x", b"lo:1", socket.AF_INET, 0, socket.inet_aton("192.0.2.10")))
PYTHON
    systemd-run --quiet --unit=shop python3 -m http.server --bind 192.0.2.10 --directory /srv 8000
    eventually reaches pi
    fails reaches u1z

    # No setting opens a payment host, and root reads no file on the service's behalf.
    cp -p $home/.u1z/.env /tmp/env
    echo 'CALDAV_URL=https://tosspayments.com' >>$home/.u1z/.env
    systemctl start u1z-firewall-refill
    [ -z "$(journalctl --quiet -u u1z-firewall-refill.service | tee /dev/stderr)" ]
    fails reaches u1z
    install -m 600 /dev/null /etc/only-root
    ln -sf /etc/only-root $home/.u1z/.env
    has "$(u1z firewall refill 2>&1)" 'Permission denied'
    mv /tmp/env $home/.u1z/.env

    for verb in start reload restart stop; do
        systemctl $verb nftables
        eventually fails reaches u1z
    done
    quietly pi 'sudo systemctl disable --now u1z-firewall'
    reaches u1z
    is u1z-firewall-refill.timer ActiveState inactive
    quietly pi 'sudo systemctl enable --now u1z-firewall'
    fails reaches u1z
}

files_that_a_person_names_work() {
    pi "printf '%s\r\n' BEGIN:VCALENDAR BEGIN:VEVENT UID:1 'DTSTART;VALUE=DATE:20300305' SUMMARY:생일 END:VEVENT END:VCALENDAR >in.ics"
    pi 'chmod 600 in.ics; sudo u1z calendar import in.ics; sudo u1z calendar export out.ics; grep -q 생일 out.ics'
    pi 'sudo u1z backup ~/u1z.tar.gz; tar -tf u1z.tar.gz >/dev/null; sudo u1z backup /mnt/u1z.tar.gz'
    pi "sudo systemctl stop u1z
        sudo mv -T $home $home.old
        sudo u1z restore u1z.tar.gz
        sudo -u u1z cp -p $home.old/.u1z/.env $home/.u1z/
        sudo systemctl start u1z"
    has "$(u1z calendar export)" 생일
    all_is_the_services /var/lib/u1z
    [ -z "$(find /home/pi /mnt /var/lib/u1z -name '.u1z-unfinished-*')" ]
}

an_upgrade_keeps_everything() {
    local before
    echo '존댓말만 써요.' >>$home/.u1z/prompt/BASE.md
    echo U1Z_LOG=debug >>/etc/default/u1z
    before=$(systemctl show --value -p MainPID u1z)
    md5sum /etc/default/u1z $home/.u1z/{.env,config.toml,prompt/*} $home/private/*/메모.txt >/sums
    quietly pi 'sudo apt install -y /next.deb'
    md5sum --check --quiet /sums
    is u1z SubState running
    fails is u1z MainPID "$before"
    has "$(u1z calendar export)" 생일
    fails reaches u1z

    systemctl disable --quiet --now u1z-firewall
    quietly apt-get install -y --reinstall /next.deb
    is u1z-firewall ActiveState inactive
    systemctl enable --quiet u1z-firewall
}

it_starts_at_boot() {
    eventually is u1z SubState running
    eventually is u1z-firewall-refill.timer ActiveState active
    has "$(nft list table inet u1z)" 192.0.2.10
}

a_home_can_be_anywhere() {
    systemctl stop u1z
    echo 'U1Z_HOME="/data/우리 집"' >>/etc/default/u1z
    systemctl start --no-block u1z
    eventually is u1z SubState auto-restart
    mkdir /data
    mv $home '/data/우리 집'
    eventually is u1z SubState running
    has "$(u1z calendar export)" 생일
    systemctl stop u1z
    mv '/data/우리 집' $home
    sed -i '$d' /etc/default/u1z
    systemctl start u1z
}

removing_keeps_the_data() {
    quietly pi 'sudo apt remove -y u1z'
    is u1z ActiveState inactive
    fails nft list table inet u1z 2>/dev/null
    quietly apt-get install -y /u1z.deb
    is u1z SubState running
    quietly pi 'sudo apt purge -y u1z'
    sed 1d /sums | md5sum --check --quiet
    all_is_the_services /var/lib/u1z
    [ -z "$(find /etc /usr /lib/ -name 'u1z*')" ]
    quietly pi 'sudo setfacl -R -x user:u1z,default:user:u1z Pictures; sudo rm -r /var/lib/u1z; sudo userdel --force u1z'
}

a_home_is_carried_over() {
    dpkg-deb --extract /u1z.deb /opt/built
    quietly apt-get install -y binutils
    quietly pi "/opt/built/usr/bin/u1z init
        /opt/built/usr/bin/u1z calendar import in.ics
        mkdir 사진
        touch u1z/mine.txt
        export PASSWORD_STORE_DIR=~/store
        echo 'PASSWORD_STORE_DIR=~/store' >>u1z/.u1z/.env
        sed -i '1i folders = [\"~/사진\"]' u1z/.u1z/config.toml
        for key in shop personal; do gpg --batch --passphrase '' --quick-generate-key \$key future-default default never; done
        pass init shop
        echo hunter2 | pass insert --multiline coupang"
    quietly pi 'export CARGO_TARGET_DIR=~/target; cd /src; . bootstrap/packages.sh; . bootstrap/service.sh
        install_service /opt/built/usr/bin/u1z; carry_home_over; carry_home_over'
    [ "$(find /home/pi/u1z -mindepth 1 -printf '%u %f')" = 'pi mine.txt' ]
    has "$(u1z calendar export)" 생일
    has "$(head -n 1 $home/.u1z/config.toml)" /home/pi/사진
    runuser -u u1z -- touch /home/pi/사진/new.jpg
    [ "$(pi 'cd /; sudo -u u1z -H pass show coupang')" = hunter2 ]
    quietly pi 'cd /; echo new | sudo -u u1z -H pass insert --multiline oasis'
    quietly pi "umask 077; sudo tar -C /var/lib/u1z --exclude='S.*' -cz .password-store .gnupg >~/u1z-passwords.tar.gz"
    fails runuser -u u1z -- gpg --list-secret-keys personal 2>/dev/null
    all_is_the_services /var/lib/u1z
}

a_home_on_a_disk_is_taken_over_in_place() {
    rm -r $home
    install -d -m 700 -o pi /media/pi
    quietly pi 'export U1Z_HOME=/media/pi/disk; u1z calendar import in.ics; touch /media/pi/disk/mine.txt
        cd /src; . bootstrap/packages.sh; . bootstrap/service.sh; carry_home_over'
    has "$(u1z calendar export)" 생일
    u1z is-set-up 2>/dev/null || [ $? = 1 ]
    all_is_the_services /media/pi/disk/.u1z
    fails all_is_the_services /media/pi/disk/mine.txt
}
