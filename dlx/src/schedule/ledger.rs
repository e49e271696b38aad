//! The ledger: whose turn it is.
//!
//! The *leader* is the complete method that seems nearest to its end. It gets all the effort that no
//! other method has earned. Every complete method earns a fixed *lower bound* share, so a run takes at most
//! a fixed factor longer than the best of them would alone. A helper earns a small share of the effort
//! that the whole run is expected to take, and gets it early, when help is worth most.

use super::method::Offer;
use crate::credit::Credit;
use crate::tuning::Tuning;

/// Up to this effort, a run is trusted to end when its leader hopes to.
const TRUSTED_EFFORT: f64 = 200e6;

/// A turn that is due.
#[derive(Clone, Copy, Default)]
pub(super) struct Grant {
    /// The method's place in the list.
    pub method: usize,
    pub allowance: u64,
    pub is_leader: bool,
    /// What it has spent and gained, if it was stopped half-way.
    pub spent: u64,
    pub gained: u64,
}

struct Account {
    name: &'static str,
    credit: Credit,
    spent: u64,
    turns: u32,
    /// Its share when that was last logged.
    share: f64,
}

#[derive(Default)]
pub(super) struct Ledger {
    accounts: Vec<Account>,
    /// The effort of all methods on all threads.
    pub effort: u64,
    /// The method that had the last turn.
    last: usize,
    is_side_by_side: bool,
    /// The method that led when turns were last granted.
    pub leader: usize,
}

impl Ledger {
    pub fn open(&mut self, name: &'static str) {
        self.accounts.push(Account {
            name,
            credit: Credit::default(),
            spent: 0,
            turns: 0,
            share: 0.0,
        });
    }

    pub fn spent_by(&self, method: usize) -> u64 {
        self.accounts[method].spent
    }

    pub fn pay(&mut self, Grant { method, spent, gained, is_leader, .. }: Grant) {
        let account = &mut self.accounts[method];
        account.credit.pay(spent, gained);
        account.spent += spent;
        account.turns = account.turns.saturating_add(1);
        self.effort += spent;
        // On threads the leader has a turn beside every other, which must not break their round.
        if !(is_leader && self.is_side_by_side) {
            self.last = method;
        }
    }

    /// How many times its effort so far the run seems to have left. Most runs that have no end in sight
    /// come to one suddenly, as the leader hopes. The longer a run has lasted, the less that is believed.
    fn times_left(&self, offers: &[Offer], hoped: f64) -> f64 {
        let lefts = offers.iter().map(|offer| match *offer {
            Offer::Finish { left, .. } => left,
            _ => f64::INFINITY,
        });
        let effort = self.effort.max(1) as f64;
        let doubt = (effort / TRUSTED_EFFORT).max(1.0);
        lefts.fold(hoped * doubt, f64::min) / effort
    }

    /// The turns that should run now, side by side on so many threads.
    pub fn grant(&mut self, offers: &[Offer], tuning: &Tuning, threads: usize) -> Vec<Grant> {
        let claim = |method: usize| match offers[method] {
            Offer::Finish { left, hope, .. } => {
                left.min(hope * self.spent_by(method).max(tuning.slice) as f64)
            }
            _ => f64::NAN,
        };
        let complete = (0..offers.len()).filter(|&method| !claim(method).is_nan());
        let leader = complete.min_by(|&one, &other| claim(one).total_cmp(&claim(other)));
        let leader = leader.expect("the plain search always applies");
        let times_left = self.times_left(offers, claim(leader));
        self.leader = leader;
        self.is_side_by_side = threads > 1;

        // Turns grow with the run, so that choosing them costs next to nothing.
        let length = (self.effort / 8).min(tuning.longest_pause).max(tuning.slice);
        // A helper that keeps gaining would pay its own way for ever. The nearer the end seems, the
        // more of the effort the leader must have had before a helper may go beyond its share.
        let owed = tuning.leader_share / (1.0 + times_left / 4.0).sqrt() * self.effort as f64;
        let is_leader_behind = (self.spent_by(leader) as f64) < owed;
        let mut due = Vec::new();
        for (method, (&offer, account)) in offers.iter().zip(&mut self.accounts).enumerate() {
            let (share, price) = match offer {
                Offer::Nothing => (0.0, u64::MAX),
                Offer::Finish { .. } => (tuning.least_share, 1),
                Offer::Help { price, least_share, most_share } => {
                    let share = tuning.helper_share * (1.0 + times_left);
                    (share.clamp(least_share, most_share), price.max(1))
                }
            };
            if tuning.is_logged {
                account.log(if method == leader { 1.0 } else { share }, offer, self.effort);
            }
            let mut earned = account.credit.allowance(self.effort, share);
            if is_leader_behind {
                earned = earned.min((share * self.effort as f64 - account.spent as f64) as u64);
            }
            if earned >= price || tuning.is_eager && price < u64::MAX && account.turns < 3 {
                // Methods that are due take turns, so a large share needs longer ones.
                let longest = length.max((3.0 * share * length as f64) as u64);
                let allowance = earned.min(longest).max(price).max(tuning.slice);
                due.push(Grant {
                    method,
                    allowance,
                    is_leader: method == leader,
                    ..Grant::default()
                });
            }
        }
        // Floors come first. Among equals, each waits for all the others.
        due.sort_by_key(|grant| {
            let is_helper = matches!(offers[grant.method], Offer::Help { .. });
            (is_helper && !tuning.is_eager, grant.method <= self.last, grant.method)
        });
        let lead = Grant { method: leader, allowance: length, is_leader: true, ..Grant::default() };
        if threads == 1 {
            return vec![due.first().copied().unwrap_or(lead)];
        }
        due.retain(|grant| !grant.is_leader);
        due.truncate(threads - 1);
        // A thread that the leader cannot use goes to the complete method that is next in line.
        if let (Offer::Finish { shares_work: false, .. }, []) = (offers[leader], &due[..]) {
            let others = (0..offers.len()).filter(|&it| it != leader);
            let others = others.filter(|&it| matches!(offers[it], Offer::Finish { .. }));
            let method = others.min_by_key(|&method| self.spent_by(method));
            due.extend(method.map(|method| Grant { method, is_leader: false, ..lead }));
        }
        due.push(Grant { allowance: length * (threads - due.len()) as u64, ..lead });
        due
    }
}

impl Account {
    /// Logs a share that has changed by much. The leader's is 1.
    fn log(&mut self, share: f64, offer: Offer, effort: u64) {
        if share <= 1.9 * self.share && self.share <= 1.9 * share {
            return;
        }
        let name = self.name;
        let percent = 100.0 * share;
        match offer {
            Offer::Nothing => log::debug!("at {effort}: {name} has nothing to offer"),
            Offer::Finish { left, .. } if share == 1.0 => {
                log::debug!("at {effort}: {name} leads; it seems to have {left:.1e} left")
            }
            Offer::Finish { left, .. } => {
                log::debug!(
                    "at {effort}: {name} keeps {percent:.1}%; it seems to have {left:.1e} left"
                )
            }
            Offer::Help { most_share, .. } => {
                let reason = if share < most_share { "an end" } else { "no end" };
                log::debug!("at {effort}: {name} may help with {percent:.1}%; {reason} is in sight")
            }
        }
        self.share = share;
    }
}
