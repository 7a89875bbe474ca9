"""What the fields of a tree and of an ensemble hold, for the Variables view."""

MEANINGS = {
    "value": "each node's class proportions, or its value",
    "impurity": "each node's impurity",
    "weight": "the total weight of each node's rows",
    "size": "the number of rows in each node",
    "depth": "each node's depth",
    "parent": "each node's parent",
    "left": "each node's first child, or −1 at a leaf",
    "feature": "the feature that each node splits on",
    "threshold": "each node's threshold",
    "alive": "whether each node has escaped pruning",
    "category": "the position of the value that leads to each node, or −1 below a threshold",
    "start": "the output before any tree",
    "trees": "the trees so far",
    "values": "what each node of each tree adds to the output",
}
