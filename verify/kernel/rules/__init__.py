"""The trusted rules. Each function states a formula that is true whatever its arguments.

The prover chooses which of them to state, but a poor choice can only lose a proof. With the normal
form and the solver, this package is all that a proof rests on. The tests evaluate each formula on
random graphs, and docs/rules.md says each rule in words.
"""
