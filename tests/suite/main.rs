//! Tests of the product as its users meet it: the binary and the public API.

#[path = "../support/arm.rs"]
mod arm;
mod art;
mod astc;
mod atlas;
mod commands;
#[path = "../support/data.rs"]
mod data;
mod layers;
mod library;
mod pixels;
mod problems;
mod project;
mod reference;
mod safety;
