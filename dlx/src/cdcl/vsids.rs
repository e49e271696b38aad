//! The decision heuristic: VSIDS (Moskewicz, Madigan, Zhao, Zhang and Malik, 2001) in MiniSat's
//! exponential form, with phase saving (Pipatsrisawat and Darwiche, 2007).
//!
//! It picks the variable that has been most active in recent conflicts, with the value that it last
//! had. Ours favours colours over options, and first tries each variable as true.

use super::literal::Literal;
use super::trail::Trail;

const ABSENT: u32 = u32::MAX;

/// Each conflict counts this many times as much as the one before.
const GROWTH: f32 = 1.05;

/// An option gets only this fraction of a bump. A colour is the better decision, because it settles
/// many options.
const OPTION_BUMP: f32 = 1.0 / 32.0;

/// Activities start at no more than this, so that they give the first order but any bump outweighs
/// them.
const FIRST_ACTIVITY: f32 = 1e-3;

/// All activities are scaled down before they can overflow. Tiny ones are raised first, so that
/// they do not become subnormal numbers, which are slow.
const RESCALE_ABOVE: f32 = 1e30;
const RESCALE_FACTOR: f32 = 1e-30;
const LEAST_RESCALED: f32 = 1e-7;

pub(super) struct Vsids {
    /// By variable: its activity, its place in the heap, and its literal that was last true.
    activities: Vec<f32>,
    places: Vec<u32>,
    phases: Vec<Literal>,
    /// A max-heap by activity. It holds every unassigned variable, and perhaps some assigned ones.
    heap: Vec<u32>,
    /// What a bump adds. It grows with each conflict, which has the effect of decaying all
    /// activities.
    increment: f32,
    /// The number of variables that are options.
    options: usize,
    pub effort: u64,
}

impl Vsids {
    /// The first `options` variables are options and the rest are colours, which start ahead of
    /// them.
    pub fn new(variables: usize, options: usize) -> Self {
        let heap: Vec<_> = (options as u32..variables as u32).chain(0..options as u32).collect();
        let mut places = vec![0; variables];
        (0..).zip(&heap).for_each(|(place, &variable)| places[variable as usize] = place);
        let phases = (0..variables as u32).map(Literal::of).collect();
        let activities = places.iter().map(|&place| FIRST_ACTIVITY / (place + 1) as f32).collect();
        Self { activities, places, phases, heap, increment: 1.0, options, effort: 0 }
    }

    pub fn is_before(&self, one: Literal, other: Literal) -> bool {
        self.activities[one.variable()] > self.activities[other.variable()]
    }

    /// The next decision, or `None` if every variable is assigned.
    pub fn next(&mut self, trail: &Trail) -> Option<Literal> {
        loop {
            let variable = *self.heap.first()?;
            if trail.is_unassigned(Literal::of(variable)) {
                return Some(self.phases[variable as usize]);
            } else if trail.literals.len() == self.places.len() {
                return None;
            }
            self.heap.swap_remove(0);
            self.places[variable as usize] = ABSENT;
            self.sift_down_root();
        }
    }

    /// Saves the phase of a literal that has just been unassigned, and returns its variable to the
    /// heap.
    #[inline(always)]
    pub fn put_back(&mut self, literal: Literal) {
        let variable = literal.variable();
        self.phases[variable] = literal;
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.sift_up(self.heap.len() - 1);
        }
    }

    #[inline]
    pub fn bump(&mut self, literal: Literal) {
        let variable = literal.variable();
        self.activities[variable] +=
            self.increment * if variable < self.options { OPTION_BUMP } else { 1.0 };
        if self.places[variable] != ABSENT {
            self.sift_up(self.places[variable] as usize);
        }
    }

    pub fn decay(&mut self) {
        self.increment *= GROWTH;
        if self.increment > RESCALE_ABOVE {
            for activity in &mut self.activities {
                *activity = activity.max(LEAST_RESCALED) * RESCALE_FACTOR;
            }
            self.increment *= RESCALE_FACTOR;
        }
    }

    #[inline(always)]
    fn set(&mut self, place: usize, variable: u32) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
        self.effort += 5;
    }

    #[inline(always)]
    fn activity_at(&self, place: usize) -> f32 {
        self.activities[self.heap[place] as usize]
    }

    fn sift_up(&mut self, mut place: usize) {
        let variable = self.heap[place];
        let activity = self.activity_at(place);
        while place > 0 && self.activity_at((place - 1) / 2) < activity {
            self.set(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.set(place, variable);
    }

    fn sift_down_root(&mut self) {
        let Some(&variable) = self.heap.first() else { return };
        let activity = self.activity_at(0);
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let left = 2 * place + 1;
            let right = (left + 1).min(self.heap.len() - 1);
            let child = if self.activity_at(right) > self.activity_at(left) { right } else { left };
            if self.activity_at(child) <= activity {
                break;
            }
            self.set(place, self.heap[child]);
            place = child;
        }
        self.set(place, variable);
    }
}
