"""Every hook, subclass and private name of nbgrader's that we use."""
