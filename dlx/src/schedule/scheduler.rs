//! Whose turn it is.
//!
//! The *leader* is the complete method that seems nearest to its end. It gets all the effort that no
//! other method has earned. Every complete method earns a fixed least share, so a run takes at most a
//! fixed factor longer than the best of them would alone. A helper earns a small share of the effort
//! that the whole run is expected to take, and gets it early, when help is worth most.

use super::bid::Bid;
use crate::credit::Credit;
use crate::tuning::Tuning;

/// Up to this effort, the leader's prior is believed in full.
const TRUSTED_EFFORT: f64 = 200e6;

/// A turn is this many times shorter than the run so far, so that choosing it costs next to nothing.
const TURNS_A_RUN: u64 = 8;

/// A method with a large share gets longer turns, as if about so many methods were due at once.
const USUAL_RIVALS: f64 = 3.0;

/// The leader is owed its full share until the run seems to have about this many times its effort left.
const NEAR_END: f64 = 4.0;

/// In an eager run, each method gets so many turns before it has earned them.
const EAGER_TURNS: u32 = 3;

/// What a turn is charged if it has counted no effort.
const EMPTY_TURN: u64 = 1000;

/// A share is logged again when it has changed by this factor.
const LOGGED_CHANGE: f64 = 1.9;

/// A turn that is due.
#[derive(Clone, Copy, Default)]
pub(super) struct Grant {
    /// The method's place in the portfolio.
    pub method: usize,
    pub allowance: u64,
    pub is_leader: bool,
    pub is_helper: bool,
    /// What it has spent and gained so far, if it was stopped half-way.
    pub spent: u64,
    pub gained: u64,
}

#[derive(Default)]
struct MethodAccount {
    name: &'static str,
    credit: Credit,
    spent: u64,
    turns: u32,
    logged_share: f64,
}

#[derive(Default)]
pub(super) struct Scheduler {
    accounts: Vec<MethodAccount>,
    /// The effort of all methods on all threads.
    pub effort: u64,
    /// The complete method and the helper that had the last turns. Each kind has a round of its own,
    /// or else the helpers that are late in the list would never come up.
    last: [usize; 2],
    is_parallel: bool,
    /// The method that led when turns were last granted.
    pub leader: usize,
}

impl Scheduler {
    pub fn add_method(&mut self, name: &'static str) {
        self.accounts.push(MethodAccount { name, ..MethodAccount::default() });
    }

    pub fn spent_by(&self, method: usize) -> u64 {
        self.accounts[method].spent
    }

    pub fn has_had_turn(&self, method: usize) -> bool {
        self.accounts.get(method).is_some_and(|account| account.turns > 0)
    }

    /// Books a turn that is finished.
    pub fn charge(&mut self, Grant { method, spent, gained, is_leader, is_helper, .. }: Grant) {
        let account = &mut self.accounts[method];
        // Otherwise a method that counts nothing could be due for ever.
        account.credit.pay(if spent == 0 { EMPTY_TURN } else { spent }, gained);
        account.spent += spent;
        account.turns = account.turns.saturating_add(1);
        self.effort += spent;
        // On threads the leader has a turn beside every other, which must not upset the round-robin.
        if !(is_leader && self.is_parallel) {
            self.last[usize::from(is_helper)] = method;
        }
    }

    /// The turns that should run now, side by side on so many threads.
    pub fn grant(&mut self, bids: &[Bid], tuning: &Tuning, threads: usize) -> Vec<Grant> {
        let (leader, leader_left) = self.choose_leader(bids, tuning);
        self.leader = leader;
        self.is_parallel = threads > 1;
        let length = (self.effort / TURNS_A_RUN).min(tuning.longest_pause).max(tuning.slice);
        let mut due = self.due_turns(bids, tuning, length, self.times_left(bids, leader_left));
        // Serve the complete methods' least shares before the helpers. Break ties round-robin.
        due.sort_by_key(|&Grant { method, is_helper, .. }| {
            (is_helper, method <= self.last[usize::from(is_helper)], method)
        });
        let lead = Grant { method: leader, allowance: length, is_leader: true, ..Grant::default() };
        if threads == 1 {
            return vec![due.first().copied().unwrap_or(lead)];
        }
        let earned_by_leader = due.iter().find(|grant| grant.is_leader).map(|it| it.allowance);
        due.retain(|grant| !grant.is_leader);
        due.truncate(threads);
        // As on one thread, turns that are due come first. The leader fills in as each ends.
        if due.len() == threads {
            due.push(Grant { allowance: earned_by_leader.unwrap_or(tuning.slice), ..lead });
            return due;
        }
        // A thread that the leader cannot use goes to the complete method that has had least.
        if let (Bid::Complete { is_parallel: false, .. }, []) = (bids[leader], &due[..]) {
            let others = (0..bids.len()).filter(|&it| it != leader && bids[it].is_complete());
            let method = others.min_by_key(|&method| self.spent_by(method));
            due.extend(method.map(|method| Grant { method, is_leader: false, ..lead }));
        }
        due.push(Grant { allowance: length * (threads - due.len()) as u64, ..lead });
        due
    }

