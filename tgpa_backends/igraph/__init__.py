"""The igraph adapter. No other package imports igraph."""
