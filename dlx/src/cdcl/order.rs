//! What to branch on: the variable that has had the most part in recent failures, with its last value.

use super::literal::Literal;
use super::trail::Trail;

const ABSENT: u32 = u32::MAX;

/// Each failure weighs this much more than the one before.
const GROWTH: f32 = 1.05;

/// A colour is the better choice, since it decides many options. So an option takes this share of the blame.
const OPTION_BLAME: f32 = 1.0 / 32.0;

pub(super) struct Order {
    /// By variable: its activity, its place in the heap, and its literal that was last true.
    activities: Vec<f32>,
    places: Vec<u32>,
    phases: Vec<Literal>,
    /// It has every open variable, and each is at least as active as the two below it.
    heap: Vec<u32>,
    /// What the next failure adds. It grows, so that old ones fade.
    step: f32,
    /// The number of variables that are options.
    options: usize,
    pub effort: u64,
}

impl Order {
    /// The first variables are options. The colours are chosen before them.
    pub fn new(variables: usize, options: usize) -> Self {
        let heap: Vec<_> = (options as u32..variables as u32).chain(0..options as u32).collect();
        let mut places = vec![0; variables];
        (0..).zip(&heap).for_each(|(place, &variable)| places[variable as usize] = place);
        let phases = (0..variables as u32).map(Literal::of).collect();
        let activities = places.iter().map(|&place| 1e-3 / (place + 1) as f32).collect();
        Self { activities, places, phases, heap, step: 1.0, options, effort: 0 }
    }

    pub fn is_before(&self, one: Literal, other: Literal) -> bool {
        self.activities[one.variable()] > self.activities[other.variable()]
    }

    /// The literal to choose, unless no variable is open.
    pub fn next(&mut self, trail: &Trail) -> Option<Literal> {
        loop {
            let variable = *self.heap.first()?;
            if trail.is_open(Literal::of(variable)) {
                return Some(self.phases[variable as usize]);
            } else if trail.literals.len() == self.places.len() {
                return None;
            }
            self.heap.swap_remove(0);
            self.places[variable as usize] = ABSENT;
            self.sink_first();
        }
    }

    /// Notes that a true literal is open again.
    #[inline(always)]
    pub fn put_back(&mut self, literal: Literal) {
        let variable = literal.variable();
        self.phases[variable] = literal;
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.raise(self.heap.len() - 1);
        }
    }

    #[inline]
    pub fn blame(&mut self, literal: Literal) {
        let variable = literal.variable();
        self.activities[variable] +=
            self.step * if variable < self.options { OPTION_BLAME } else { 1.0 };
        if self.places[variable] != ABSENT {
            self.raise(self.places[variable] as usize);
        }
    }

    pub fn end_failure(&mut self) {
        self.step *= GROWTH;
        if self.step > 1e30 {
            self.activities
                .iter_mut()
                .for_each(|activity| *activity = (*activity).max(1e-7) * 1e-30);
            self.step *= 1e-30;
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

    fn raise(&mut self, mut place: usize) {
        let variable = self.heap[place];
        let activity = self.activity_at(place);
        while place > 0 && self.activity_at((place - 1) / 2) < activity {
            self.set(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.set(place, variable);
    }

    fn sink_first(&mut self) {
        let Some(&variable) = self.heap.first() else { return };
        let activity = self.activity_at(0);
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.heap.len() - 1));
            let below = if self.activity_at(right) > self.activity_at(left) { right } else { left };
            if self.activity_at(below) <= activity {
                break;
            }
            self.set(place, self.heap[below]);
            place = below;
        }
        self.set(place, variable);
    }
}
