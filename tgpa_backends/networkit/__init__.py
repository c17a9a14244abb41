"""The NetworKit adapter. No other package imports NetworKit."""
