//! The methods of one run, which take the turns that the scheduler grants. It knows none by name.
//!
//! Every choice that shapes a run is made between turns or at the end of a slice, and depends only on
//! effort. So a run on one thread is repeatable, however often it is stopped.

use super::bid::Bid;
use super::findings::{Findings, Query};
use super::method::{Ending, Env, Method, Registration, TreeSearch, Turn};
use super::scheduler::{Grant, Scheduler};
use crate::lock::lock;
use crate::outcome::{SearchError, Stats};
use crate::question::Kind;
use crate::tuning::Usage;
use std::sync::{Mutex, MutexGuard};

/// A first method that has met no dead end keeps the run to itself for up to so many head starts.
const HEAD_STARTS: u64 = 16;

struct Member {
    registration: &'static Registration,
    method: Box<dyn Method>,
    /// The bytes by which the process has grown in its turns, if there is a gauge.
    growth: usize,
    /// Whether it has been dropped for want of memory.
    is_dismissed: bool,
}

#[derive(Default)]
pub(super) struct Portfolio {
    findings: Mutex<Findings>,
    /// In a small run, only the first is here until it has had its head start, within which most end.
    members: Vec<Member>,
    scheduler: Scheduler,
    /// The turns that are under way. The leader's is last.
    grants: Vec<Grant>,
    /// The effort before the methods last began anew.
    earlier_effort: u64,
    /// The free bytes when turns were last granted, and the methods that got those turns.
    last_reading: Option<(usize, Vec<usize>)>,
}

impl Portfolio {
    pub fn new(findings: Findings) -> Self {
        Self { findings: Mutex::new(findings), ..Self::default() }
    }

