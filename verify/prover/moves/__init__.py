"""Which lemmas a branch calls for. Cheap moves come first, and none of this needs trust."""
