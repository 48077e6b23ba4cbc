# A Go suite that calls Ollama on localhost. It needs no secret.
name: LLM e2e
on: pull_request
permissions:
  contents: read
  pull-requests: write
env:
  LLM_BASE_URL: http://localhost:11434/v1
  LLM_MODEL: llama3.2:1b
jobs:
  e2e:
    runs-on: ubuntu-latest
    services:
      ollama:
        image: ollama/ollama
        ports: ["11434:11434"]
        options: --health-cmd "ollama list" --health-interval 2s --health-retries 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Download the model
        env:
          OLLAMA: ${{ job.services.ollama.id }}
        run: docker exec "$OLLAMA" ollama pull "$LLM_MODEL"
      - uses: org/llm-e2e-action/host@v1
        with:
          command: go test -tags=e2e ./...
          timeout: 20m
          # The calls are seen because the tests take the model's address from LLM_BASE_URL.
          model-calls: record
          prices: ${{ env.LLM_MODEL }}=0,0
