//! x
mod source;
mod yaml;
