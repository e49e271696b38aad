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
        let starts = &mut self.starts[..];
        edges.clone().for_each(|(from, _)| starts[from as usize + 2] += 1);
        for vertex in 2..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        self.targets.resize(starts[vertices + 1] as usize, 0);
        let targets = &mut self.targets[..];
        edges.for_each(move |(from, to)| {
            let place = &mut starts[from as usize + 1];
            targets[*place as usize] = to;
            *place += 1;
        });
        self.starts.pop();
    }

    /// Makes this the other graph with its edges turned round, on so many vertices.
    pub fn transpose(&mut self, other: &Self, vertices: usize) {
        let edges = (0..other.len() as u32)
            .flat_map(|from| other.of(from).iter().map(move |&to| (to, from)));
        self.rebuild(vertices, edges);
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        self.starts.push(0);
        self.targets.clear();
    }

    /// Adds a vertex to a graph that was begun by [`Self::clear`].
    #[inline]
    pub fn push(&mut self, neighbours: impl Iterator<Item = u32>) {
        self.targets.extend(neighbours);
        self.starts.push(self.targets.len() as u32);
    }

    /// The neighbours of each vertex in turn.
    #[inline(always)]
    pub fn lists(&self) -> impl Iterator<Item = &[u32]> {
        self.starts.windows(2).map(|span| &self.targets[span[0] as usize..span[1] as usize])
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    #[inline(always)]
    pub fn of(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.targets[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}
