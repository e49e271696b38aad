//! The one rule that rations every technique that may gain nothing: a token bucket of effort.
//!
//! A technique earns a share of the effort that is spent around it, and also earns whatever it
//! saves. It runs while it has earned more than it has spent. So a technique that gains runs
//! freely, and one that gains nothing costs no more than its share.

/// One lucky run must not pay for more than this many that find nothing.
const MOST_RUNS_PAID_FOR: u64 = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Credit {
    /// The effort at which it began to earn.
    opened: u64,
    /// What it has spent, less what it has gained or was granted.
    debt: i64,
}

impl Credit {
    /// A credit that starts to earn at the effort `now`. The `grant` pays for the first few runs,
    /// so that the technique can show its worth.
    pub fn new(now: u64, grant: u64) -> Self {
        Self { opened: now, debt: -(grant as i64) }
    }

    /// What the technique may spend, if it has this share of the effort up to `now`.
    #[inline]
    pub fn allowance(&self, now: u64, share: f64) -> u64 {
        (share * now.saturating_sub(self.opened) as f64 - self.debt as f64) as u64
    }

    /// The effort at which this share will have paid off the debt.
    #[inline]
    pub fn due(&self, share: f64) -> u64 {
        self.opened.saturating_add((self.debt as f64 / share) as u64)
    }

    /// Whether a technique that has no share may run. It earns only by running, so once this is
    /// false it stays false.
    #[inline(always)]
    pub fn is_in_funds(&self) -> bool {
        self.debt < 0
    }

    /// Accounts for a run that took the effort `spent`, and saved the effort `gained`.
    #[inline]
    pub fn pay(&mut self, spent: u64, gained: u64) {
        self.debt += spent as i64 - gained.min(MOST_RUNS_PAID_FOR * spent) as i64;
    }
}

#[cfg(test)]
mod tests {
    use super::Credit;

    /// How often a technique with a tenth of the effort runs, at 100 a run, beside other work of
    /// 90,000.
    fn runs(gained: u64) -> u64 {
        let mut credit = Credit::new(0, 0);
        let mut now = 0;
        let mut runs = 0;
        for _ in 0..900 {
            now += 100;
            if credit.allowance(now, 0.1) >= 100 {
                credit.pay(100, gained);
                now += 100;
                runs += 1;
            }
        }
        runs
    }

    #[test]
    fn a_technique_keeps_to_its_share_unless_it_gains() {
        assert!((98..=100).contains(&runs(0)), "{}", runs(0));
        assert!(runs(100) > 880);
    }

    #[test]
    fn one_lucky_run_pays_for_few_others() {
        let mut credit = Credit::new(0, 0);
        credit.pay(100, u64::MAX);
        assert_eq!(credit.allowance(0, 0.0), 1500);
    }
}
