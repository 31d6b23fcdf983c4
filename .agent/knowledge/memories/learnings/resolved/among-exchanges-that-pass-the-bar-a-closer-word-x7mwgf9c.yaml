resolved: 2026-12-31
