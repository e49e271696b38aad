//! Recognises the OPB format of pseudo-Boolean solvers, so that it is not taken for another.

pub fn is_opb(first_lines: &[&str]) -> bool {
    let lines = || first_lines.iter().map(|line| line.trim_ascii()).filter(|line| !line.is_empty());
    let is_header = |line: &str| line.starts_with('*') && line.contains("#variable=");
    let mut statements = lines().filter(|line| !line.starts_with('*')).peekable();
    lines().any(is_header) || statements.peek().is_some() && statements.all(is_statement)
}

/// An objective or a constraint, such as `+1 x1 +2 ~x2 >= 1 ;`.
fn is_statement(line: &str) -> bool {
    let Some(line) = line.strip_suffix(';') else { return false };
    let objective = line.strip_prefix("min:").or_else(|| line.strip_prefix("max:"));
    let Some(sum) = objective.or_else(|| Some(line.split_once(['<', '>', '='])?.0)) else {
        return false;
    };
    let is_digits = |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit());
    let is_weight = |word: &str| is_digits(word.trim_start_matches(['+', '-']));
    let is_literal =
        |word: &str| word.trim_start_matches('~').strip_prefix('x').is_some_and(is_digits);
    let words = || sum.split_ascii_whitespace();
    words().any(is_literal) && words().all(|word| is_weight(word) || is_literal(word))
}
