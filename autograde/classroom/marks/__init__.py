"""The record of marks, deadlines, and each student's standing."""
