name: Stand-in for actions/upload-artifact
description: Copies one file to a folder that all jobs share. The artifact named in LOST_ARTIFACT fails instead.
inputs:
  name: { description: The artifact. }
  path: { description: The file. }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        FILE: ${{ inputs.path }}
      run: |
        test "$NAME" != "$LOST_ARTIFACT"
        mkdir "/artifacts/$NAME"
        cp "$FILE" "/artifacts/$NAME"
