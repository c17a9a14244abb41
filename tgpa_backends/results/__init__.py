"""The base of every result, and the tables that results print as."""
