"""Samples of a graph."""
