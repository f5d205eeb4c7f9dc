name: Review panel

on: pull_request

permissions:
  contents: read
  pull-requests: read

concurrency:
  group: pi-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  PR: ${{ github.event.pull_request.number }}

jobs:
  reviewer:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: anthropic, model: anthropic/claude-sonnet-5, key: ANTHROPIC_API_KEY }
          - { name: openai, model: openai/gpt-5.6-terra, key: OPENAI_API_KEY }
          - { name: zai, model: zai/glm-5.2, key: ZAI_API_KEY }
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
      - name: Review
        env:
          GITHUB_TOKEN: ${{ github.token }}
          KEY_NAME: ${{ matrix.key }}
          KEY: ${{ secrets[matrix.key] }}
          MODEL: ${{ matrix.model }}
          RESULT: ${{ runner.temp }}/${{ matrix.name }}.json
        # A record of any status is for the merge to weigh. No record passes only with exit 0.
        run: |
          export "$KEY_NAME=$KEY"
          pi-review --pr "$PR" --reviewers 1 --model "$MODEL" --no-verify --allow-empty \
            --format record > "$RESULT" || [ -s "$RESULT" ]
      - uses: actions/upload-artifact@v4
        with:
          name: result-${{ matrix.name }}
          path: ${{ runner.temp }}/${{ matrix.name }}.json
          overwrite: true

  pi-review:
    needs: reviewer
    # A job that is skipped would count as passed.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write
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
      - name: Fail unless every reviewer ran
        if: ${{ needs.reviewer.result != 'success' }}
        run: |
          echo "::error title=Not reviewed::A reviewer did not run. A fork has no secrets."
          exit 1
      - name: Take the dismissals from the base branch as it is now
        run: |
          file="origin/$GITHUB_BASE_REF:.pi-review-dismissals.json"
          if git cat-file -e "$file" 2> /dev/null; then git show "$file"
          else echo '{"version": 1, "dismissals": []}'
          fi > "$RUNNER_TEMP/dismissals.json"
      - uses: actions/download-artifact@v5
        with:
          pattern: result-*
          merge-multiple: true
          path: ${{ runner.temp }}/results
      - name: Merge
        env:
          # For the adjudicator, which is asked only about doubtful matches.
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          size=$(cat "$RUNNER_TEMP"/results/*.json | wc -c)
          if [ "$size" = 0 ]; then
            echo "# Not reviewed: the change holds only skipped files" >> "$GITHUB_STEP_SUMMARY"
          else
            pi-review merge "$RUNNER_TEMP"/results/*.json --format github \
              --dismissals "$RUNNER_TEMP/dismissals.json"
          fi
        shell: bash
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
