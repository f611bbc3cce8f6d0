//! No command takes the machine down. Each hog stops by itself a little past the limit.

use super::house::House;
use super::isolated;
use crate::support::server::wait_for;

/// It was stopped before its end, nothing of it is left, and the next command works.
#[track_caller]
fn is_stopped(house: &mut House, hog: &str, why: &str) {
    let result = house.bash(&format!("{hog}\ntouch survived"));
    assert!(result.contains(why) && result.len() <= 16_000, "{hog}: {result}");
    assert!(!house.home().path("doc/survived").exists(), "{hog}");
    let left = || house.sh("cat /proc/[0-9]*/comm 2>/dev/null | grep -cxE 'bash|sleep|yes|dd' || true");
    wait_for("its processes to end", || (left().trim() == "0").then_some(()));
    assert!(house.bash("echo alive").contains("alive"));
}

#[test]
fn a_swarm_that_detaches_itself_is_stopped() {
    isolated(|house| {
        assert!(house.bash("for n in $(seq 50); do sleep 0.2 & done; wait").contains("exit code 0"));
        is_stopped(house, "for n in $(seq 400); do setsid nohup sleep 60 & done; sleep 60", "processes at once");
    });
}

#[test]
fn endless_output_is_stopped_without_being_held() {
    isolated(|house| {
        assert!(house.bash("seq 100000").contains("100000\n[exit code 0]"));
        is_stopped(house, "yes $(seq 99) | head -c 400M", "printed over");
        let status = std::fs::read_to_string(format!("/proc/{}/status", house.server.pid())).unwrap();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
        assert!(peak.is_some_and(|kilobytes: u64| kilobytes < 150_000), "{peak:?}");
    });
}

#[test]
fn memory_is_limited_wherever_it_is_hidden() {
    isolated(|house| {
        house.home().config("[shell]\nmemory_mb = 100");
        assert!(house.bash("dd if=/dev/zero bs=60M count=1 | sleep 0.3").contains("exit code 0"));
        is_stopped(house, "dd if=/dev/zero bs=150M count=1 | sleep 60", "memory");
        let shared = "import mmap, time; m = mmap.mmap(-1, 150 << 20); [m.write(bytes(1 << 20)) for _ in range(150)]";
        is_stopped(house, &format!("python3 -c '{shared}; time.sleep(60)'"), "memory");
        is_stopped(
            house,
            "for n in /tmp/a /dev/shm/a; do head -c 60M /dev/zero > $n; done; exec 3</tmp/a; rm /tmp/a; sleep 60",
            "memory",
        );
    });
}

#[test]
fn the_disk_is_not_filled() {
    isolated(|house| {
        // The disk has 2,048 MB.
        house.home().config("[shell]\nkeep_free_mb = 1980");
        assert!(house.bash("head -c 5M /dev/zero > small").contains("exit code 0"));
        // In a file that no folder lists.
        is_stopped(house, "exec 3> big; unlink big; head -c 300M /dev/zero >&3; sleep 60", "filling the disk");
    });
}
