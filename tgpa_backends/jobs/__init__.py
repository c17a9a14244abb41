"""Long work in many tasks: where they run, and how they resume."""
