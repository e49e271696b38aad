//! The methods of the portfolio. Each is one module here, and one line in [`METHODS`].

mod blocked;
mod blocks;
mod branch_and_bound;
mod cdcl;
mod classes;
mod dives;
mod feasibility;
mod flow;
mod greedy;
mod lagrangian;
mod lns;
mod local_search;
mod parity;
mod plain;
mod presolve;
mod races;
mod restarts;
#[cfg(feature = "switches")]
mod stall;
mod support;
mod sweep;
mod symmetry;
mod tree;

use super::method::Registration as Line;
use super::scope::Scope;
use crate::tuning::MOST_METHODS;

/// The first method must be complete, and must apply to every problem: it has a turn before others bid.
pub(crate) const METHODS: &[Line] = &[
    Line::of::<plain::PlainSearch>("plain").also_nested(),
    Line::of::<flow::MinCostFlow>("flow").heavy().may_open().only_if(Scope::is_enclosed),
    Line::of::<branch_and_bound::BranchAndBound>("relaxed").heavy().also_nested(),
    Line::of::<greedy::Greedy>("greedy").heavy().only_if(Scope::is_whole),
    Line::of::<blocks::Blocks>("blocks").heavy().only_if(Scope::is_whole),
    Line::of::<feasibility::Feasibility>("feasibility").heavy().only_if(Scope::is_whole),
    Line::of::<lagrangian::LagrangianRoot>("lagrangian").heavy().only_if(Scope::is_whole),
    Line::of::<presolve::Presolve>("presolve").heavy().only_if(Scope::is_whole),
    Line::of::<sweep::SweepDp>("sweep"),
    Line::of::<tree::TreeDp>("tree").heavy(),
    Line::of::<symmetry::SymmetryBreaking>("symmetry").heavy().only_if(Scope::is_whole),
    Line::of::<blocked::BlockedProbe>("blocked"),
    Line::of::<parity::ParityCheck>("parity").only_if(Scope::is_enclosed),
    Line::of::<classes::ClassSurvey>("classes"),
    Line::of::<races::Races>("races"),
    Line::of::<restarts::Restarts>("restarts"),
    Line::of::<cdcl::Cdcl>("learning").only_if(Scope::is_enclosed),
    Line::of::<dives::Dives>("dives").also_nested(),
    Line::of::<local_search::LocalSearch>("walk").heavy().only_if(Scope::has_region),
    Line::of::<lns::Lns>("neighbourhoods").heavy().only_if(Scope::has_region),
    #[cfg(feature = "switches")]
    Line::of::<stall::Stall>("stall"),
];

const _: () = assert!(METHODS.len() <= MOST_METHODS, "the statistics need room for more methods");
