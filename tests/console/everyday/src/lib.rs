//! The assets of the everyday workloads.
#![no_std]

#[cfg(feature = "peer-data")]
megadrive::include_assets!();
