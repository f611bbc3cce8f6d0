//! Which nightly backups stay. Every list here is in the order of making, whatever the clock said.

use chrono::NaiveDate;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptBackup<Id> {
    pub id: Id,
    pub night: NaiveDate,
    /// It lacks no file.
    pub complete: bool,
}

/// `is_unchanged` says whether the home is as `newest` has it. One that is dated in the future is replaced anyway.
pub fn needs_backup<Id>(newest: &KeptBackup<Id>, tonight: NaiveDate, is_unchanged: bool) -> bool {
    newest.night > tonight || newest.night < tonight && !is_unchanged
}

/// Those beyond the last `keep`. The last complete one stays, or a week without a disk would lose that disk's files.
pub fn rotated_out<Id>(backups: &[KeptBackup<Id>], keep: usize) -> Vec<&KeptBackup<Id>> {
    let last_complete = backups.iter().rposition(|backup| backup.complete);
    let older = backups.iter().enumerate().take(backups.len().saturating_sub(keep.max(1)));
    older.filter(|(index, _)| Some(*index) != last_complete).map(|(_, backup)| backup).collect()
}

/// The next to go while they take too much room together.
pub fn spare_for_size<Id>(backups: &[KeptBackup<Id>]) -> Option<&KeptBackup<Id>> {
    rotated_out(backups, 1).first().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn night(day: u32) -> NaiveDate {
        NaiveDate::from_ymd_opt(2027, 3, day).unwrap()
    }

    /// Backups of these nights, of which the first `complete` lack nothing.
    fn made(days: &[u32], complete: usize) -> Vec<KeptBackup<u32>> {
        let backup = |(index, &id)| KeptBackup { id, night: night(id), complete: index < complete };
        days.iter().enumerate().map(backup).collect()
    }

    fn gone(backups: &[KeptBackup<u32>], keep: usize) -> Vec<u32> {
        rotated_out(backups, keep).iter().map(|backup| backup.id).collect()
    }

    #[test]
    fn the_first_made_go_first_whatever_their_dates() {
        assert_eq!(gone(&made(&[1, 2, 3, 4], 4), 2), [1, 2]);
        assert_eq!(gone(&made(&[31, 2, 3, 1], 4), 3), [31]);
        assert_eq!(gone(&made(&[1, 2], 2), 7), [0; 0]);
    }

    #[test]
    fn the_last_complete_one_outlasts_the_nights_without_its_disk() {
        assert_eq!(gone(&made(&[1, 2, 3, 4, 5], 2), 2), [1, 3]);
        assert_eq!(spare_for_size(&made(&[1, 2, 3], 1)).unwrap().id, 2);
        assert_eq!(spare_for_size(&made(&[1, 2], 1)), None);
    }

    #[test]
    fn a_night_needs_one_backup_if_the_home_or_the_clock_has_changed() {
        let newest = &made(&[10], 1)[0];
        for (tonight, is_unchanged, needed) in
            [(10, false, false), (11, true, false), (11, false, true), (9, true, true)]
        {
            assert_eq!(needs_backup(newest, night(tonight), is_unchanged), needed, "{tonight}");
        }
    }
}
