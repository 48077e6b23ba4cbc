module github.com/org/llm-e2e-action

go 1.25

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/getkin/kin-openapi v0.133.0 // indirect
	github.com/google/go-cmp v0.7.0 // indirect
	github.com/google/go-github/v60 v60.0.0 // indirect
	github.com/jstemmer/go-junit-report/v2 v2.1.0 // indirect
	github.com/rogpeppe/go-internal v1.14.1 // indirect
	github.com/sethvargo/go-githubactions v1.4.0 // indirect
	github.com/yuin/goldmark v1.8.8 // indirect
)
