"""Entry points for agent hosts and git. A hook never breaks its host: only the pre-commit check may exit non-zero."""
