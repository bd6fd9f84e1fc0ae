"""What signing in needs beside its models, forms and views."""
