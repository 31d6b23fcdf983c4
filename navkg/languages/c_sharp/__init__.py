"""C#."""

from navkg.languages.c_sharp.tree import with_every_branch

TREE = with_every_branch
