"""The words of a checked proof. No verdict rests on them."""
