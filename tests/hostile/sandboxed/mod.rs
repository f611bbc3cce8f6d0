//! Every scenario runs in namespaces of its own, with no route out and no disk but memory.

mod approval;
mod firewall;
mod hogs;
mod house;
mod internet;
mod network;
mod outside_content;
mod outside_files;
mod passwords;
mod privacy;
mod redaction;
mod trash;

use std::process::Command;

use house::House;

/// Set in the copy of the test that runs inside.
const INSIDE: &str = "U1Z_TEST_ISOLATED";

/// Every address that a scenario uses leads back to the test. The source address makes them seem another machine's.
const SET_UP: &str = r#"
PATH=$PATH:/usr/sbin:/sbin
ip link set lo up
for network in 203.0.113.0/24 192.168.0.0/24 169.254.7.0/24; do ip route add local $network dev lo src 127.0.0.1; done
mount -t tmpfs -o size=2048m disk /run
mkdir -p /run/homes "$(dirname "$(readlink -m /etc/resolv.conf)")"
echo 'nameserver 127.0.0.1' > /run/resolver
echo 'hosts: files dns' > /run/switch
[ -e /etc/resolv.conf ] || touch /etc/resolv.conf
mount --bind /run/resolver /etc/resolv.conf
mount --bind /run/switch /etc/nsswitch.conf
TMPDIR=/run/homes "$@"
"#;

/// Runs the calling test again inside the namespaces, where it gets a house whose server starts at first use.
/// Whatever it leaves running ends with them.
fn isolated(scenario: impl FnOnce(&mut House)) {
    if std::env::var_os(INSIDE).is_some() {
        return scenario(&mut House::new());
    }
    let mut command = Command::new("unshare");
    command.args(["--user", "--map-root-user", "--net", "--mount", "--pid", "--mount-proc", "--kill-child"]);
    command.args(["sh", "-ec", SET_UP, "sh"]).arg(std::env::current_exe().unwrap());
    let ran = command.args(["--exact", std::thread::current().name().unwrap()]).env(INSIDE, "1").output().unwrap();
    let said = String::from_utf8_lossy(&ran.stdout) + String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success() && said.contains(" 1 passed"), "{said}");
}
