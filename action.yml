name: pi-review
description: Review a pull request or a merge queue's entry, and fail unless the review is clean

inputs:
  post:
    description: Whether to publish the review on the pull request
    default: "false"
  args:
    description: More flags for pi-review, with spaces between them
    default: ""
  token:
    description: Reads the pull request and earlier runs' artifacts, and posts
    default: ${{ github.token }}
  signing-secret:
    description: Signs the build and the review that later runs reuse. By default the *_API_KEY variables do
    default: ""
  record:
    description: For a reviewer in a matrix, the file to write its record to, whatever its status
    default: ""
  merge:
    description: A folder of such records to merge, in place of a review
    default: ""

outputs:
  id:
    description: The review's id, if one ran
    value: ${{ steps.review.outputs.id }}

runs:
  using: composite
  steps:
    - uses: actions/checkout@v6
      with:
        fetch-depth: 0
        persist-credentials: false
    - uses: actions/setup-node@v6
      with:
        node-version: 24
        package-manager-cache: false
    - name: Install pi-review
      id: install
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        SIGNING_SECRET: ${{ inputs.signing-secret }}
      run: node "$GITHUB_ACTION_PATH/scripts/action/install.ts"
    - name: Cache the build
      if: ${{ steps.install.outputs.artifact != '' }}
      continue-on-error: true
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.install.outputs.artifact }}
        path: ${{ steps.install.outputs.file }}
        compression-level: 0
        retention-days: 30
        overwrite: true
    - name: Review
      id: review
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        SIGNING_SECRET: ${{ inputs.signing-secret }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_RECORD: ${{ inputs.record }}
        INPUT_MERGE: ${{ inputs.merge }}
      run: node "$GITHUB_ACTION_PATH/scripts/action/review.ts"
    - name: Keep the history for the next run
      if: ${{ !cancelled() && steps.review.outputs.artifact != '' }}
      continue-on-error: true
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.review.outputs.artifact }}
        path: ${{ steps.review.outputs.file }}
        retention-days: 14
        overwrite: true
    - name: Keep the review for people
      if: ${{ !cancelled() && steps.review.outputs.export != '' }}
      continue-on-error: true
      uses: actions/upload-artifact@v6
      with:
        name: pi-review
        path: ${{ steps.review.outputs.export }}
        overwrite: true
