"""A step's road from request to last day: the queue, and what moves it."""
