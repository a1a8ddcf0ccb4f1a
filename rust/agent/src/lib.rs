//! The rules that agents follow, free of any engine.
