resolved: 2026-12-25
superseded_by: mem-qwdh7q8r
