name: Keep the reports on GitHub Enterprise Server
description: That server lacks the service which upload-artifact has used since version 4.

inputs:
  name:
    description: The name of the artifact.
    required: true
  path:
    description: The folder to upload.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/upload-artifact@c24449f33cd45d4826c6702db7e49f7cdb9b551d # v3.2.1-node20
      with:
        name: ${{ inputs.name }}
        path: ${{ inputs.path }}
