"""The NetworkX adapter. No other package imports NetworkX."""
