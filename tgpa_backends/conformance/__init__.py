"""The checks behind both the test suite and ``tgpa validate``."""
