# GitHub builds this image in every job, so the build is kept short.

FROM golang:1.26-bookworm AS toolchain
# The runner sets HOME to a folder of its own, where a cache would be left owned by root.
# GOTOOLCHAIN lets a project whose go.mod asks for a newer Go download it.
ENV GOCACHE=/var/cache/go-build GOTOOLCHAIN=auto
# The workspace belongs to the runner's user, so git would refuse it, and with it go's -buildvcs.
RUN git config --system --add safe.directory '*'
# Compiled once, for both the action and the suite that it runs.
RUN go build net/http encoding/json testing

FROM toolchain AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# -trimpath or CGO_ENABLED=0 would compile the standard library a second time.
RUN go build -buildvcs=false -ldflags='-s -w' -o /llm-e2e-action ./cmd/action

FROM toolchain
COPY --from=build /llm-e2e-action /usr/local/bin/llm-e2e-action
ENTRYPOINT ["/usr/local/bin/llm-e2e-action"]
