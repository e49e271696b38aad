//! The automorphisms that have been found, as permutations of the live options.

use super::graph::Graph;

/// Options go by their places in the view.
pub(super) struct Group {
    pub graph: Graph,
    pub labels: Vec<u64>,
    /// They need not make the whole group, since any part of it gives true orbits.
    pub generators: Vec<Vec<u32>>,
    /// Each option points towards the first of its orbit.
    parents: Vec<u32>,
}

impl Group {
    pub fn new(mut graph: Graph, options: usize) -> Self {
        let labels = graph.first_labels();
        let parents = (0..options as u32).collect();
        Self { graph, labels, generators: Vec::new(), parents }
    }

    /// These options by their orbits, as far as the budget lets them be joined.
    pub fn orbits(&mut self, mut options: Vec<u32>) -> Vec<Vec<u32>> {
        let labels = std::mem::take(&mut self.labels);
        options.sort_by_key(|&option| labels[option as usize]);
        for class in options.chunk_by(|&one, &other| labels[one as usize] == labels[other as usize])
        {
            // Labels seldom lump more than two orbits together.
            for (&option, &earlier) in
                class.iter().flat_map(|option| class.iter().take(2).map(move |it| (option, it)))
            {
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
            let (one, other) = (self.root(from), self.root(to));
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
