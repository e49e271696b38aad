//! The methods of one run, which take the turns that the ledger grants. It knows none by name.
//!
//! All that shapes a run happens between turns or at the ends of slices, and depends only on effort.
//! So a run on one thread is repeatable, however often it is stopped.

use super::findings::{Brief, Findings};
use super::ledger::{Grant, Ledger};
use super::method::{Ending, Method, Offer, Scene, Slot, Turn};
use super::methods::{self, Listed};
use super::pressure::Pressure;
use super::tree_search::TreeSearch;
use crate::lock::lock;
use crate::outcome::{SearchError, Stats};
use crate::question::{Kind, Question};
use crate::tuning::Usage;
use std::sync::{Mutex, MutexGuard};

struct Member {
    listed: &'static Listed,
    method: Box<dyn Method>,
    search: Slot,
    /// The bytes by which the process has grown in its turns, if there is a gauge.
    growth: usize,
    /// It was dismissed for want of memory.
    is_dismissed: bool,
}

pub(super) struct Portfolio {
    findings: Mutex<Findings>,
    /// Only the first is here until it has had its head start, which ends most small runs.
    members: Vec<Member>,
    ledger: Ledger,
    /// The turns that are under way. A leader's is last.
    grants: Vec<Grant>,
    /// The effort before the methods last began anew.
    earlier_effort: u64,
    /// What the gauge showed when turns were last granted, and who got them.
    last_reading: Option<(usize, Vec<usize>)>,
}

impl Portfolio {
    pub fn new(findings: Findings) -> Self {
        let (members, grants, ledger) = Default::default();
        Self {
            findings: Mutex::new(findings),
            members,
            ledger,
            grants,
            earlier_effort: 0,
            last_reading: None,
        }
    }

