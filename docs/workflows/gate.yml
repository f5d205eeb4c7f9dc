name: Review
on:
  pull_request: { types: [opened, reopened, synchronize, edited] }
  merge_group:
permissions: { actions: read, contents: read, issues: read, pull-requests: write }
jobs:
  pi-review:
    runs-on: ubuntu-latest
    concurrency: # Only a new push cancels a running review.
      group: pi-review-${{ github.ref }}
      cancel-in-progress: ${{ github.event.action == 'synchronize' && github.run_attempt == '1' }}
    steps:
      - uses: your-org/pi-review@main
        with: { post: true }
        env: { ANTHROPIC_API_KEY: "${{ secrets.ANTHROPIC_API_KEY }}" }
