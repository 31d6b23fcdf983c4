"""PHP, with Composer's autoloading."""
