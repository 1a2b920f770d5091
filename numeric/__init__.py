"""Games and claims as arrays. Never imports `symbolic` or `verify`."""
