"""Each case written out with its parameters as letters, and decided for all their values."""
