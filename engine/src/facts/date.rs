use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::source::StrExt;

/// A day, written `YYYY-MM-DD`. The engine reads no clock, so the caller says what day it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Date(jiff::civil::Date);

// jiff does the calendar. Its parsers are left out, since they would add 39 KB to the gzipped wasm.
impl Date {
    /// For constants, where a day that does not exist stops the build.
    pub(crate) const fn new(year: i16, month: i8, day: i8) -> Self {
        Self(jiff::civil::date(year, month, day))
    }

    pub(crate) fn checked(year: u16, month: i8, day: i8) -> Option<Self> {
        jiff::civil::Date::new(year.try_into().ok()?, month, day).ok().map(Self)
    }

    /// Reads the date at the start of a timestamp.
    pub(crate) fn from_timestamp(text: &str) -> Option<Self> {
        let [year, month, day] = [0..4, 5..7, 8..10].map(|digits| {
            let mut digits = text.as_bytes().get(digits)?.iter();
            digits
                .try_fold(0, |number: u16, digit| digit.is_ascii_digit().then(|| number * 10 + u16::from(digit - b'0')))
        });
        Self::checked(year?, month? as i8, day? as i8).filter(|_| text.byte(4) == b'-' && text.byte(7) == b'-')
    }

    /// Negative where `earlier` is in fact later.
    pub(crate) fn days_since(self, earlier: Self) -> i64 {
        self.0.duration_since(earlier.0).as_hours() / 24
    }
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_timestamp(text)
            .filter(|_| text.len() == 10)
            .ok_or_else(|| Error::InvalidOption { message: format!("{text:?} is not a date of the form YYYY-MM-DD") })
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.0.year(), self.0.month(), self.0.day())
    }
}

#[cfg(test)]
mod tests {
    use super::Date;

    #[test]
    fn only_real_days_parse() {
        assert_eq!("2024-02-29".parse(), Ok(Date::new(2024, 2, 29)));
        for wrong in ["2026-02-29", "2026-13-01", "2026-1-5", "2026/01/05", "25.12.2026", ""] {
            assert!(wrong.parse::<Date>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn counts_days_across_a_leap_year() {
        assert_eq!(Date::new(2025, 1, 1).days_since(Date::new(2023, 12, 31)), 367);
    }
}
