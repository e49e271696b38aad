//! The top-level help, with the commands in groups. clap itself lists them under one heading.

use clap::Command;
use std::fmt::Write;

/// A command that is in none of these comes last, under "Other".
const GROUPS: [(&str, &[&str]); 4] = [
    ("Judges", &["egyptian", "pairs", "check"]),
    ("Puzzles", &["sudoku", "tile", "generate"]),
    ("Cover problems", &["solve", "count", "best", "deduce", "why", "sample"]),
    ("Long runs", &["estimate", "merge"]),
];

pub fn grouped(command: Command) -> Command {
    let header = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let names: Vec<_> = command.get_subcommands().map(Command::get_name).collect();
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
    let is_other = |name: &&str| GROUPS.iter().all(|(_, names)| !names.contains(name));
    let others: Vec<_> = names.into_iter().filter(is_other).collect();

    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n\n".to_owned();
    for (heading, names) in GROUPS.into_iter().chain([("Other", &others[..])]) {
        writeln!(template, "{header}{heading}:{header:#}").ok();
        for member in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let name = member.get_name();
            let about = member.get_about().unwrap_or_default();
            writeln!(template, "  {literal}{name:width$}{literal:#}  {about}").ok();
        }
        template.push('\n');
    }
    write!(template, "{header}Options:{header:#}\n{{options}}{{after-help}}").ok();
    command.help_template(template)
}
