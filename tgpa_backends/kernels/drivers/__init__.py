"""Drivers, which cut a kernel's work into chunks and run them on the thread pool."""
