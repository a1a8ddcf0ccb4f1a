//! What a search is told.

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The cheapest plan, guided by a heuristic.
    #[default]
    AStar,
    /// The cheapest plan, unguided.
    Dijkstra,
    /// A plan within the weight of the cheapest.
    Weighted,
    /// A quick first plan, refined to the cheapest.
    Anytime,
    /// The cheapest plan, by regression from the goal.
    Backward,
}

/// What files and the command call each algorithm.
pub const ALGORITHMS: [(&str, Algorithm); 5] = [
    ("astar", Algorithm::AStar),
    ("dijkstra", Algorithm::Dijkstra),
    ("weighted", Algorithm::Weighted),
    ("anytime", Algorithm::Anytime),
    ("backward", Algorithm::Backward),
];

/// The settings of one search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How to search.
    pub algorithm: Algorithm,
    /// The weight of [`Algorithm::Weighted`]; at least 1.
    pub weight: f64,
    /// The search gives up after this many expansions.
    pub max_expansions: u64,
    /// The search gives up when it holds this many bytes.
    pub max_memory: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::AStar,
            weight: 2.0,
            max_expansions: 50_000_000,
            max_memory: 1_500 << 20,
        }
    }
}
