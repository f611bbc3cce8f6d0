//! What is mounted where, as this process sees it.

use std::path::PathBuf;

/// Where Linux mounts removable disks.
pub const DISK_FOLDERS: [&str; 3] = ["/mnt", "/media", "/run/media"];

/// The kernel's list, which differs after any mounting or unmounting.
pub(crate) fn table() -> String {
    String::from_utf8_lossy(&std::fs::read("/proc/self/mounts").unwrap_or_default()).into_owned()
}

pub fn points() -> Vec<PathBuf> {
    points_in(&table())
}

fn points_in(table: &str) -> Vec<PathBuf> {
    // The backslash is last, so that what it frees is not read again.
    let escapes = [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", "\\")];
    let unescaped =
        |point: &str| escapes.iter().fold(point.to_owned(), |point, (code, sign)| point.replace(code, sign));
    table.lines().filter_map(|line| line.split(' ').nth(1)).map(unescaped).map(PathBuf::from).collect()
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    #[test]
    fn a_mount_point_is_read_as_it_is_named() {
        let table =
            "/dev/root / ext4 rw 0 0\n/dev/sda1 /media/내\\040디스크 exfat rw 0 0\nx /mnt/a\\134040 tmpfs rw 0 0";
        assert_eq!(super::points_in(table), ["/", "/media/내 디스크", r"/mnt/a\040"].map(PathBuf::from));
    }
}
