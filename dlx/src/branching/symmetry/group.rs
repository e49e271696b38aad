//! The automorphisms that have been found, as permutations of the live options.

use super::graph::ResidueGraph;

/// An option is compared with the first so many that have its label. One label seldom covers more
/// orbits than this.
const ORBITS_A_LABEL: usize = 2;

/// Generators of a group of automorphisms, and its orbits. Options are numbered by their places in
/// the view.
pub(super) struct Automorphisms {
    pub graph: ResidueGraph,
    /// Each vertex's label after refinement. Vertices in one orbit have the same label.
    pub labels: Vec<u64>,
    /// They need not generate the whole group. A subgroup has smaller orbits, which is still
    /// correct.
    pub generators: Vec<Vec<u32>>,
    /// The orbits as a union-find forest, whose roots are their first options.
    parents: Vec<u32>,
}

impl Automorphisms {
    pub fn new(mut graph: ResidueGraph, options: usize) -> Self {
        let labels = graph.first_labels();
        let parents = (0..options as u32).collect();
        Self { graph, labels, generators: Vec::new(), parents }
    }

    /// Groups these options by orbit, searching for automorphisms while the budget lasts.
    pub fn orbits(&mut self, mut options: Vec<u32>) -> Vec<Vec<u32>> {
        let labels = std::mem::take(&mut self.labels);
        options.sort_by_key(|&option| labels[option as usize]);
        for class in options.chunk_by(|&one, &other| labels[one as usize] == labels[other as usize])
        {
            let firsts = &class[..class.len().min(ORBITS_A_LABEL)];
            let pairs = class.iter().flat_map(|&option| firsts.iter().map(move |&it| (option, it)));
            for (option, earlier) in pairs {
                if self.root(earlier) != self.root(option)
                    && self.graph.effort < self.graph.budget
                    && let Some(image) = self.graph.automorphism(&labels, earlier, option)
                {
                    self.add(image);
                }
            }
        }
        self.labels = labels;
        let mut rooted: Vec<_> = options.iter().map(|&it| (self.root(it), it)).collect();
        rooted.sort_unstable();
        let orbits = rooted.chunk_by(|one, other| one.0 == other.0);
        orbits.map(|orbit| orbit.iter().map(|it| it.1).collect()).collect()
    }

    fn add(&mut self, mut image: Vec<u32>) {
        image.truncate(self.parents.len());
        for (from, &to) in (0..).zip(&image) {
            let one = self.root(from);
            let other = self.root(to);
            self.parents[one.max(other) as usize] = one.min(other);
        }
        self.generators.push(image);
    }

    fn root(&mut self, mut option: u32) -> u32 {
        let parents = &mut self.parents;
        while parents[option as usize] != option {
            parents[option as usize] = parents[parents[option as usize] as usize];
            option = parents[option as usize];
        }
        option
    }
}
