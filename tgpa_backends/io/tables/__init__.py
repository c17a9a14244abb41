"""Delimited text: edge lists, CSV and TSV, and matrices, lists and node tables saved as such."""
