"""What the benchmarks of pages share: a site that is set up and served as a host would, and a browser to ask it."""
