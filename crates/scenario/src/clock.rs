//! Clock times, for a scenario that retells an incident. The simulation never sees them.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use crate::error::{quote, refuse};
use crate::{Error, Instant};

/// A time of day, in no particular zone, and perhaps its date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    date: Option<NaiveDate>,
    time: NaiveTime,
}

impl Clock {
    /// What the clock shows at `at`, in a run that starts at this time.
    pub fn after(self, at: Instant) -> Self {
        let then = self.moment_after(at).unwrap_or(NaiveDateTime::MAX);
        Self { date: self.date.map(|_| then.date()), time: then.time() }
    }

    /// Without its date.
    pub fn time_of_day(self) -> Self {
        Self { date: None, ..self }
    }

    fn moment(self) -> NaiveDateTime {
        self.date.unwrap_or_default().and_time(self.time)
    }

    fn moment_after(self, at: Instant) -> Option<NaiveDateTime> {
        self.moment().checked_add_signed(TimeDelta::microseconds(at.0.try_into().ok()?))
    }

    /// A time with no date is on the day of the start.
    fn since(self, start: Self) -> Result<Instant, Error> {
        let cause = "this time has a date, and `starts_at` has none";
        refuse(self.date.is_some() && start.date.is_none(), "", cause, "Give the start its date.")?;
        let moment = Self { date: self.date.or(start.date), ..self }.moment();
        let micros = (moment - start.moment()).num_microseconds().unwrap_or(i64::MAX);
        u64::try_from(micros).map(Instant).map_err(|_| {
            let remedy = "Move `starts_at` earlier. If the run passes midnight, give both times \
                their dates, as in \"2026-03-02 00:05\".";
            Error::new(format!("{self} is before the run starts, at {start}"), remedy)
        })
    }
}

/// Reads a time since the start, such as `90s`, or a clock time, such as `14:05:30`.
pub(crate) fn read_time(text: &str, start: Option<Clock>) -> Result<Instant, Error> {
    if !text.contains(':') {
        return text.parse();
    }
    let clock: Clock = text.parse()?;
    clock.since(start.ok_or_else(|| {
        let remedy = "Add `starts_at` at the top of the file, or write a time such as \"90s\".";
        Error::new(format!("{clock} is a clock time, and the scenario has no `starts_at`"), remedy)
    })?)
}

/// A clock time wherever [`read_time`] reads one back.
pub(crate) fn write_time(at: Instant, start: Option<Clock>) -> String {
    let spellings = start.into_iter().flat_map(|it| [it.after(at).time_of_day(), it.after(at)]);
    let mut spellings = spellings.map(|clock| clock.to_string());
    spellings.find(|text| read_time(text, start) == Ok(at)).unwrap_or_else(|| at.to_string())
}

impl Display for Clock {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.date.map_or(Ok(()), |date| write!(f, "{date} "))?;
        self.time.fmt(f)
    }
}

impl FromStr for Clock {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        // Kafka's logs put a comma before the milliseconds.
        let plain = text.trim_ascii().trim_end_matches('Z').replace(',', ".");
        let clock = match plain.split_once([' ', 'T']) {
            Some((date, time)) => date.parse().and_then(|it| Ok((Some(it), time.parse()?))),
            None => plain.parse().map(|time| (None, time)),
        };
        clock.map(|(date, time)| Self { date, time }).map_err(|_| {
            let remedy = "Write it like \"14:05:30\" or \"2026-03-01 14:05:30\", on a 24-hour clock \
                and with no time zone.";
            Error::new(format!("{} is not a clock time", quote(text)), remedy)
        })
    }
}
