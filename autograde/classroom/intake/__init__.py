"""Getting hand-ins into the class folder, from the exchange or an LMS."""
