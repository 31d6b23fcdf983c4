resolved: 2026-12-31
superseded_by: mem-8cx7349g
