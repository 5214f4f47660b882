"""`python -m memwalk`."""

from memwalk.cli import main

main()
