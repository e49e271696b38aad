//! The problem as a linear program, which several methods share.

use crate::linear::Program;
use crate::outcome::SearchError;
use crate::schedule::method::Turn;
use std::sync::Arc;

struct SharedProgram(Option<Arc<Program>>);

/// The program of the subproblem that encloses the run. The first method to want it makes it. There
/// is none if the problem does not suit one, or if the forced options decide it.
pub(in crate::schedule) fn program(
    turn: &mut Turn<'_>,
) -> Result<Option<Arc<Program>>, SearchError> {
    let env = turn.env;
    if let Some(SharedProgram(known)) = turn.findings().blackboard.get() {
        return Ok(known.clone());
    }
    let Some(root) = env.query.scope.enclosing() else { return Ok(None) };
    turn.spend(env.passes(Program::PASSES));
    let program = turn.read_residue(root, |view| Program::new(view, env.query.wants.costs))?;
    let program = program.flatten().map(Arc::new);
    turn.findings().blackboard.post(SharedProgram(program.clone()));
    Ok(program)
}
