//! Puzzles as exact-cover problems, solved by the [`dlx`] engine.
