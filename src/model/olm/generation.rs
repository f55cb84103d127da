//! Which OLM installs a bundle.

/// OLM's two generations.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Generation {
    V0,
    V1,
}