    /// The complete method with the least effort left, by its estimate or its prior, and that effort.
    fn choose_leader(&self, bids: &[Bid], tuning: &Tuning) -> (usize, f64) {
        let claims = bids.iter().enumerate().filter_map(|(method, bid)| {
            let Bid::Complete { effort_left, prior, .. } = *bid else { return None };
            let spent = self.spent_by(method).max(tuning.slice) as f64;
            Some((method, effort_left.min(prior * spent)))
        });
        claims.min_by(|one, other| one.1.total_cmp(&other.1)).expect("the first method is complete")
    }

    /// How many times its effort so far the run seems to have left. Most runs with no end in sight
    /// come to one suddenly, as the leader's prior says. The longer a run lasts, the less that is believed.
    fn times_left(&self, bids: &[Bid], leader_left: f64) -> f64 {
        let estimates = bids.iter().map(|bid| match *bid {
            Bid::Complete { effort_left, .. } => effort_left,
            _ => f64::INFINITY,
        });
        let effort = self.effort.max(1) as f64;
        let doubt = (effort / TRUSTED_EFFORT).max(1.0);
        estimates.fold(leader_left * doubt, f64::min) / effort
    }

    /// A turn for each method that has earned one.
    fn due_turns(
        &mut self,
        bids: &[Bid],
        tuning: &Tuning,
        length: u64,
        times_left: f64,
    ) -> Vec<Grant> {
        // A helper that keeps gaining could earn turns for ever. So the nearer the end seems, the more
        // of the effort the leader must have had before a helper may go beyond its share.
        let owed = tuning.leader_share / (1.0 + times_left / NEAR_END).sqrt() * self.effort as f64;
        let is_leader_behind = (self.spent_by(self.leader) as f64) < owed;
        let mut due = Vec::new();
        for (method, (&bid, account)) in bids.iter().zip(&mut self.accounts).enumerate() {
            let is_leader = method == self.leader;
            let (share, least_effort) = match bid {
                Bid::None => (0.0, u64::MAX),
                // On threads, each round adds to its credit. If it took that at once, it would be
                // first in line for ever, and no helper would get a thread.
                Bid::Complete { .. } if self.is_parallel => (tuning.least_share, length),
                Bid::Complete { .. } => (tuning.least_share, 1),
                Bid::Help { least_effort, share } => {
                    let wanted = tuning.helper_share * (1.0 + times_left);
                    (wanted.clamp(share.least, share.most), least_effort.max(1))
                }
            };
            if tuning.is_logged {
                account.log(if is_leader { 1.0 } else { share }, bid, self.effort);
            }
            let mut earned = account.credit.allowance(self.effort, share);
            if is_leader_behind {
                earned = earned.min((share * self.effort as f64 - account.spent as f64) as u64);
            }
            let is_eager =
                tuning.is_eager && least_effort < u64::MAX && account.turns < EAGER_TURNS;
            if earned >= least_effort || is_eager {
                let longest = length.max((USUAL_RIVALS * share * length as f64) as u64);
                let allowance = earned.min(longest).max(least_effort).max(tuning.slice);
                let is_helper = !bid.is_complete() && !tuning.is_eager;
                due.push(Grant { method, allowance, is_leader, is_helper, ..Grant::default() });
            }
        }
        due
    }
}

