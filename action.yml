name: Highwater
description: Fail a build whose Kafka settings can lose or skip records
branding:
  icon: droplet
  color: blue

inputs:
  path:
    description: The folder or the file to check, from the top of the workspace
    default: .
  args:
    description: More flags for `highwater check`, with spaces or line breaks between them. Quotes have no meaning.
    default: ""
  sarif-file:
    description: Where to write a SARIF log too, in a folder that exists
    default: ""

outputs:
  exit-code:
    description: 0 if the check passes, 1 if a required guarantee is broken, 2 for bad input, 3 if one is not judged
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Name the build
      id: build
      shell: bash
      run: |
        folder=$("$GITHUB_ACTION_PATH/integrations/highwater.sh" --where)
        {
          echo "folder=$folder"
          echo "key=highwater-$RUNNER_OS-$RUNNER_ARCH-${ImageOS-}-${folder##*/}"
        } >> "$GITHUB_OUTPUT"

    - name: Restore the build
      id: restore
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.build.outputs.folder }}
        key: ${{ steps.build.outputs.key }}

    - name: Build
      if: steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/integrations/highwater.sh" --build

    # Saved now, since actions/cache saves nothing after a job that fails.
    - name: Save the build
      if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.build.outputs.folder }}
        key: ${{ steps.build.outputs.key }}

    - name: Check
      id: check
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/integrations/action.sh"
      env:
        CHECK_PATH: ${{ inputs.path }}
        CHECK_ARGS: ${{ inputs.args }}
        CHECK_SARIF_FILE: ${{ inputs.sarif-file }}