    pub fn findings(&self) -> MutexGuard<'_, Findings> {
        lock(&self.findings)
    }

    /// The effort of all methods on all threads.
    pub fn effort(&self) -> u64 {
        self.earlier_effort + self.scheduler.effort
    }

    /// The part of that since the methods last began anew.
    pub fn recent_effort(&self) -> u64 {
        self.scheduler.effort
    }

    pub fn is_between_turns(&self) -> bool {
        self.grants.is_empty()
    }

    /// The leader's tree search, if it has one.
    pub fn leading_search(&self) -> Option<&dyn TreeSearch> {
        self.members.get(self.scheduler.leader)?.method.search()
    }

    pub fn searches(&self) -> impl Iterator<Item = &dyn TreeSearch> {
        self.members.iter().filter_map(|member| member.method.search())
    }

    pub fn first_search(&mut self) -> Option<&mut dyn TreeSearch> {
        self.members.first_mut()?.method.search_mut()
    }

    pub fn lower_bound(&self, query: &Query) -> u64 {
        let findings = self.findings();
        let incumbent = findings.incumbent(query).map_or(u64::MAX, |(cost, _)| cost);
        incumbent.min(findings.latest_lower_bound)
    }

    /// Drops the methods, which gives their engines back.
    pub fn disband(&mut self) {
        self.members.clear();
        self.grants.clear();
    }

    /// Starts on other work, and keeps only the blackboard.
    pub fn begin_anew(&mut self) {
        let blackboard = std::mem::take(&mut self.findings().blackboard);
        let findings = Findings { blackboard, ..Findings::default() };
        *self = Self { earlier_effort: self.effort(), ..Self::new(findings) };
    }

    /// Leaves no work in any engine. Tree searches keep theirs as pieces, and the others start afresh.
    pub fn recall_work(&mut self) {
        self.grants.clear();
        for Member { registration, method, .. } in &mut self.members {
            match method.search_mut() {
                Some(search) => search.recall_work(),
                None => *method = (registration.make)(),
            }
        }
    }

    fn add_member(&mut self, registration: &'static Registration) {
        let method = (registration.make)();
        self.members.push(Member { registration, method, growth: 0, is_dismissed: false });
        self.scheduler.add_method(registration.name);
    }

    /// Runs the turns that are under way, or else those that are due.
    pub fn take_turns(&mut self, env: Env<'_>, stats: &mut Stats) -> Result<Ending, SearchError> {
        if self.grants.is_empty() {
            self.grant_turns(env);
        }
        let Self { findings, members, scheduler, grants, .. } = self;
        let begin = |member: &Member, grant: &Grant| Turn {
            env,
            name: member.registration.name,
            findings,
            allowance: grant.allowance,
            threads: if grant.is_leader { env.memory.threads } else { 1 },
            beside: None,
            spent: grant.spent,
            spent_outside: 0,
            gained: grant.gained,
            found: 0,
        };
        // Books what a turn has done, and says whether it must go on later.
        let mut book = |grant: &mut Grant, turn: Turn<'_>, ending: Ending| {
            let is_over = ending == Ending::Finished;
            let spent = turn.spent - grant.spent;
            let usage = Usage { runs: is_over.into(), spent, found: turn.found, saved: 0 };
            stats.updates += turn.spent_outside;
            stats.methods.add(turn.name, usage);
            grant.spent = turn.spent;
            grant.gained = turn.gained;
            if is_over {
                scheduler.charge(*grant);
            }
            !is_over
        };
        #[cfg(feature = "parallel")]
        if grants.len() > 1
            && let Some(pool) = env.threads.pool(env.memory.threads)
        {
            let mut members: Vec<_> = members.iter_mut().map(Some).collect();
            let beside = std::sync::atomic::AtomicUsize::new(grants.len() - 1);
            let turns = grants.iter().map(|grant| {
                let member = members[grant.method].take().expect("a method has one turn at a time");
                let turn = begin(member, grant);
                ParallelTurn { member, turn, ending: Ok(Ending::Finished) }
            });
            let mut turns: Vec<_> = turns.collect();
            side_by_side(pool, &mut turns, &beside);
            let mut turns = turns.into_iter();
            let mut all = Ok(Ending::Finished);
            grants.retain_mut(|grant| {
                let ParallelTurn { turn, ending, .. } =
                    turns.next().expect("each grant had a turn");
                all = all.clone().and_then(|all| Ok(all.max(ending.clone()?)));
                ending.is_ok_and(|ending| book(grant, turn, ending))
            });
            return all;
        }
        let member = &mut members[grants[0].method];
        let mut turn = begin(member, &grants[0]);
        let ending = member.method.work(&mut turn)?;
        if !book(&mut grants[0], turn, ending) {
            grants.remove(0);
        }
        Ok(ending)
    }

    /// Whether the first method is still alone, and has met no dead end. It is then likely to run
    /// straight into a solution, so its head start goes on for a while.
    fn is_descending(&self, env: Env<'_>) -> bool {
        let mut is_straight = false;
        if let [only] = &self.members[..]
            && let Some(search) = only.method.search()
        {
            search.inspect(&mut |it, _| is_straight = it.frames().iter().all(|it| it.next <= 1));
        }
        let tuning = &env.plan().tuning;
        let most = (HEAD_STARTS * tuning.head_start).max(env.passes(tuning.head_start_passes));
        is_straight && self.scheduler.effort < most
    }

    fn grant_turns(&mut self, env: Env<'_>) {
        let tuning = &env.plan().tuning;
        let wants_any = env.query.kind != Kind::Count && !env.query.wants.costs;
        let allowance = if wants_any { tuning.head_start } else { tuning.slice };
        let head_start = Grant { allowance, is_leader: true, ..Grant::default() };
        let is_opening = !self.scheduler.has_had_turn(0);
        if self.members.is_empty() {
            self.add_member(&env.methods[0]);
        }
        // With costs, even the first node of a large problem takes long, so another method may open.
        let is_large = env.query.wants.costs && env.passes(1) > tuning.slice;
        if is_opening && !is_large || wants_any && self.is_descending(env) {
            return self.grants.push(head_start);
        }
        if self.members.len() == 1 {
            for other in &env.methods[1..] {
                if (other.runs_nested || !env.is_nested)
                    && !tuning.methods_off.contains(&other.name)
                {
                    self.add_member(other);
                }
            }
        }
        let free = env.gauge.map_or(usize::MAX, |gauge| gauge());
        self.relieve_memory(env, free);
        let bids = self.bids(env, free);
        if is_opening {
            let method = bids.iter().position(|bid| bid.is_complete()).unwrap_or(0);
            return self.grants.push(Grant { method, ..head_start });
        }
        // Waking a thread takes about as long as a head start.
        let threads =
            if self.scheduler.effort < tuning.head_start { 1 } else { env.memory.threads };
        self.grants = self.scheduler.grant(&bids, tuning, threads);
        let granted = || self.grants.iter().map(|grant| grant.method).collect();
        self.last_reading = env.gauge.map(|_| (free, granted()));
    }

    /// Asks each method that may run here, and for which so many free bytes are enough.
    fn bids(&self, env: Env<'_>, free: usize) -> Vec<Bid> {
        let findings = self.findings();
        let bid = |(place, member): (usize, &Member)| {
            let Registration { suits_scope, is_heavy, may_open, .. } = *member.registration;
            let is_due = may_open || self.scheduler.has_had_turn(0);
            let has_begun = place == 0 || self.scheduler.spent_by(place) > 0;
            let fits = !member.is_dismissed
                && (has_begun || free >= env.memory.a_method)
                && (!is_heavy || env.memory.fits_heavy_methods);
            if is_due && fits && suits_scope(&env.query.scope) {
                member.method.bid(env, &findings)
            } else {
                Bid::None
            }
        };
        let mut bids = Vec::from_iter(self.members.iter().enumerate().map(bid));
        // A test may want to see the answer of one complete method.
        let favourite = env.plan().tuning.favourite;
        let favourite = self.members.iter().position(|it| Some(it.registration.name) == favourite);
        if let Some(favourite) = favourite.filter(|&place| bids[place].is_complete()) {
            for (place, bid) in bids.iter_mut().enumerate() {
                if place != favourite && bid.is_complete() {
                    *bid = Bid::None;
                }
            }
        }
        bids
    }

    /// If memory is short, stops the memo growing, and then drops the method that has taken most.
    fn relieve_memory(&mut self, env: Env<'_>, free: usize) {
        if let Some((free_before, granted)) = self.last_reading.take() {
            let growth = free_before.saturating_sub(free);
            granted.into_iter().for_each(|place| self.members[place].growth += growth);
        }
        if env.memory.is_low(free) {
            env.cache.stop_memo_growing();
        }
        let others = self.members.iter_mut().skip(1).filter(|it| !it.is_dismissed && it.growth > 0);
        if env.memory.is_nearly_out(free)
            && let Some(member) = others.max_by_key(|member| member.growth)
        {
            log::debug!("memory is short, so {} is dismissed", member.registration.name);
            member.is_dismissed = true;
            member.method = (member.registration.make)();
            env.engines.release_idle();
        }
    }
}

#[cfg(feature = "parallel")]
struct ParallelTurn<'t> {
    member: &'t mut Member,
    turn: Turn<'t>,
    ending: Result<Ending, SearchError>,
}

/// The leader is last. Its own work for the pool waits behind the others' turns, and so takes over
/// each of their threads when it comes free.
#[cfg(feature = "parallel")]
fn side_by_side<'t>(
    pool: &rayon::ThreadPool,
    turns: &mut [ParallelTurn<'t>],
    beside: &'t std::sync::atomic::AtomicUsize,
) {
    use std::sync::atomic::Ordering::Relaxed;
    let (leader, others) = turns.split_last_mut().expect("there are several");
    leader.turn.beside = Some(beside);
    let is_pool_full = others.len() >= pool.current_num_threads();
    pool.in_place_scope(|scope| {
        for other in others {
            scope.spawn(move |_| {
                let _guard = super::threads::OnDrop(|| _ = beside.fetch_sub(1, Relaxed));
                other.ending = other.member.method.work(&mut other.turn);
            });
        }
        let mut lead = move || leader.ending = leader.member.method.work(&mut leader.turn);
        if is_pool_full { scope.spawn(move |_| lead()) } else { lead() }
    });
}
