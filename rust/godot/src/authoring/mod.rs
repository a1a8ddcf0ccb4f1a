//! Serves the editor's authoring tools. The checks themselves are in `goap_agent::lint`.

mod preview;
mod scene;
mod service;
