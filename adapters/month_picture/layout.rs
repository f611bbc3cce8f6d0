//! Which events of a week get which of its lines.

use std::ops::Range;

use chrono::{Days, NaiveDate};
use u1z_core::calendar::MonthEvent;

use super::text::wrap;

/// In ems. Five Korean letters fit, which is what a phone can still show at a readable size.
const TITLE_WIDTH: f32 = 5.3;
const COLUMN_WIDTH: f32 = 5.7;
/// Under a day's number.
const MOST_LINES: usize = 7;
/// Of those, for events over several days.
const MOST_BARS: usize = 4;

/// How much room a day gives each of its events. The first that fits is taken.
#[derive(Clone, Copy)]
struct Room {
    time: bool,
    title_lines: usize,
}

const ROOMS: [Room; 4] = [
    Room { time: true, title_lines: 3 },
    Room { time: true, title_lines: 2 },
    Room { time: false, title_lines: 2 },
    Room { time: false, title_lines: 1 },
];

pub struct Week<'a> {
    pub blocks: Vec<Block<'a>>,
    /// For each day, how many of its lines are taken.
    pub used: [usize; 7],
    /// For each day, how many events had no room. They are counted on the line after `used`.
    pub left_out: [usize; 7],
}

pub struct Block<'a> {
    pub event: &'a MonthEvent,
    pub columns: Range<usize>,
    pub first_line: usize,
    /// On a line of its own, above the title.
    pub time: Option<String>,
    pub title: Vec<String>,
}

impl<'a> Week<'a> {
    pub fn lay_out(sunday: NaiveDate, events: &'a [MonthEvent]) -> Self {
        let mut week = Self { blocks: Vec::new(), used: [0; 7], left_out: [0; 7] };
        let column = |day: NaiveDate| (day - sunday).num_days().clamp(0, 6) as usize;
        let touching = |event: &&MonthEvent| *event.days.start() < sunday + Days::new(7) && *event.days.end() >= sunday;
        let (single, long): (Vec<_>, Vec<_>) =
            events.iter().filter(touching).partition(|event| event.days.start() == event.days.end());
        for event in long {
            week.add_bar(event, column(*event.days.start())..column(*event.days.end()) + 1);
        }
        for day in 0..7 {
            week.fill_day(day, single.iter().copied().filter(|event| column(*event.days.start()) == day).collect());
        }
        week
    }

    pub fn lines(&self) -> usize {
        (0..7).map(|day| self.used[day] + usize::from(self.left_out[day] > 0)).max().unwrap_or(0)
    }

    /// Bars come by their start, so a line is free if its last bar has ended.
    fn add_bar(&mut self, event: &'a MonthEvent, columns: Range<usize>) {
        let is_free =
            |line: &usize| !self.blocks.iter().any(|bar| bar.first_line == *line && bar.columns.end > columns.start);
        let Some(first_line) = (0..MOST_BARS).find(is_free) else {
            return self.left_out[columns].iter_mut().for_each(|count| *count += 1);
        };
        self.used[columns.clone()].iter_mut().for_each(|used| *used = (*used).max(first_line + 1));
        let width = TITLE_WIDTH + COLUMN_WIDTH * (columns.len() - 1) as f32;
        self.blocks.push(Block { event, columns, first_line, time: None, title: wrap(&event.title, width, 1) });
    }

    fn fill_day(&mut self, day: usize, mut events: Vec<&'a MonthEvent>) {
        let mut free = MOST_LINES - self.used[day];
        if self.left_out[day] > 0 || events.len() > free {
            free -= 1;
            self.left_out[day] += events.len().saturating_sub(free);
            events.truncate(free);
        }
        let blocks_in =
            |room: Room| -> Vec<_> { events.iter().map(|event| Block::on_one_day(event, day, room)).collect() };
        let fits = |blocks: &Vec<Block>| blocks.iter().map(Block::lines).sum::<usize>() <= free;
        for block in ROOMS.into_iter().map(blocks_in).find(fits).unwrap_or_default() {
            let first_line = self.used[day];
            self.used[day] += block.lines();
            self.blocks.push(Block { first_line, ..block });
        }
    }
}

impl<'a> Block<'a> {
    fn on_one_day(event: &'a MonthEvent, day: usize, room: Room) -> Self {
        let time = event.time.filter(|_| room.time).map(|time| time.format("%-H:%M").to_string());
        Self {
            event,
            columns: day..day + 1,
            first_line: 0,
            time,
            title: wrap(&event.title, TITLE_WIDTH, room.title_lines),
        }
    }

    pub fn lines(&self) -> usize {
        usize::from(self.time.is_some()) + self.title.len()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use u1z_core::calendar::Colour;

    use super::*;

    #[test]
    fn every_event_is_drawn_or_counted_and_none_covers_another() {
        let (sunday, mut random) = (NaiveDate::from_ymd_opt(2027, 3, 7).unwrap(), fastrand::Rng::with_seed(1));
        for _ in 0..200 {
            let mut events: Vec<_> = (0..random.usize(..60))
                .map(|_| {
                    let first = sunday - Days::new(3) + Days::new(random.u64(..12));
                    let days = first..=first + Days::new(random.u64(..20).saturating_sub(14));
                    let (title, time) = ("가나 다".repeat(random.usize(1..6)), random.bool().then(Default::default));
                    MonthEvent { title, days, time, colours: vec![Colour::Family], restricted: false }
                })
                .collect();
            events.sort_by_key(|event| *event.days.start());
            let (week, mut taken) = (Week::lay_out(sunday, &events), HashSet::new());
            assert!(week.lines() <= MOST_LINES);
            for (column, day) in sunday.iter_days().take(7).enumerate() {
                let drawn: Vec<_> = week.blocks.iter().filter(|block| block.columns.contains(&column)).collect();
                let happening = events.iter().filter(|event| event.days.contains(&day)).count();
                assert_eq!(drawn.len() + week.left_out[column], happening);
                for line in drawn.iter().flat_map(|block| block.first_line..block.first_line + block.lines()) {
                    assert!(line < week.used[column] && taken.insert((column, line)));
                }
            }
        }
    }
}
