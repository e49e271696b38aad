//! One way to write dates and times, whichever source they come from.

const DAY: i64 = 86_400_000;

/// A time of day or a duration, as in `07:30:00` or `36:00:00.250`.
pub fn time(milliseconds: i64) -> String {
    let sign = if milliseconds < 0 { "-" } else { "" };
    let seconds = milliseconds.unsigned_abs() / 1000;
    let clock = format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    match milliseconds.unsigned_abs() % 1000 {
        0 => clock,
        rest => format!("{clock}.{rest:03}"),
    }
}

#[cfg(feature = "workbooks")]
pub fn time_of_days(days: f64) -> String {
    time((days * DAY as f64).round() as i64)
}

/// A date such as `2025-01-31`, with its time of day unless that is midnight.
pub fn date(day: &str, milliseconds: i64) -> String {
    match milliseconds {
        0 => day.to_owned(),
        _ => format!("{day}T{}", time(milliseconds.min(DAY - 1))),
    }
}

/// The text for ISO 8601's `2025-01-31T07:30:00`, or for either half of it.
pub fn of_iso_date(text: &str) -> Option<String> {
    let whole = if text.contains(':') { ("", text) } else { (text, "0") };
    let (day, clock) = text.split_once('T').unwrap_or(whole);
    let parts = clock.trim_end_matches('Z').split(':').zip([3_600_000.0, 60_000.0, 1000.0]);
    let parts = parts.map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit));
    let milliseconds = parts.sum::<Option<f64>>()?.round() as i64;
    // A spreadsheet's day 0 stands for no day at all.
    Some(if matches!(day, "" | "1899-12-30") {
        time(milliseconds)
    } else {
        date(day, milliseconds)
    })
}

/// The text for ISO 8601's `PT07H30M00S`.
#[cfg(feature = "workbooks")]
pub fn of_iso_duration(text: &str) -> Option<String> {
    let mut rest = text.trim_start_matches('-').strip_prefix('P')?;
    let mut seconds = 0.0;
    for (letter, unit) in [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((number, after)) = rest.trim_start_matches('T').split_once(letter) {
            seconds += number.parse::<f64>().ok()? * unit;
            rest = after;
        }
    }
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    rest.is_empty().then(|| time((sign * seconds * 1000.0).round() as i64))
}

/// The text for a date, a time or both as people type them, if that leaves no doubt: `2027-03-01`,
/// `2027/3/1`, `1.3.2027`, `7:30` or `2027-03-01 07:30`.
pub fn of_typed(text: &str) -> Option<String> {
    if !text.starts_with(|it: char| it.is_ascii_digit()) {
        return None;
    }
    let whole = if text.contains(':') { ("", text) } else { (text, "0:00") };
    let (day, clock) = text.split_once(['T', ' ']).unwrap_or(whole);
    let seconds = match numbers(clock, ':')?[..] {
        [(hours, ..=2), (minutes @ ..60, 2)] => 3600 * hours + 60 * minutes,
        [(hours, ..=2), (minutes @ ..60, 2), (seconds @ ..60, 2)] => {
            3600 * hours + 60 * minutes + seconds
        }
        _ => return None,
    };
    if day.is_empty() {
        return Some(time(1000 * seconds));
    }
    let divider = day.chars().find(|it| "-/.".contains(*it))?;
    match (divider, &numbers(day, divider)?[..]) {
        (_, &[(year, 4), (month @ 1..=12, _), (day @ 1..=31, _)])
        | ('.', &[(day @ 1..=31, _), (month @ 1..=12, _), (year, 4)]) => {
            Some(date(&format!("{year:04}-{month:02}-{day:02}"), 1000 * seconds))
        }
        _ => None,
    }
}

/// Whether it is a date such as `3/1/2027` or `01.03.27`, whose parts could be in another order.
pub fn is_doubtful_date(text: &str) -> bool {
    let day = text.split(' ').next().unwrap_or(text);
    let has_three_parts = |divider| {
        matches!(numbers(day, divider).as_deref(), Some([(_, ..=2), (_, ..=2), (_, 2 | 4)]))
    };
    "-/.".chars().any(has_three_parts) && of_typed(text).is_none()
}

/// The whole numbers between the dividers, each with its number of digits.
fn numbers(text: &str, divider: char) -> Option<Vec<(i64, usize)>> {
    let number = |part: &str| Some((part.parse::<u16>().ok()?.into(), part.len()));
    text.split(divider).map(number).collect()
}
