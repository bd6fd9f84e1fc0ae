"""The prerequisites as pictures. Pure functions: `graph` knows names only, and the others add pixels."""
