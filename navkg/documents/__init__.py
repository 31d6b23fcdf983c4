"""The guides, lessons and decision records that a project already has, to be read where they lie."""
