"""Networks: their type, readers and families, and the listing of all graphs of a size."""
