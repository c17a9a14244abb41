"""The paper's processes followed to the letter, on a library's own graph.

This shares no drawing code with the kernels, which is what makes it their yardstick.
"""
