"""A whole network's numbers, from a crawl of a small part of it."""
