name: Review panel
on:
  pull_request: { types: [opened, reopened, synchronize, edited] }
  merge_group:
permissions: { actions: read, contents: read, issues: read, pull-requests: read }
concurrency:
  group: pi-review-${{ github.ref }}
  cancel-in-progress: ${{ github.event.action == 'synchronize' && github.run_attempt == '1' }}

jobs:
  reviewer:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: anthropic, model: anthropic/claude-sonnet-5 }
          - { name: openai, model: openai/gpt-5.6-terra }
          - { name: zai, model: zai/glm-5.3 }
    steps:
      - uses: your-org/pi-review@main
        with:
          args: --reviewers 1 --model ${{ matrix.model }}
          record: ${{ runner.temp }}/${{ matrix.name }}.json
        env:
          ANTHROPIC_API_KEY: ${{ matrix.name == 'anthropic' && secrets.ANTHROPIC_API_KEY || '' }}
          OPENAI_API_KEY: ${{ matrix.name == 'openai' && secrets.OPENAI_API_KEY || '' }}
          ZAI_API_KEY: ${{ matrix.name == 'zai' && secrets.ZAI_API_KEY || '' }}
      - uses: actions/upload-artifact@v6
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
    permissions: { actions: read, contents: read, issues: read, pull-requests: write }
    steps:
      - name: Fail unless every reviewer ran
        if: ${{ needs.reviewer.result != 'success' }}
        run: |
          echo "::error title=Not reviewed::A reviewer did not run. A fork has no secrets."
          exit 1
      - uses: actions/download-artifact@v7
        with:
          pattern: result-*
          merge-multiple: true
          path: ${{ runner.temp }}/results
      - uses: your-org/pi-review@main
        with:
          merge: ${{ runner.temp }}/results
          post: true
        env:
          # For the policy's model, which matches doubtful findings and verifies lone ones.
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
