//! The thresholds that tests or benchmarks change. Each other one is a constant beside its use.
//! Amounts of work are in effort, whose unit is very roughly a nanosecond.
//!
//! Each line gives the value that users get. A second value, after `forced`, makes the technique run
//! at every chance: tests use those, since problems that an oracle can answer are so small that
//! they would otherwise meet few techniques.

macro_rules! thresholds {
    ($($(#[doc = $why:literal])+ $name:ident: $kind:ty = $value:expr $(, forced $forced:expr)?;)*) => {
        #[derive(Clone, Copy, Debug)]
        #[allow(dead_code, reason = "some thresholds are read only under a feature")]
        pub(crate) struct Tuning {
            $($(#[doc = $why])+ pub $name: $kind,)*
            /// The methods that must not run.
            pub methods_off: &'static [&'static str],
            /// A complete method that has no rivals while it applies.
            pub favourite: Option<&'static str>,
        }

        impl Tuning {
            pub const DEFAULT: Self = Self { $($name: $value,)* methods_off: &[], favourite: None };

            #[cfg(test)]
            pub const FORCED: Self = Self { $($($name: $forced,)?)* ..Self::DEFAULT };

            /// The thresholds with one value changed, if the name and the value are valid.
            #[cfg(feature = "switches")]
            pub fn with(mut self, name: &str, value: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => self.$name = value.parse().ok()?,)*
                    _ => return None,
                }
                Some(self)
            }
        }
    };
}

thresholds! {
    // ---- Switches ----
    /// One bit for each technique that must not run.
    switched_off: u32 = 0;
    /// Whether each method gets its first turns at once, and every race and survey has a winner.
    is_eager: bool = false, forced true;
    /// Whether the scheduler logs its choices.
    is_logged: bool = true;
    /// Whether presolve may run. It does not on a problem that a method has made.
    may_presolve: bool = true;
    /// Whether debug builds check the bit kernel's invariant at every node, which is slow.
    checks: bool = false, forced true;
    /// Whether random duals replace the simplex's, to show that no answer depends on them.
    scrambles_duals: bool = false;
    /// Whether a method stalls for ever, to show that a stop does not depend on the methods.
    stalls: bool = false;

    // ---- Kernels ----
    /// The most that one table may take, with its states. Beyond the caches, links are as quick.
    table_bytes: usize = 4 << 20;
    /// The same for the masks of slots or fields, one of which is read for each option taken.
    mask_bytes: usize = 2 << 20;
    /// Masks beyond so many bytes cost more to make.
    cached_mask_bytes: usize = 128 << 10;
    /// No table pays for a subtree below this effort.
    packing_least_effort: f32 = 1500.0, forced 0.0;
    /// Nor for one below this effort for each live option.
    packing_an_option: f32 = 20.0, forced 0.0;
    /// Both are this many times as high for a residue with dilemmas, whose next table is slow to make.
    fields_wait: f32 = 5.0;
    /// A table must save this many times what it costs to make.
    packing_gain: f32 = 1.0;
    /// From fields to smaller fields it need save less, since the looks at dilemmas gain too.
    refielding_gain: f32 = 0.7;
    /// Whether to pack whenever the residue has shrunk, in each layout in turn.
    packs_blindly: bool = false, forced true;
    /// With more open items than this, a scan of all of them at every node would be quadratic.
    longest_scan: usize = 4096, forced 8;

    // ---- Branching ----
    /// The most options that a frame lists for an item that takes several.
    most_listed: u32 = 32, forced 2;
    /// How many of them are put in order first. All would be quadratic on a long column.
    most_ordered: u32 = 1024, forced 3;
    /// A short search judges failure weights anew after this many nodes.
    dom_wdeg_window: usize = 256, forced 4;
    /// They are on if the average node took this many options,
    long_chain: usize = 4, forced 1;
    /// and at least one node in this many failed.
    nodes_a_failure: usize = 8;
    /// Each failure weighs this much more than the one before, so that old ones fade.
    chain_growth: f32 = 1.01;
    /// The same where only the starved item is blamed.
    dom_wdeg_growth: f32 = 1.0001;
    /// Chain dom/wdeg chooses among the items within this many branches of the fewest.
    chain_spread: u32 = 1;
    /// A subtree must be worth this many looks for parts.
    parts_worth: f32 = 4.0, forced 0.0;
    /// Strong branching trusts an option's pseudo-costs after this many looks.
    reliable_looks: u32 = 2;
    /// The most looks at one node.
    most_looks: u32 = 20;
    /// It stops once so many options in a row have not beaten the best.
    lookahead_patience: u32 = 8;
    /// The pivots of each branch of a look. Most of the gain comes with the first few.
    lookahead_pivots: u64 = 25;

    // ---- Structure ----
    /// With fewer items, any order will do.
    sweep_least_items: usize = 16, forced 0;
    /// A narrow frontier holds at most this share of the bits of the largest part.
    narrow_share: f64 = 0.55, forced 1.0;
    /// With this many options for each item, a frontier of few bits need not be narrow.
    dense_options_an_item: usize = 32, forced 8;
    /// The most vertices in a bag, for each item. A bag that holds much of the problem separates little.
    widest_bag_share: f64 = 0.25, forced 40.0;
    /// The elimination gives up after so many steps for each entry.
    elimination_steps: usize = 30, forced 1000;
    /// A side of the tree with up to this many options is searched directly, without a separator.
    smallest_side: usize = 8, forced 1;

    // ---- Memo ----
    /// Where nothing recurs, a subtree must be worth this many looks.
    memo_worth: f32 = 256.0, forced 0.0;
    /// The same in a sweep, where hits are sure to come.
    memo_worth_in_sweep: f32 = 4.0, forced 0.0;
    /// A part with fewer live options is quicker to search than to look up.
    least_part_kept: usize = 6, forced 0;
    /// A decision diagram writes down a choice among so many options or more without a search.
    recorded_choice: u32 = 32, forced 0;
    /// The most options in the rankings that parts multiply and the memo keeps.
    largest_product: usize = 1 << 22;

    // ---- Filters ----
    /// A filter, or the look for parts, gets this share of a search's effort even if it saves nothing.
    idle_share: f64 = 1.0 / 64.0, forced 1.0;
    /// The subgradient method gets this share.
    rough_share: f64 = 0.1, forced 1.0;
    /// A subtree must be worth this many runs of a filter.
    filter_worth: f32 = 2.0, forced 0.0;
    /// No filter is worth a subtree below this effort.
    filter_least_ahead: f32 = 2000.0, forced 0.0;
    /// A filter pauses or gives up after this effort, so that a stop is soon seen.
    longest_pause: u64 = 20_000_000, forced 3000;
    /// The matching filter gives up after visiting so many edges, for the same reason.
    matching_visits: usize = 5_000_000;
    /// Whether every search runs every filter at every node.
    filters_always: bool = false;

    // ---- The linear relaxation ----
    /// A residue with fewer live options is quicker to search than to bound.
    relaxation_least_options: usize = 8, forced 0;
    /// Subgradient steps take this share of a subtree's effort,
    subgradient_share: f32 = 0.25, forced 100.0;
    /// and at most this many.
    subgradient_steps: f32 = 20.0;
    /// The simplex's effort for each entry of a residue, until it has been measured.
    simplex_first_effort: f32 = 50.0, forced 0.0;
    /// It first pauses after the effort of this many passes over the residue.
    first_run_passes: u64 = 100, forced 1;
    /// On a huge residue it pauses after this effort or two passes, though a fresh start is slow there.
    longest_run: u64 = 50_000_000;
    /// It is dropped on a node that has cost more than so many passes over its residue.
    simplex_passes: u64 = 1_000_000, forced 300;
    /// The core has about this many columns,
    core_columns: usize = 100, forced 2;
    /// and this many more for each option that some item needs.
    core_columns_a_need: usize = 2, forced 0;
    /// With no basis to start from, each needy row gets twice its need in columns, and this many.
    core_columns_a_row: usize = 4, forced 0;
    /// With up to this many rows that need nothing, all are in the core from the start.
    core_rows: usize = 200, forced 0;
    /// The most rounds of cuts.
    cut_rounds: u32 = 5, forced 2;
    /// The most cuts in one round.
    cliques_a_round: usize = 200;

    // ---- Schedule ----
    /// The effort between two looks at the clock, the stop flag and the other threads.
    slice: u64 = 100_000, forced 1;
    /// A listing of a small problem runs for this effort before a portfolio is set up.
    sprint: u64 = 500_000, forced 200;
    /// A search for any solution has this effort to itself, and no run starts a thread before it.
    head_start: u64 = 1_000_000, forced 1;
    /// While it meets no dead end it has this for each entry, since one descent of a large problem takes longer.
    head_start_passes: u64 = 100, forced 0;
    /// The share of all effort that every complete method keeps.
    least_share: f64 = 1.0 / 16.0;
    /// The leader's share when its end is near, which no helper's gains may eat into.
    leader_share: f64 = 0.8;
    /// The share of a run's expected effort that each helper may take.
    helper_share: f64 = 1.0 / 64.0, forced 0.25;
    /// The effort of the first race, and of the first survey. Less says nothing.
    first_probe: u64 = 600_000, forced 2000;
    /// How many slices threads may wait for the value of a part before they all turn to it.
    slices_stuck: u32 = 50, forced 2;
    /// No second thread starts until the memo has spared little for this many slices.
    slices_unaided: u32 = 20, forced 0;
    /// The shortest restart has this many nodes beyond one for each item.
    trial_nodes: u64 = 200, forced 1;
    /// A listing asks for help once it has gone this many times its
    /// usual effort without a solution.
    dry_listing: u64 = 16, forced 1;
    /// Where costs matter, a node's other branches are shelved once the search beneath it has taken the
    /// effort of this many average nodes. The piece with the least lower bound is searched next.
    patience: f64 = 20.0, forced 0.0;
    /// Cheap nodes get at least this effort.
    least_patience: f64 = 2_000_000.0, forced 0.0;
    /// Patience doubles whenever the pieces that wait grow by this many bytes.
    waiting_bytes: usize = 8 << 20, forced 2000;

    // ---- Large problems ----
    /// A flow is looked for if the mean option has at most so many items: two sides, one that states a
    /// negative cost, and a little for further rules.
    flow_mean_length: f32 = 3.5, forced 100.0;
    /// It may leave out this share of the rules.
    flow_relaxed_share: f64 = 0.25, forced 1.0;
    /// A search for the best asks for any solution once it has had none for this effort.
    first_solution_wait: u64 = 100_000_000, forced 0;
    /// Blocks with fewer decisions than this, on average, are as well served by local search.
    least_block_stages: usize = 4, forced 0;
    /// The Lagrangian phase begins if the root's LP is not solved after this effort.
    lp_root_wait: u64 = 60_000_000, forced 0;
    /// Its first core has at least so many columns.
    first_core: usize = 100, forced 0;

    // ---- Deduction ----
    /// How many options of a cover are tried as the one that a new option replaces.
    swap_tries: usize = 4;

    // ---- Conflicts ----
    /// A check of some rules may first take this effort, or twice that of refuting them all.
    why_patience: u64 = 20_000_000, forced 1;
    /// The relaxation may always take this effort, since its proof spares most of the checks.
    why_relaxation: u64 = 1_000_000_000;
    /// The search for a smaller conflict than the first may always take this effort.
    why_others: u64 = 100_000_000;

    // ---- Estimates ----
    /// An estimate runs the real count for this long, and then samples for at most as long again.
    estimate_effort: u64 = 1_500_000_000, forced 20_000;
}
