name: Review

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: pi-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  PR: ${{ github.event.pull_request.number }}

jobs:
  pi-review:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/tool
          key: pi-review-${{ runner.os }}-${{ runner.arch }}-${{ vars.PI_REVIEW_PACKAGE }}
      - name: Install pi-review
        env:
          PACKAGE: ${{ vars.PI_REVIEW_PACKAGE }}
        working-directory: ${{ runner.temp }}
        run: |
          [ -x tool/bin/pi-review ] || npm install --global --prefix "$PWD/tool" "$PACKAGE"
          echo "$PWD/tool/bin" >> "$GITHUB_PATH"
      - name: Take the dismissals from the base branch as it is now
        run: |
          file="origin/$GITHUB_BASE_REF:.pi-review-dismissals.json"
          if git cat-file -e "$file" 2> /dev/null; then git show "$file"
          else echo '{"version": 1, "dismissals": []}'
          fi > "$RUNNER_TEMP/dismissals.json"
      - name: Review
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          pi-review --pr "$PR" --allow-empty --format github \
            --dismissals "$RUNNER_TEMP/dismissals.json" || code=$?
          if [ "${code:-0}" = 2 ]; then
            echo "::error title=Not reviewed::No review ran; the log says why. A fork has no secrets."
          fi
          exit "${code:-0}"
      - name: Keep the review
        id: kept
        if: ${{ !cancelled() }}
        run: |
          echo "id=$(pi-review history --json | jq -r '.[0].id // empty')" >> "$GITHUB_OUTPUT"
          pi-review export > "$RUNNER_TEMP/review.jsonl"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.kept.outputs.id != '' }}
        with:
          name: pi-review
          path: ${{ runner.temp }}/review.jsonl
          overwrite: true
      - name: Post the review
        if: ${{ !cancelled() && steps.kept.outputs.id != '' }}
        # A failure to post does not decide the gate.
        continue-on-error: true
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ID: ${{ steps.kept.outputs.id }}
        run: pi-review post "$ID" --yes
