//! The vocabulary that everything else shares: problems, limits, pixels, settings and maps.

pub(crate) mod borders;
pub(crate) mod code;
pub(crate) mod depth;
pub(crate) mod filter;
pub(crate) mod guard;
pub(crate) mod limits;
pub(crate) mod maps;
pub(crate) mod painted;
pub(crate) mod picture;
pub(crate) mod problem;
pub(crate) mod raster;
pub(crate) mod sampling;
pub(crate) mod settings;
pub(crate) mod table;
pub(crate) mod values;
pub(crate) mod workers;
