"""The search for the network on which learning succeeds most often."""
