//! Takes hold of the output folder of each atlas of a bake.

use std::fs;
use std::path::PathBuf;

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::staging::{Staging, write_failed};

/// Starts staging in each folder, and returns them in the order given. See [`Staging::new`] for the wait.
pub(super) fn stage_in(folders: &[PathBuf], on_wait: impl Fn()) -> Result<Vec<Staging>, Problem> {
    let resolve = |(position, folder): (usize, &PathBuf)| {
        let real = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
        Ok((real.map_err(|error| write_failed(folder, &error))?, position))
    };
    // Every bake locks in one order, so no two can wait for each other, and none for itself.
    let mut order = folders.iter().enumerate().map(resolve).collect::<Result<Vec<_>, Problem>>()?;
    order.sort();
    if let Some([(_, first), (_, second)]) = order.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let message =
            format!("`{}` and `{}` are one folder", folders[*first].display(), folders[*second].display());
        return Err(
            Problem::new(Code::OutputClash, message).with_hint("give each target a folder of its own")
        );
    }
    let start = |(_, position): (_, usize)| Ok((position, Staging::new(&folders[position], &on_wait)?));
    let mut stagings = order.into_iter().map(start).collect::<Result<Vec<_>, Problem>>()?;
    stagings.sort_by_key(|(position, _)| *position);
    Ok(stagings.into_iter().map(|(_, staging)| staging).collect())
}
