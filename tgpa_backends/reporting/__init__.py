"""Plots and the HTML page."""

from tgpa_backends.runtime.home import give_matplotlib_a_folder

give_matplotlib_a_folder()
