resolved: 2026-12-31
superseded_by: mem-62h9fdkj
