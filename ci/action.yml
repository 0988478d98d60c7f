name: cm-guard
description: Check a project's notes for secrets and for lines that commits have made untrue.

inputs:
  fail-on:
    description: >-
      What turns the job red, besides a check that could not be made:
      `new` (a secret or a new error), `error` (old errors too), `secret` or `never`.
    default: new
  since:
    description: >-
      What counts as new, such as `24h`, `7d` or a date.
      By default, all that landed after the last nightly run.
    default: ""
  notes:
    description: The path of a checkout of a store or another notes repository, to check as well.
    default: ""
  issue:
    description: Whether to keep a tracking issue, `true` or `false`.
    default: "true"
  sarif:
    description: Whether to write SARIF too, `true` or `false`.
    default: "false"
  artifact:
    description: The name of the artifact that holds the reports.
    default: cm-guard-report
  path:
    description: The path of the project's checkout.
    default: .
  python:
    description: The Python to run cm-guard with, 3.11 or newer. By default, one is looked for.
    default: ""
  token:
    description: The token for the tracking issue and the list of earlier runs.
    default: ${{ github.token }}

outputs:
  checked:
    description: The number of notes checked.
    value: ${{ steps.check.outputs.checked }}
  secrets:
    description: The number of secrets.
    value: ${{ steps.check.outputs.secrets }}
  errors:
    description: The number of errors other than secrets, old and new.
    value: ${{ steps.check.outputs.errors }}
  new:
    description: The number of those errors that are new.
    value: ${{ steps.check.outputs.new }}
  review:
    description: The number of findings to review.
    value: ${{ steps.check.outputs.review }}
  unchecked:
    description: The number of things that could not be checked.
    value: ${{ steps.check.outputs.unchecked }}
  json:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.json }}
  sarif:
    description: The path of the SARIF report, if one was asked for.
    value: ${{ steps.check.outputs.sarif }}
  issue:
    description: The number of the tracking issue, if there is one.
    value: ${{ steps.check.outputs.issue }}

runs:
  using: composite
  steps:
    # `-I` keeps the project's own files, which a pull request controls, off Python's path.
    - name: Install cm-guard
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        python=$(bash "$GITHUB_ACTION_PATH/find-python.sh")
        "$python" -I -m venv "$RUNNER_TEMP/cm-guard-env"
        "$RUNNER_TEMP/cm-guard-env/bin/python" -I -m pip install \
          --quiet --no-compile --disable-pip-version-check "$GITHUB_ACTION_PATH/.."

    - name: Check the notes
      id: check
      shell: bash
      env:
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_NOTES: ${{ inputs.notes }}
        INPUT_ISSUE: ${{ inputs.issue }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        "$RUNNER_TEMP/cm-guard-env/bin/python" -I -X utf8 -m cm_guard.github

    - name: Keep the reports
      if: ${{ !cancelled() && steps.check.outputs.server == 'cloud' }}
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.check.outputs.folder }}
        overwrite: true

    # Enterprise Server needs version 3 of upload-artifact, and github.com refuses any job that
    # names it, even in a step that is skipped. An action in the workspace is read only when it runs.
    - name: Prepare to keep the reports on Enterprise Server
      if: ${{ !cancelled() && steps.check.outputs.server == 'enterprise' }}
      shell: bash
      run: |
        rm -rf .cm-guard-upload
        cp -R "$GITHUB_ACTION_PATH/enterprise" .cm-guard-upload
    - if: ${{ !cancelled() && steps.check.outputs.server == 'enterprise' }}
      continue-on-error: true
      uses: ./.cm-guard-upload # zizmor: ignore[self-repository] copied just above
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.check.outputs.folder }}
