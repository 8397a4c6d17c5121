#!/usr/bin/env bash
# The GitHub Action's check: one search gives the log, the annotations, the summary and any SARIF.
# action.yml passes its inputs as CHECK_* variables, so that none is read as shell.
set -euo pipefail

annotations=$(mktemp "$RUNNER_TEMP/highwater.XXXXXX")
flags=(--output "github=$annotations" --output "markdown=$GITHUB_STEP_SUMMARY")
if [[ -n $CHECK_SARIF_FILE ]]; then
  flags+=(--output "sarif=$CHECK_SARIF_FILE")
fi
# Split at spaces and line breaks. Nothing is expanded.
set -f
# shellcheck disable=SC2206
flags+=($CHECK_ARGS)

# The log has names from the repository, which the runner must not take for commands.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$pause"
code=0
"$(dirname "${BASH_SOURCE[0]}")/highwater.sh" check "${flags[@]}" -- "$CHECK_PATH" 2>&1 || code=$?
echo "::$pause::"

if [[ -s $annotations ]]; then
  cat "$annotations"
elif ((code != 0)); then
  echo "::error title=Highwater::The check could not be made. The log of this step says why."
fi
echo "exit-code=$code" >> "$GITHUB_OUTPUT"
exit "$code"
