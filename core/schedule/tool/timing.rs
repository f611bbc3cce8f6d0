//! When a job comes, from the arguments `at`, `repeat`, `times`, `cron` and `holidays`.

use chrono::{DateTime, NaiveDateTime, NaiveTime, SubsecRound, TimeDelta, Timelike, Utc};

use super::args::{Args, clears};
use super::{retiming, rrule};
use crate::calendar::{Rule, When, parse_time};
use crate::schedule::Schedule;
use crate::schedule::job::{Job, TASK_GAP};
use crate::schedule::occurrence::Occurrence;
use crate::schedule::repeat::{Repeat, StoredRule};
use crate::tool::ToolError;

const LONGEST_RULE: usize = 300;
/// Over two days of the most frequent task, so that every gap in a rule shows, across midnight too.
const GAPS_CHECKED: usize = 200;
const GAPS_CHECKED_FOR: TimeDelta = TimeDelta::days(40);

pub(super) struct Timing {
    pub repeat: Option<Repeat>,
    pub due: DateTime<Utc>,
}

/// The job that is being changed.
#[derive(Clone, Copy)]
pub(super) struct Existing<'a> {
    pub job: &'a Job,
    pub latest: Option<&'a Occurrence>,
}

impl Schedule {
    pub(super) fn timing_of(
        &self,
        args: &Args,
        existing: Option<Existing>,
        is_task: bool,
    ) -> Result<Timing, ToolError> {
        let (at, now) = (args.when(self.time.zone)?, self.now());
        let job = existing.map(|existing| existing.job);
        let Some(mut repeat) = self.repeat_of(args, at, job)? else {
            if args.holidays.is_some_and(|holidays| holidays.meaning().is_some()) {
                return Err(ToolError::new("`holidays` needs `repeat`."));
            }
            if !args.times_of_day()?.is_empty() {
                return Err(ToolError::new("`times` needs `repeat`. For a single time, give only `at`."));
            }
            return Ok(Timing { repeat: None, due: self.single_time(args, at, job)? });
        };
        if repeat.moves() && repeat.times.is_empty() {
            return Err(ToolError::new("`holidays` can only be `skip` for a rule that counts hours or minutes."));
        }
        if let Some(existing) = existing
            && let Some(old) = &existing.job.setup.repeat
        {
            retiming::follow_times(&mut repeat, old, self.had_today(existing, at));
        }
        let Some(due) = repeat.after(now, &self.time).next() else {
            let why = if repeat.until.is_some() { "it ends before it would come" } else { "no date fits it" };
            return Err(ToolError(format!("That rule never comes: {why}. It is now {}.", self.stamp(now))));
        };
        if is_task && self.is_too_frequent(&repeat, due) {
            return Err(ToolError(format!("A task can run at most every {} minutes.", TASK_GAP.num_minutes())));
        }
        Ok(Timing { repeat: Some(repeat), due })
    }

    fn single_time(&self, args: &Args, at: Option<When>, job: Option<&Job>) -> Result<DateTime<Utc>, ToolError> {
        let due = match (at, job) {
            // As written, since an offset tells the two 01:30s of an autumn night apart.
            (Some(When::Time(local)), _) => {
                let written = args.at.as_deref().and_then(|at| parse_time(at, self.time.zone));
                written.map_or_else(|| self.time.instant(local), |time| time.trunc_subsecs(3))
            }
            (Some(When::Day(day)), Some(job)) => self.time.instant(day.and_time(self.time.local(job.due).time())),
            (Some(When::Day(_)), None) => return Err(ToolError::new("`at` needs a time too, as in 2027-03-05T07:30.")),
            (None, Some(job)) => job.due,
            (None, None) => return Err(ToolError::new("Give `at`, and `repeat` if it repeats.")),
        };
        if due <= self.now() {
            return Err(ToolError(format!(
                "{} is in the past. It is now {}.",
                self.stamp(due),
                self.stamp(self.now())
            )));
        }
        Ok(due)
    }

