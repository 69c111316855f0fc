//! The physics, through the plugin's public interface.

mod closed_forms;
mod components;
mod crowds;
mod extremes;
mod game;
mod heaps;
mod lab;
mod links;
mod materials;
mod moving;
mod properties;
mod touching;
