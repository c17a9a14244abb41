"""The sampling study: which keeps its power law in a sample, the degrees or the spectrum?"""
