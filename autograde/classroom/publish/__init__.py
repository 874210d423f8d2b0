"""What follows from the marks: feedback, the report and the export."""