    pub fn findings(&self) -> MutexGuard<'_, Findings> {
        lock(&self.findings)
    }

    /// The effort of all methods on all threads.
    pub fn effort(&self) -> u64 {
        self.earlier_effort + self.ledger.effort
    }

    pub fn is_between_turns(&self) -> bool {
        self.grants.is_empty()
    }

    pub fn is_led_by_plain(&self) -> bool {
        self.ledger.leader == 0
    }

    pub fn searches(&self) -> impl Iterator<Item = &dyn TreeSearch> {
        self.members.iter().filter_map(|member| member.search.as_deref())
    }

    pub fn first_search(&mut self) -> Option<&mut dyn TreeSearch> {
        self.members.first_mut()?.search.as_deref_mut()
    }

    pub fn lower_bound(&self, brief: &Brief) -> u64 {
        let findings = lock(&self.findings);
        let best = brief.ranker.cheapest(&findings.best);
        best.map_or(u64::MAX, |(cost, _)| cost).min(findings.latest_lower_bound)
    }

    pub fn disband(&mut self) {
        self.members.clear();
        self.grants.clear();
    }

    /// Starts on other work, and keeps only the course.
    pub fn begin_anew(&mut self) {
        let course = self.findings().course.take();
        let earlier_effort = self.effort();
        *self = Self { earlier_effort, ..Self::new(Findings { course, ..Findings::default() }) };
    }

    /// Leaves no work in any engine. Tree searches keep theirs as pieces, and helpers start afresh.
    pub fn recall_work(&mut self) {
        self.grants.clear();
        for Member { listed, method, search, .. } in &mut self.members {
            match search {
                Some(search) => search.recall_work(),
                None => *method = (listed.make)(),
            }
        }
    }

    fn enlist(&mut self, listed: &'static Listed) {
        let method = (listed.make)();
        self.members.push(Member { listed, method, search: None, growth: 0, is_dismissed: false });
        self.ledger.open(listed.name);
    }

    /// Runs the turns that are under way, or else those that are due.
    pub fn take_turns(
        &mut self,
        scene: Scene<'_>,
        stats: &mut Stats,
    ) -> Result<Ending, SearchError> {
        if self.grants.is_empty() {
            self.grant_turns(scene);
        }
        let Self { findings, members, ledger, grants, .. } = self;
        let turn = |member: &Member, grant: &Grant| Turn {
            scene,
            name: member.listed.name,
            findings,
            allowance: grant.allowance,
            threads: if grant.is_leader { scene.shares.threads } else { 1 },
            beside: None,
            spent: grant.spent,
            spent_outside: 0,
            gained: grant.gained,
            found: 0,
        };
        let mut book = |grant: &mut Grant, turn: Turn<'_>, ending: Ending| {
            let is_over = ending == Ending::Finished;
            let runs = is_over.into();
            let spent = turn.spent - grant.spent;
            let found = turn.found;
            stats.updates += turn.spent_outside;
            stats.methods.add(turn.name, Usage { runs, spent, found, saved: 0 });
            grant.spent = turn.spent;
            grant.gained = turn.gained;
            if is_over {
                ledger.pay(*grant);
            }
            !is_over
        };
        #[cfg(feature = "parallel")]
        if grants.len() > 1
            && let Some(pool) = scene.threads.pool(scene.shares.threads)
        {
            let mut members: Vec<_> = members.iter_mut().map(Some).collect();
            let beside = std::sync::atomic::AtomicUsize::new(grants.len() - 1);
            let jobs = grants.iter().map(|grant| {
                let member = members[grant.method].take().expect("a method has one turn at a time");
                let turn = turn(member, grant);
                Job { member, turn, ending: Ok(Ending::Finished) }
            });
            let mut jobs: Vec<_> = jobs.collect();
            side_by_side(pool, &mut jobs, &beside);
            let mut jobs = jobs.into_iter();
            let mut all = Ok(Ending::Finished);
            grants.retain_mut(|grant| {
                let Job { turn, ending, .. } = jobs.next().expect("each grant had a job");
                all = all.clone().and_then(|all| Ok(all.max(ending.clone()?)));
                ending.is_ok_and(|ending| book(grant, turn, ending))
            });
            return all;
        }
        let member = &mut members[grants[0].method];
        let mut turn = turn(member, &grants[0]);
        let ending = member.method.work(&mut turn, &mut member.search)?;
        if !book(&mut grants[0], turn, ending) {
            grants.remove(0);
        }
        Ok(ending)
    }

    /// Whether the first method is still alone, and has met no dead end. It is then likely to run
    /// straight into a solution, so its head start goes on for a while.
    fn is_descending(&self, scene: Scene<'_>) -> bool {
        let mut is_straight = false;
        if let [Member { search: Some(search), .. }] = &self.members[..] {
            search.inspect(&mut |it, _| is_straight = it.frames().iter().all(|it| it.next <= 1));
        }
        let tuning = &scene.plan().tuning;
        let most = (16 * tuning.head_start).max(scene.passes(tuning.head_start_passes));
        is_straight && self.ledger.effort < most
    }

    fn grant_turns(&mut self, scene: Scene<'_>) {
        let tuning = &scene.plan().tuning;
        let wants_any = scene.brief.kind != Kind::Count && !scene.brief.wants.costs;
        if self.members.is_empty() || wants_any && self.is_descending(scene) {
            if self.members.is_empty() {
                self.enlist(&methods::FIRST);
            }
            let allowance = if wants_any { tuning.head_start } else { tuning.slice };
            return self.grants.push(Grant { allowance, is_leader: true, ..Grant::default() });
        } else if self.members.len() == 1 {
            let others = methods::OTHERS.iter().filter(|it| !tuning.methods_off.contains(&it.name));
            others.for_each(|listed| self.enlist(listed));
        }
        let free = scene.gauge.map_or(usize::MAX, |gauge| gauge());
        self.relieve_memory(scene, free);
        let mut findings = lock(&self.findings);
        findings.plain_share = self.ledger.spent_by(0) as f64 / self.ledger.effort.max(1) as f64;
        let offer = |(place, member): (usize, &Member)| {
            let has_room =
                place == 0 || self.ledger.spent_by(place) > 0 || free >= scene.shares.a_method;
            match has_room && !member.is_dismissed {
                true => member.method.offer(scene, &findings, member.search.as_deref()),
                false => Offer::Nothing,
            }
        };
        let mut offers = Vec::from_iter(self.members.iter().enumerate().map(offer));
        // A test may want to see one complete method's answer.
        if let Some(favourite) =
            self.members.iter().position(|it| it.listed.name == tuning.favourite)
            && let Offer::Finish { .. } = offers[favourite]
        {
            let others = offers.iter_mut().enumerate().filter(|(place, _)| *place != favourite);
            let rivals = others.filter(|(_, offer)| matches!(offer, Offer::Finish { .. }));
            rivals.for_each(|(_, offer)| *offer = Offer::Nothing);
        }
        // Waking a thread takes about as long as a head start.
        let threads = if self.ledger.effort < tuning.head_start { 1 } else { scene.shares.threads };
        self.grants = self.ledger.grant(&offers, tuning, threads);
        let granted = || self.grants.iter().map(|grant| grant.method).collect();
        self.last_reading = scene.gauge.map(|_| (free, granted()));
    }

    /// If memory is short, stops the memo growing, and then dismisses the method that has taken most.
    fn relieve_memory(&mut self, scene: Scene<'_>, free: usize) {
        if let Some((free_before, granted)) = self.last_reading.take() {
            let growth = free_before.saturating_sub(free);
            granted.into_iter().for_each(|place| self.members[place].growth += growth);
        }
        let pressure = Pressure::of(free, scene.shares.free_at_first);
        if pressure >= Pressure::High {
            scene.knowledge.stop_memo_growing();
        }
        let others = self.members.iter_mut().skip(1).filter(|it| !it.is_dismissed && it.growth > 0);
        if pressure == Pressure::Critical
            && let Some(member) = others.max_by_key(|member| member.growth)
        {
            log::debug!("memory is short, so {} is dismissed", member.listed.name);
            member.is_dismissed = true;
            member.method = (member.listed.make)();
            member.search = None;
            scene.engines.release_idle();
        }
    }
}

#[cfg(feature = "parallel")]
struct Job<'j> {
    member: &'j mut Member,
    turn: Turn<'j>,
    ending: Result<Ending, SearchError>,
}

/// The leader is last. Its own work for the pool waits behind the others' turns, and so takes over
/// each of their threads when it comes free.
#[cfg(feature = "parallel")]
fn side_by_side<'j>(
    pool: &rayon::ThreadPool,
    jobs: &mut [Job<'j>],
    beside: &'j std::sync::atomic::AtomicUsize,
) {
    use std::sync::atomic::Ordering::Relaxed;
    let (last, others) = jobs.split_last_mut().expect("there are several");
    last.turn.beside = Some(beside);
    pool.in_place_scope(|scope| {
        for job in others {
            scope.spawn(move |_| {
                let _guard = super::threads::OnDrop(|| _ = beside.fetch_sub(1, Relaxed));
                job.ending = job.member.method.work(&mut job.turn, &mut job.member.search);
            });
        }
        last.ending = last.member.method.work(&mut last.turn, &mut last.member.search);
    });
}
