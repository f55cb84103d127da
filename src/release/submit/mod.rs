//! `bundle submit`: checks a release as OperatorHub's pipeline will, and writes it into a checkout.

mod ci_file;
mod destination;
mod placement;
