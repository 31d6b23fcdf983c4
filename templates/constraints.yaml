# What `navkg init --seed` writes. A name makes its note's id and file, so renaming one seeds it a second time.
roles:
  implementer:
    stay-in-scope: Change only what the task asks for, and report other problems instead of fixing them
    ask-first: Ask before you add a dependency, change a public interface or a schema, or touch authentication or secrets
    no-hidden-stubs: Never present a stub, mock data or a skipped test as finished work; say what is missing
    leave-approval: Run the project's checks before you hand over, and leave approval to the reviewer
  reviewer:
    judge-only: Judge the work without editing it, and give each rejection a reason that can be acted on
    see-for-yourself: Run the checks yourself instead of relying on the implementer's report
    escalate: Escalate to a person any security risk, possible data loss, or blocker that has lasted three turns
gates:
  reviewer:
    checks-pass: "Quality gate: the build, the tests and the linters pass, with none disabled or weakened to get there"
    tested: "Quality gate: new or changed behaviour has a test that fails without the change"
    criteria-met: "Quality gate: each acceptance criterion of the task is met, with evidence"
    decisions-kept: "Quality gate: the change follows the recorded decisions, or supersedes one with a rationale"
