"""The hunt for counterexamples beyond the sizes that can be listed.

`annealing` walks candidates towards a failure, `shrinking` makes one small and simple, `witnesses`
makes it exact, and `plan` shares the work among them. Floats only propose.
"""
