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
