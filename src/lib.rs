pub mod cli;
mod clip;
mod measure;
mod output;
pub mod physics;
mod scene;
mod session;
mod ui;
pub mod view;
