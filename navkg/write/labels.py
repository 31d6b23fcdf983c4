"""Keep an entity's name as it was typed. That is not in the entity's own file, whose bytes every branch must share."""

from navkg.index.rows import stored_labels
from navkg.model import name_key
from navkg.notes.frontmatter.write import render_values
from navkg.notes.layout import label_path
from navkg.write.writer import Writer


def keep_label(writer: Writer, entity: str, typed: str) -> None:
    """The first spelling that differs from the id stays. An alias is no spelling of it."""
    is_spelling = typed != entity and name_key(typed) == name_key(entity)
    if is_spelling and writer.cache.label(entity) == entity and not writer.exists(label_path(typed)):
        writer.create(label_path(typed), render_values({"label": typed}))


def drop_labels(writer: Writer, entity: str) -> None:
    for path, label in stored_labels(writer.cache.db).items():
        if name_key(label) == name_key(entity):
            writer.delete(path)
