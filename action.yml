name: navkg
description: Report what a pull request means for the project's memory, and fail on a forbidden line or an undone fix.
inputs:
  doubted:
    description: Also fail if the branch puts a memory in doubt.
    default: "false"
  health:
    description: Also fail on any defect in the notes, even one that the branch didn't bring.
    default: "false"
  base:
    description: The branch or commit to compare with. By default, the pull request's base.
    default: ""
  path:
    description: The project's folder in the repository.
    default: "."
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install navkg
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the checkout off Python's path, so a pull request's venv.py or pip.py is not run.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/navkg"
        "$RUNNER_TEMP/navkg/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Check the branch
      shell: bash
      working-directory: ${{ inputs.path }}
      # Values reach the script as variables, never as its text.
      env:
        BASE: ${{ inputs.base }}
        DOUBTED: ${{ inputs.doubted }}
        HEALTH: ${{ inputs.health }}
      run: |
        navkg="$RUNNER_TEMP/navkg/bin/navkg"
        check=--check
        if [ "$DOUBTED" = true ]; then check=--doubted; fi
        # GitHub shows only ten annotations of each level for a step, so the summary repeats them.
        "$navkg" diff --format markdown -- ${BASE:+"$BASE"} >> "$GITHUB_STEP_SUMMARY"
        "$navkg" diff --format github "$check" -- ${BASE:+"$BASE"}
        if [ "$HEALTH" = true ]; then "$navkg" health; fi
