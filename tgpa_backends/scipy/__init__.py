"""The SciPy adapter: sparse matrices as graphs, and the kernels as their algorithms."""
