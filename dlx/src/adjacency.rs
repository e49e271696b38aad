//! A graph in compressed sparse row (CSR) form. Its arrays are reused from one graph to the next.

/// The neighbours of vertex `v` are `targets[starts[v]..starts[v + 1]]`, in the order given.
#[derive(Default)]
pub(crate) struct WeightedAdjacency<W> {
    starts: Vec<u32>,
    targets: Vec<u32>,
    /// The edges' weights. The list may end early, and the missing ones are 1.
    weights: Vec<W>,
}

pub(crate) type Adjacency = WeightedAdjacency<u32>;

/// A vertex's neighbours with the weights of their edges.
#[derive(Clone)]
pub(crate) struct Edges<'a, W> {
    targets: std::slice::Iter<'a, u32>,
    weights: std::slice::Iter<'a, W>,
}

impl<W: Copy + From<u8>> Iterator for Edges<'_, W> {
    type Item = (u32, W);

    #[inline(always)]
    fn next(&mut self) -> Option<(u32, W)> {
        Some((*self.targets.next()?, self.weights.next().copied().unwrap_or(1.into())))
    }

    /// Most graphs have no weights. They get a loop of their own, where the weight is the constant
    /// 1.
    #[inline(always)]
    fn fold<B, F: FnMut(B, (u32, W)) -> B>(mut self, mut sum: B, mut add: F) -> B {
        if self.weights.len() == 0 {
            return self.targets.fold(sum, |sum, &target| add(sum, (target, 1.into())));
        }
        for edge in self.by_ref() {
            sum = add(sum, edge);
        }
        sum
    }
}

impl<W: Copy + From<u8> + PartialEq> WeightedAdjacency<W> {
    pub fn rebuild(&mut self, vertices: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) {
        self.rebuild_weighted(vertices, edges.map(|(from, to)| (from, to, 1.into())));
    }

    #[inline]
    pub fn rebuild_weighted(
        &mut self,
        vertices: usize,
        edges: impl Iterator<Item = (u32, u32, W)> + Clone,
    ) {
        // A counting sort. Counts are stored two places up, so that after the filling has advanced
        // each start, it is in its final place.
        self.weights.clear();
        self.starts.clear();
        self.starts.resize(vertices + 2, 0);
        let starts = &mut self.starts[..];
        edges.clone().for_each(|(from, ..)| starts[from as usize + 2] += 1);
        for vertex in 2..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        self.targets.resize(starts[vertices + 1] as usize, 0);
        let targets = &mut self.targets[..];
        let weights = &mut self.weights;
        edges.for_each(move |(from, to, weight)| {
            let place = &mut starts[from as usize + 1];
            if weight != 1.into() {
                weights.resize(targets.len(), 1.into());
                weights[*place as usize] = weight;
            }
            targets[*place as usize] = to;
            *place += 1;
        });
        self.starts.pop();
    }

    /// Makes this the reverse of the other graph, on so many vertices.
    pub fn transpose(&mut self, other: &Self, vertices: usize) {
        let edges = (0..other.len() as u32)
            .flat_map(|from| other.edges(from).map(move |(to, weight)| (to, from, weight)));
        self.rebuild_weighted(vertices, edges);
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        self.starts.push(0);
        self.targets.clear();
        self.weights.clear();
    }

    /// Adds a vertex to a graph that was begun by [`Self::clear`].
    #[inline]
    pub fn push(&mut self, neighbours: impl Iterator<Item = u32>) {
        self.targets.extend(neighbours);
        self.starts.push(self.targets.len() as u32);
    }

    #[inline]
    pub fn push_weighted(&mut self, edges: impl Iterator<Item = (u32, W)>) {
        edges.for_each(|(target, weight)| {
            if weight != 1.into() {
                self.weights.resize(self.targets.len(), 1.into());
                self.weights.push(weight);
            }
            self.targets.push(target);
        });
        self.starts.push(self.targets.len() as u32);
    }

    #[inline(always)]
    pub fn edges(&self, vertex: u32) -> Edges<'_, W> {
        let weights = self.weights.get(self.starts[vertex as usize] as usize..).unwrap_or(&[]);
        Edges { targets: self.of(vertex).iter(), weights: weights.iter() }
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
