"""In which words: meanings, pragmatic speakers and listeners, and sentences."""
