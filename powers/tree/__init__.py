"""The prerequisites as pictures. Pure functions: `graph` and `ordering` know names only, the others add pixels."""
