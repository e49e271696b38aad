//! A graph's neighbour lists in two flat arrays that are reused from one graph to the next.

/// The neighbours of vertex `v` are `targets[starts[v]..starts[v + 1]]`, in the order given.
#[derive(Default)]
pub(crate) struct Adjacency {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Adjacency {
    pub fn rebuild(&mut self, vertices: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) {
        // Counts sit two places up, so that filling moves each start into its own place.
        self.starts.clear();
        self.starts.resize(vertices + 2, 0);
        edges.clone().for_each(|(from, _)| self.starts[from as usize + 2] += 1);
        for vertex in 2..self.starts.len() {
            self.starts[vertex] += self.starts[vertex - 1];
        }
        self.targets.resize(self.starts[vertices + 1] as usize, 0);
        edges.for_each(|(from, to)| {
            let place = &mut self.starts[from as usize + 1];
            self.targets[*place as usize] = to;
            *place += 1;
        });
    }

    #[inline]
    pub fn of(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.targets[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}
