// Command gen writes the files that repeat the definition in package options.
package main

import (
	"cmp"
	"embed"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"

	"github.com/org/llm-e2e-action/internal/options"
)

//go:embed *.tmpl
var templates embed.FS

// targets maps each generated file to its template.
var targets = map[string]string{
	"action.yml":      "action.tmpl",
	"host/action.yml": "host.tmpl",
	"docs/inputs.md":  "inputs.tmpl",
}

func main() {
	for file, name := range targets {
		content, err := render(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], file), []byte(content), 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func render(name string) (string, error) {
	parsed, err := template.New("").Delims("<<", ">>").Funcs(template.FuncMap{
		"quote": strconv.Quote,
		"shownDefault": func(input options.Input) string {
			if input.Default == "" {
				return input.Implied
			}
			return "`" + input.Default + "`"
		},
		"actionDefault": func(input options.Input) string { return cmp.Or(input.Expression, input.Default) },
	}).ParseFS(templates, "*.tmpl")
	if err != nil {
		return "", fmt.Errorf("parse templates: %w", err)
	}
	var content strings.Builder
	err = parsed.ExecuteTemplate(&content, name, map[string]any{"Inputs": options.Inputs, "Outputs": options.Outputs})
	return content.String(), err
}
