# Makes a history that the regression gate can use at once. Start it by hand, on the default branch.
# It calls the model 30 times as often as a usual run.
name: LLM e2e baseline
on: workflow_dispatch
permissions:
  contents: write
jobs:
  # The history is kept under the job's name, so this must be the name of the job that tests pull requests.
  e2e:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: org/llm-e2e-action@v1
        with:
          command: go test -tags=e2e ./...
          history-branch: llm-e2e-history
          min-samples: 30
          model-calls: observe
          max-cost: 20
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