impl MethodAccount {
    /// Logs a share that has changed by much. The leader's is given as 1.
    fn log(&mut self, share: f64, bid: Bid, effort: u64) {
        if share <= LOGGED_CHANGE * self.logged_share && self.logged_share <= LOGGED_CHANGE * share
        {
            return;
        }
        self.logged_share = share;
        let name = self.name;
        let percent = 100.0 * share;
        match bid {
            Bid::None => log::debug!("at {effort}: {name} has nothing to offer"),
            Bid::Complete { effort_left, .. } if share == 1.0 => {
                log::debug!("at {effort}: {name} leads; it seems to have {effort_left:.1e} left")
            }
            Bid::Complete { effort_left, .. } => log::debug!(
                "at {effort}: {name} keeps {percent:.1}%; it seems to have {effort_left:.1e} left"
            ),
            Bid::Help { share: range, .. } => {
                let reason = if share < range.most { "an end" } else { "no end" };
                log::debug!("at {effort}: {name} may help with {percent:.1}%; {reason} is in sight")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Bid, Grant, Scheduler, Tuning};
    use crate::schedule::bid::Share;

    /// The effort of a run in which one method would finish alone after `needed`, and shows no sign of
    /// it. Its rivals always claim to be nearly done, and its helpers always claim a gain.
    fn effort_of_misled_run(needed: u64, rivals: usize, helpers: usize) -> u64 {
        let mut bids =
            vec![Bid::Complete { effort_left: 1.0, prior: 1.0, is_parallel: true }; rivals];
        let winner = bids.len();
        bids.push(Bid::unbegun(f64::INFINITY));
        bids.extend(vec![Bid::help(0, Share::URGENT); helpers]);
        let mut scheduler = Scheduler::default();
        bids.iter().for_each(|_| scheduler.add_method(""));
        while scheduler.spent_by(winner) < needed && scheduler.effort < 100 * needed {
            for grant in scheduler.grant(&bids, &Tuning::DEFAULT, 1) {
                let gained = if grant.method > winner { 2 * grant.allowance } else { 0 };
                scheduler.charge(Grant { spent: grant.allowance, gained, ..grant });
            }
        }
        scheduler.effort
    }

    #[test]
    fn helpers_that_are_always_due_get_equal_efforts() {
        let mut bids = vec![Bid::unbegun(256.0); 2];
        bids.extend([Bid::help(0, Share::URGENT); 12]);
        let mut scheduler = Scheduler::default();
        bids.iter().for_each(|_| scheduler.add_method(""));
        for _ in 0..5000 {
            let grant = scheduler.grant(&bids, &Tuning::DEFAULT, 1)[0];
            scheduler.charge(Grant { spent: grant.allowance, ..grant });
        }
        let (first, last) = (scheduler.spent_by(2), scheduler.spent_by(13));
        assert!(first <= 2 * last, "{first} against {last}");
    }

    #[test]
    fn helpers_and_rivals_all_get_their_shares_on_threads() {
        for (rivals, threads) in [(1, 2), (3, 2), (3, 4)] {
            let complete = Bid::Complete { effort_left: 1e18, prior: 256.0, is_parallel: true };
            let mut bids = vec![complete; 1 + rivals];
            bids.push(Bid::help(0, Share::URGENT));
            let mut scheduler = Scheduler::default();
            bids.iter().for_each(|_| scheduler.add_method(""));
            for _ in 0..2000 {
                for grant in scheduler.grant(&bids, &Tuning::DEFAULT, threads) {
                    scheduler.charge(Grant { spent: grant.allowance, ..grant });
                }
            }
            let least = (0..bids.len()).map(|method| scheduler.spent_by(method)).min().unwrap();
            assert!(18 * least > scheduler.effort, "{rivals} rivals on {threads} threads");
        }
    }

    #[test]
    fn a_run_takes_at_most_about_16_times_its_best_method() {
        for needed in [10_000_000, 1_000_000_000, 30_000_000_000] {
            for (rivals, helpers) in [(1, 0), (3, 0), (1, 3), (3, 10)] {
                let effort = effort_of_misled_run(needed, rivals, helpers);
                assert!(
                    effort <= 18 * needed,
                    "{effort} for {needed}, beside {rivals} and {helpers}"
                );
            }
        }
    }
}
