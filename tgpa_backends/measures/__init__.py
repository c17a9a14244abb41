"""One definition for each number, over the counts that backends and kernels supply."""
