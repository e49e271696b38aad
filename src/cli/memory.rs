//! `--memory`, and the limits that the system has set on the process.

use super::output;
use dlx::Solver;
use dlx_puzzles::flags::heading::SEARCH;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

/// The least that the process needs besides the problem and the search: code, stacks and buffers.
const OVERHEAD: usize = 8 << 20;

/// The memo's budget without the flag.
const USUAL: usize = 1 << 30;

/// A search that fits in this is never refused: the process's own overhead is several times as much.
const NEGLIGIBLE: usize = 2 << 20;

/// The addresses that a thread takes without using them: its stack, and a heap of the allocator's.
const THREAD_ADDRESSES: usize = 66 << 20;

/// The watchdog ends no process that is smaller than this, whatever the limit.
const LEAST_RESIDENT: usize = 32 << 20;

/// The most that the process can grow between two looks of the watchdog, and during its rescues.
const MOST_MARGIN: usize = 32 << 20;

#[derive(Clone, clap::Args)]
pub struct MemoryFlag {
    /// The most memory for the whole process, as in 512M or 4G [default: 1G for the memo]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = SEARCH)]
    memory: Option<usize>,
}

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    let bytes = bytes.map_err(|_| "expected a size, such as 512M or 4G")?;
    Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
}

/// The bytes for a run's solvers.
#[derive(Clone, Copy)]
pub struct Allowance {
    budget: usize,
    pub limit: Option<usize>,
    most_resident: Option<usize>,
}

impl MemoryFlag {
    /// The flag's limit, or that of the process's control group.
    fn limit(&self) -> Option<usize> {
        self.memory.into_iter().chain(limit_of_control_group(Path::new("/"))).min()
    }

    /// The resident bytes at which the watchdog ends the run, a little short of the limit.
    pub fn most_resident(&self) -> Option<usize> {
        self.limit().map(|limit| (limit - (limit / 12).min(MOST_MARGIN)).max(LEAST_RESIDENT))
    }

    /// What is left after the `held` bytes that the command keeps besides. It may warn, so ask once.
    pub fn allowance(&self, held: usize) -> Allowance {
        if let Some(bytes @ ..0x10_0000) = self.memory {
            // Schedulers read a bare number as mebibytes, so it is easily given here too.
            output::warn(format_args!(
                "--memory is {bytes} bytes, which leaves little for the memo; give a unit, as in 512M"
            ));
        }
        let budget = self.memory.unwrap_or(USUAL);
        // Some builds have far more code in memory than others.
        let code = own_figure("status", "RssFile:").unwrap_or(0) << 10;
        let besides = OVERHEAD.max(code + OVERHEAD / 2) + held;
        let by_addresses = limit_by_addresses().map(|free| free + besides);
        let limit = self.limit().into_iter().chain(by_addresses).min();
        Allowance {
            budget: budget.saturating_sub(besides).max(budget.min(OVERHEAD) / 8),
            limit: limit.map(|limit| limit.saturating_sub(besides).max(NEGLIGIBLE)),
            most_resident: self.most_resident(),
        }
    }
}

impl Allowance {
    /// How many of so many solvers of small problems fit side by side.
    pub fn fitting(self, solvers: usize) -> usize {
        self.limit.map_or(solvers, |limit| solvers.min(limit / OVERHEAD).max(1))
    }

    /// Gives `solver` its share, as one of so many.
    pub fn apply<V>(self, solver: &mut Solver<V>, solvers: usize) {
        solver.set_memory(self.budget / solvers);
        solver.set_memory_limit(self.limit.map(|limit| limit / solvers));
        let is_rationed = free_addresses().is_some();
        solver.set_memory_gauge(move || {
            let resident = self.most_resident.map(|most| most.saturating_sub(resident()));
            let addresses = is_rationed.then(free_addresses).flatten();
            resident.into_iter().chain(addresses).min().unwrap_or(usize::MAX)
        });
    }
}

/// The number after a heading in one of Linux's files about the process. "unlimited" is none.
fn own_figure(file: &str, heading: &str) -> Option<usize> {
    let text = fs::read_to_string(Path::new("/proc/self").join(file)).ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix(heading))?;
    line.split_whitespace().next()?.parse().ok()
}

/// The bytes that the process has in memory. It is 0 where the system does not tell.
pub fn resident() -> usize {
    own_figure("status", "VmRSS:").unwrap_or(0) << 10
}

/// What `ulimit -v` and `ulimit -d` allow, in bytes, each with the heading of what it counts.
static ADDRESS_LIMITS: LazyLock<Vec<(usize, &str)>> = LazyLock::new(|| {
    let limits = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];
    limits
        .into_iter()
        .filter_map(|(limit, used)| Some((own_figure("limits", limit)?, used)))
        .collect()
});

fn address_space() -> Option<usize> {
    ADDRESS_LIMITS.iter().map(|&(limit, _)| limit).min()
}

/// The bytes that the process can still reserve under `ulimit`, if that sets a limit.
pub fn free_addresses() -> Option<usize> {
    let free = |&(limit, used): &(usize, &str)| {
        Some(limit.saturating_sub(own_figure("status", used)? << 10))
    };
    ADDRESS_LIMITS.iter().filter_map(free).min()
}

/// So many threads, or as many as fit in a quarter of the address space.
pub fn fitting_threads(threads: usize) -> usize {
    address_space().map_or(threads, |space| threads.min(space / 4 / THREAD_ADDRESSES).max(1))
}

/// The memory that the addresses still free are good for. A table that has just grown has twice the
/// addresses that it uses, and a quarter of all is left for threads.
fn limit_by_addresses() -> Option<usize> {
    let for_threads = if fitting_threads(2) > 1 { address_space()? / 4 } else { 0 };
    Some(free_addresses()?.saturating_sub(for_threads) / 2)
}

/// The least limit of the process's control group and of those above it, on Linux.
fn limit_of_control_group(root: &Path) -> Option<usize> {
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|it| it == "memory") => {
                ("sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| {
            fs::read_to_string(root.join(mount).join(group).join(file))
                .ok()?
                .trim()
                .parse::<u64>()
                .ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    });
    // The first version of control groups writes "no limit" as a huge number.
    limits.min().filter(|&limit| limit < 1 << 60)?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_with(files: &[(&str, &str)]) -> Option<usize> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
            fs::write(root.path().join(path), text).unwrap();
        }
        limit_of_control_group(root.path())
    }

    #[test]
    fn the_least_limit_above_the_process_counts() {
        let own = ("proc/self/cgroup", "0::/jobs/7\n");
        let unlimited = ("sys/fs/cgroup/jobs/7/memory.max", "max\n");
        assert_eq!(limit_with(&[own, unlimited]), None);
        assert_eq!(
            limit_with(&[own, unlimited, ("sys/fs/cgroup/jobs/memory.max", "5000\n")]),
            Some(5000)
        );

        let own = ("proc/self/cgroup", "3:cpu:/a\n2:memory:/b\n");
        let file = "sys/fs/cgroup/memory/b/memory.limit_in_bytes";
        assert_eq!(limit_with(&[own, (file, "7000\n")]), Some(7000));
        assert_eq!(limit_with(&[own, (file, "9223372036854771712\n")]), None);
    }
}
