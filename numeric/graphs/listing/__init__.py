"""Every graph of a size, in shards that can run anywhere."""
