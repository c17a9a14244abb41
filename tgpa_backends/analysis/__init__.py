"""Questions that join models, measures, samplers and tests."""
