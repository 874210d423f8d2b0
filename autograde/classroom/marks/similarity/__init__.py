"""Finding copied answers. Nothing here changes a mark."""
