"""What `jedi-tracker serve` runs: a socket from `listening`, and on it `web`, alone or in several `workers`."""
