"""Every hook, subclass and private name of nbgrader's that we use.

tests/classroom/test_upstream.py lists the undocumented ones, and fails when one changes.
"""
