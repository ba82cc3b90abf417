//! Tests through the public API and the real binary. They share one binary, to link only once.

mod agreement;
mod allocation;
mod building;
#[cfg(feature = "cli")]
mod cli;
mod decisions;
mod exact_layouts;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod export_quirks;
mod fast_paths;
mod generate;
#[cfg(feature = "cli")]
mod generated;
#[cfg(feature = "cli")]
mod generated_drivers;
mod generated_for_chips;
mod generated_programs;
#[cfg(feature = "cli")]
mod generated_projects;
mod import;
mod import_fcl;
mod import_fis;
mod import_fll;
mod known_answers;
mod layers;
mod link;
mod link_clients;
mod naive;
#[cfg(feature = "cli")]
mod peers;
mod pitfalls;
mod reading;
mod round_trip;
mod support;
mod type_2;
