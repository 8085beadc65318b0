//! Fixed-point quantities for samestep.
#![no_std]
