"""Is it a power law? Fits, tests and verdicts for any positive numbers."""

from tgpa_backends.tails.binning import Curve, ccdf, linear_bins, log_bins
from tgpa_backends.tails.fitting import PowerLawFit, fit_power_law
from tgpa_backends.tails.indices import TailIndices, tail_indices
from tgpa_backends.tails.rivals import Rival, Rivals
from tgpa_backends.tails.testing import PowerLawTest, power_law_test
from tgpa_backends.tails.values import eigenvalue_magnitudes
from tgpa_backends.tails.variates import power_law_variates

__all__ = [
    "Curve",
    "PowerLawFit",
    "PowerLawTest",
    "Rival",
    "Rivals",
    "TailIndices",
    "ccdf",
    "eigenvalue_magnitudes",
    "fit_power_law",
    "linear_bins",
    "log_bins",
    "power_law_test",
    "power_law_variates",
    "tail_indices",
]
