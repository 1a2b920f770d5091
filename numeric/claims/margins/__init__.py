"""How nearly a claim fails, in plain floats, on a batch of networks made of classes of players.

The players of a class are alike: they play the same, and have equally many neighbours in each
class. So a network of hundreds is read at the cost of its few classes, and an ordinary graph is the
case in which every class has one member. Nothing here is exact, and it serves only to propose.

Start at `reader`. `classes` has the layout and the linear algebra, `reading` the value of a tree,
`generators` the loops, `networks` the words about graphs, and `conditions` truth and its margin.
`equations` and `thresholds` set the variables that assumptions determine.
"""
