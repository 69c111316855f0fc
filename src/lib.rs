pub mod cli;
mod measure;
mod output;
pub mod physics;
mod scene;
pub mod view;
