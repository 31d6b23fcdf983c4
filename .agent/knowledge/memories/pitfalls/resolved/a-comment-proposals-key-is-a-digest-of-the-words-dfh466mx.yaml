resolved: 2026-12-31
reason: learn no longer proposes comments
