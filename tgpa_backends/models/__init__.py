"""Graph models, and the two engines that run them."""
