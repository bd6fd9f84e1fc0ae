"""Every page, write and API route, on a five-year campaign and on one a tenth of its size."""
