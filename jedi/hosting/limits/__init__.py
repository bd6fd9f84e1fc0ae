"""What a request must get past before a view sees it."""
