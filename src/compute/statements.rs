//! Edits the statements of naga's IR.

use naga::{Block, Statement};

/// Replaces each statement with a list of them, children first.
pub(super) fn rewrite(block: &mut Block, visit: &mut impl FnMut(Statement) -> Vec<Statement>) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        match &mut statement {
            Statement::Block(inner) => rewrite(inner, visit),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                rewrite(first, visit);
                rewrite(second, visit);
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| rewrite(&mut case.body, visit))
            }
            _ => {}
        }
        visit(statement).into_iter().for_each(|statement| block.push(statement, span));
    }
}