    fn repeat_of(&self, args: &Args, at: Option<When>, job: Option<&Job>) -> Result<Option<Repeat>, ToolError> {
        let old = job.and_then(|job| job.setup.repeat.as_ref());
        let holidays = args.holidays.map_or(old.and_then(|old| old.holidays), |holidays| holidays.meaning());
        let kept = |repeat: Repeat| Repeat {
            holidays,
            until: old.and_then(|old| old.until),
            except: old.map(|old| old.except.clone()).unwrap_or_default(),
            ..repeat
        };
        let old_rule =
            || old.map(|old| kept(at.map_or_else(|| old.clone(), |at| retiming::moved(old, at, &self.time))));
        let given_times = args.times_of_day()?;
        let at_given_times = |repeat: Repeat| retiming::with_times(repeat, &given_times, at);
        let bad_rule = |cause: String| ToolError(format!("Bad `repeat`: {cause}."));
        let (rule, repeat) = match (args.repeat.as_deref(), args.cron.as_deref()) {
            (Some(_), Some(_)) => return Err(ToolError::new("Give `repeat` or `cron`, not both.")),
            (None, None) => return old_rule().map(at_given_times).transpose(),
            (Some(rule), _) | (_, Some(rule)) if clears(rule) => return Ok(None),
            (Some(rule), _) | (_, Some(rule)) if rule.len() > LONGEST_RULE => {
                return Err(ToolError(format!("A rule has at most {LONGEST_RULE} characters.")));
            }
            (_, Some(line)) => {
                let start = at.map_or(NaiveDateTime::from(self.today()), When::local);
                return at_given_times(kept(Repeat::from_cron(line, start).map_err(ToolError)?)).map(Some);
            }
            (Some(end), _) if is_only_an_end(end) => {
                let repeat = old_rule().ok_or_else(|| bad_rule("it needs FREQ".into()))?;
                (format!("FREQ=DAILY;{end}").parse::<Rule>().map_err(bad_rule)?, repeat)
            }
            (Some(rule), _) => {
                let rule: Rule = rule.parse().map_err(bad_rule)?;
                let (start, old_times) = self.start_and_times(job);
                let times = if given_times.is_empty() { &old_times } else { &given_times };
                let repeat = rrule::repeat_of(&rule, &rrule::Defaults { at, start, times });
                (rule, kept(repeat.map_err(bad_rule)?))
            }
        };
        let repeat = at_given_times(repeat)?;
        let counted_from = at.map_or(self.time.local(self.now()), When::local);
        let end = rrule::end_of(&rule, &repeat, counted_from, &self.time).map_err(bad_rule)?;
        Ok(Some(Repeat { until: end.unwrap_or(repeat.until), ..repeat }))
    }

    /// What a new rule keeps of the job.
    fn start_and_times(&self, job: Option<&Job>) -> (NaiveDateTime, Vec<NaiveTime>) {
        match job.map(|job| (&job.setup.repeat, self.time.local(job.due))) {
            Some((Some(repeat), _)) => (repeat.start, repeat.times.clone()),
            Some((None, due)) => (due, vec![due.time()]),
            None => {
                let now = self.time.local(self.now()).trunc_subsecs(0);
                (now.with_second(0).unwrap_or(now), Vec::new())
            }
        }
    }

    /// The occurrence that came today, unless it is still open and `at` asks for it again later today.
    fn had_today(&self, Existing { job, latest }: Existing, at: Option<When>) -> Option<NaiveDateTime> {
        let is_open = latest.is_some_and(|latest| !latest.progress.is_done());
        let is_asked_again = is_open && at.is_some_and(|at| at.day() == self.today());
        Some(self.time.local(job.last)).filter(|last| job.runs > 0 && last.date() == self.today() && !is_asked_again)
    }

    fn is_too_frequent(&self, repeat: &Repeat, first: DateTime<Utc>) -> bool {
        let later = repeat.after(first, &self.time).take_while(|time| *time < first + GAPS_CHECKED_FOR);
        let times: Vec<_> = [first].into_iter().chain(later).take(GAPS_CHECKED).collect();
        times.windows(2).any(|pair| pair[1] - pair[0] < TASK_GAP)
    }

    /// A word for the model if `at` names a day on which the unchanged rule doesn't come.
    pub(super) fn day_remark(&self, args: &Args, repeat: &Repeat) -> Option<String> {
        let When::Time(at) = args.when(self.time.zone).ok()?? else { return None };
        let keeps_its_rule = args.repeat.is_none() && args.cron.is_none();
        if !keeps_its_rule || at.date() <= self.today() || retiming::comes_at(repeat, at, &self.time) {
            return None;
        }
        let rules: Vec<_> = repeat.rules.iter().map(|StoredRule(rule)| rule.to_string()).collect();
        Some(format!("Its days are still those of {}. Give `repeat` to change them.", rules.join(" and ")))
    }
}

/// `UNTIL=20270312`, which moves the end of the rule that a job has.
fn is_only_an_end(rule: &str) -> bool {
    let rule = rule.trim().to_uppercase();
    (rule.starts_with("UNTIL=") || rule.starts_with("COUNT=")) && !rule.contains(';')
}
