"""The graph records, the backend protocol, the registry and the prepared graph."""
