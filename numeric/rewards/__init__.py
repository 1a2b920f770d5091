"""World utilities, private utilities and the learners that use them."""
