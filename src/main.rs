//! The `dlx` command line.

fn main() {}
