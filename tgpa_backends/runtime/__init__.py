"""Plumbing: errors, checks, threads, progress and atomic files."""
