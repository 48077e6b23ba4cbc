name: Stand-in for actions/download-artifact
description: Copies artifacts from the folder that all jobs share. As in the real action, a single one gets no folder of its own.
inputs:
  name: { description: One artifact. }
  pattern: { description: A glob of artifacts. }
  path: { description: Where they go. }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PATTERN: ${{ inputs.name || inputs.pattern }}
        FOLDER: ${{ inputs.path }}
      run: |
        set -- /artifacts/$PATTERN
        if [[ $# == 1 ]]; then set -- "$1"/*; fi
        mkdir -p "$FOLDER"
        cp -r "$@" "$FOLDER"
