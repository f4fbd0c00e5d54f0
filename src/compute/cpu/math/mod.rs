//! WGSL's scalar built-ins, made of primitive operations so that every executor gives the same bits.

mod float;
mod integer;
mod primitive;
mod transcendental;
