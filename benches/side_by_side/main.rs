//! Times `dlx` beside other programs, whole process and turn about. See `benches/README.md`.

mod answer;
mod instance;
mod process;
mod race;
mod runner;
mod table;

use clap::Parser;
use instance::{Instance, Job};
use race::{Race, Rules};
use runner::{Peer, Runner};
use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Times dlx beside other programs, checks that the answers agree, and prints Markdown tables.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench side_by_side --")]
struct Args {
    /// Run only the instances whose names contain one of these
    filter: Vec<String>,
    /// Cover files in Knuth's format, or folders of .dlx files
    #[arg(long, value_name = "PATH", num_args = 1..)]
    covers: Vec<PathBuf>,
    /// Sets of 9x9 Sudoku, a puzzle a line, or folders of .txt files
    #[arg(long, value_name = "PATH", num_args = 1..)]
    sudoku: Vec<PathBuf>,
    /// Find the Pairs files, or folders of .in files
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pairs: Vec<PathBuf>,
    /// Egyptian Squares files, or folders of .in files
    #[arg(long, value_name = "PATH", num_args = 1..)]
    egyptian: Vec<PathBuf>,
    /// Programs that read a cover file and report as Knuth's do; PROGRAM@A,B runs only on the
    /// instances whose names contain A or B
    #[arg(long, value_name = "PROGRAM", num_args = 1..)]
    peers: Vec<Peer>,
    /// Programs that read Sudoku and print `COUNT [SOLUTION]` for each
    #[arg(long, value_name = "PROGRAM", num_args = 1..)]
    sudoku_peers: Vec<Peer>,
    /// Time dlx on N threads against dlx on one
    #[arg(long, value_name = "N", conflicts_with_all = ["peers", "sudoku_peers"])]
    threads: Option<NonZero<usize>>,
    /// Time dlx against another build of it
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["peers", "sudoku_peers", "threads"])]
    baseline: Option<PathBuf>,
    /// Time dlx against itself with each of these switched off; needs `--features switches`
    #[arg(long, value_name = "TECHNIQUE", num_args = 1.., value_parser = technique)]
    #[arg(conflicts_with_all = ["peers", "sudoku_peers", "threads"])]
    without: Vec<String>,
    /// The dlx to time
    #[arg(long, value_name = "PROGRAM", default_value = env!("CARGO_BIN_EXE_dlx"))]
    dlx: PathBuf,
    /// Runs of each program on each instance
    #[arg(long, value_name = "N", default_value = "5")]
    rounds: NonZero<usize>,
    /// End any run after this long
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Drop a cover peer whose first run takes this many times as long as the fastest peer's
    #[arg(long, value_name = "FACTOR", default_value = "1.5", value_parser = factor)]
    margin: f64,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|value| Duration::try_from_secs_f64(value).ok());
    seconds.ok_or_else(|| "expected a number of seconds".to_owned())
}

fn factor(text: &str) -> Result<f64, String> {
    let factor = text.parse().ok().filter(|factor| (1.0..=1e6).contains(factor));
    factor.ok_or_else(|| "expected a number from 1 to 1000000".to_owned())
}

fn technique(name: &str) -> Result<String, &'static str> {
    cfg!(feature = "switches")
        .then(|| name.to_owned())
        .ok_or("this needs `cargo bench --features switches`")
}

impl Args {
    fn race(&self, instance: Instance) -> io::Result<Race> {
        let dlx = |threads| Runner::dlx(&self.dlx, threads);
        let peers = |peers: &[Peer]| peers.iter().filter_map(|p| p.runner(&instance)).collect();
        let weakened = self.without.iter().map(|technique| Runner::without(&self.dlx, technique));
        let own: Vec<_> =
            self.baseline.iter().map(|it| Runner::baseline(it)).chain(weakened).collect();
        let (rivals, margin) = match (self.threads, instance.job) {
            _ if !own.is_empty() => (own, None),
            (Some(_), _) => (vec![dlx(1)], None),
            (None, Job::Count | Job::Best) => (peers(&self.peers), Some(self.margin)),
            (None, Job::Sudoku) => (peers(&self.sudoku_peers), None),
            (None, Job::Pairs | Job::Egyptian) => (Vec::new(), None),
        };
        let rules = Rules { rounds: self.rounds.get(), timeout: self.timeout, margin };
        Race::run(instance, dlx(self.threads.map_or(1, NonZero::get)), rivals, &rules)
    }
}

/// Whether `dlx` answered every instance and no program disagreed.
fn run(args: &Args) -> io::Result<bool> {
    let mut judges = Instance::list(&args.pairs, Job::Pairs)?;
    judges.extend(Instance::list(&args.egyptian, Job::Egyptian)?);
    let mut groups = [
        ("Exact cover", Instance::list(&args.covers, Job::Count)?),
        ("Sudoku", Instance::list(&args.sudoku, Job::Sudoku)?),
        ("Judge files", judges),
    ];
    for (_, instances) in &mut groups {
        instances.retain(|instance| instance.is_selected_by(&args.filter));
    }
    if groups.iter().all(|(_, instances)| instances.is_empty()) {
        eprintln!("side_by_side: no instances to run; see benches/README.md");
    }
    let mut sound = true;
    for (title, instances) in groups.into_iter().filter(|(_, instances)| !instances.is_empty()) {
        let races = instances.into_iter().map(|instance| args.race(instance));
        let races = races.collect::<io::Result<Vec<_>>>()?;
        table::print(title, &races);
        sound &= races.iter().all(Race::is_sound);
    }
    Ok(sound)
}

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => {
            eprintln!("side_by_side: an answer is missing or disputed");
            ExitCode::FAILURE
        }
        Err(error) => {
            eprintln!("side_by_side: {error}");
            ExitCode::from(2)
        }
    }
}
