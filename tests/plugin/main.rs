//! The physics, through the plugin's public interface.

mod closed_forms;
mod components;
mod crowds;
mod extremes;
mod heaps;
mod lab;
mod properties;
mod touching;
