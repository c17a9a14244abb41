"""Graphs past one machine's memory, drawn part by part into a folder."""
