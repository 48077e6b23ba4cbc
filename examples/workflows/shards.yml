# One suite split over several jobs, with one comment and one JUnit file at the end.
name: LLM e2e
on: pull_request
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: org/llm-e2e-action/host@v1
        with:
          command: go test -tags=e2e ./...
          shard: ${{ matrix.shard }}/2
          comment: never
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: llm-e2e-${{ matrix.shard }}
          path: llm-e2e-results/result.json
          overwrite: true

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: llm-e2e-*
          path: parts
      - uses: org/llm-e2e-action/host@v1
        with:
          results: parts/**/result.json
      # The files cannot tell of a job that broke after writing its own.
      - name: Require every job to have passed
        if: ${{ needs.test.result != 'success' }}
        run: |
          echo "::error::A job of the matrix did not succeed; see its log."
          exit 1
