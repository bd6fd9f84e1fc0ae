"""Tables in CSV and xlsx: a GM's powers in and out, and a `ledger` out. `reading` needs no database."""
