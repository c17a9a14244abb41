"""One thin module per command. They import the library lazily, to keep ``--help`` quick."""
