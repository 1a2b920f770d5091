"""Estimates of the Gibbs law where no exact method fits, with intervals that are guaranteed."""
