//! What a search is told.

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The cheapest plan, guided by a heuristic.
    AStar,
    /// The cheapest plan, unguided.
    Dijkstra,
    /// A plan within the weight of the cheapest.
    Weighted,
    /// A quick first plan, refined to the cheapest.
    Anytime,
    /// The cheapest plan, by regression from the goal. On a problem that it cannot handle, it runs
    /// [`Algorithm::AStar`] and says so in the plan's `reason`.
    Backward,
    /// The first plan that a fast, inexact search finds, with needless steps removed.
    Greedy,
    /// The cheapest plan where the problem is small. Otherwise a first plan at once and then cheaper
    /// ones, until one is proven cheapest or a limit is reached.
    #[default]
    Auto,
}

/// What files and the command call each algorithm.
pub const ALGORITHMS: [(&str, Algorithm); 7] = [
    ("auto", Algorithm::Auto),
    ("greedy", Algorithm::Greedy),
    ("astar", Algorithm::AStar),
    ("dijkstra", Algorithm::Dijkstra),
    ("weighted", Algorithm::Weighted),
    ("anytime", Algorithm::Anytime),
    ("backward", Algorithm::Backward),
];

/// The settings of a search, from [`Planner::options_mut`](crate::Planner::options_mut).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How to search.
    pub algorithm: Algorithm,
    /// The weight of [`Algorithm::Weighted`]; 2 by default. Anything below 1 counts as 1.
    pub weight: f64,
    /// The search gives up after this many expansions; 50,000,000 by default. [`Algorithm::Auto`]
    /// has this many for its exact search, and as many again for its other work.
    pub max_expansions: u64,
    /// The search gives up when it holds this many bytes; 1,500 MiB by default. A problem that would
    /// take more than this to compile is refused.
    pub max_memory: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::default(),
            weight: 2.0,
            max_expansions: 50_000_000,
            max_memory: 1_500 << 20,
        }
    }
}
