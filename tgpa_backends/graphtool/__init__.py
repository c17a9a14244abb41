"""The graph-tool adapter. No other package imports graph-tool."""
