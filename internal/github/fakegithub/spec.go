package fakegithub

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/org/llm-e2e-action/internal/testutil/sharedtest"
)

var description struct {
	once sync.Once
	spec *openapi3.T
	err  error
}

// loadSpec returns GitHub's OpenAPI description, or nil if it is absent.
func loadSpec(t testing.TB) *openapi3.T {
	t.Helper()
	probe := &unskippable{TB: t}
	path := sharedtest.Path(probe, "github/openapi-subset.json")
	if probe.skipped {
		t.Log("fake GitHub: the OpenAPI description is absent, so requests are not validated")
		return nil
	}
	description.once.Do(func() {
		description.spec, description.err = openapi3.NewLoader().LoadFromFile(path)
	})
	if description.err != nil {
		t.Fatalf("fake GitHub: loading %s: %v", path, description.err)
	}
	return description.spec
}

// unskippable notes a skip and lets the test go on.
type unskippable struct {
	testing.TB
	skipped bool
}

func (u *unskippable) Skipf(string, ...any) { u.skipped = true }

// validate checks r against the operation that its mux pattern names. The
// routers of kin-openapi cannot match a path value that holds slashes.
func validate(spec *openapi3.T, r *http.Request) error {
	if spec == nil {
		return nil
	}
	_, path, _ := strings.Cut(strings.ReplaceAll(r.Pattern, "...}", "}"), " ")
	item := spec.Paths.Value(path)
	if item == nil || item.GetOperation(r.Method) == nil {
		return fmt.Errorf("it has no operation %s %s", r.Method, path)
	}
	operation := item.GetOperation(r.Method)
	for name := range r.URL.Query() {
		if operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fmt.Errorf("it has no query parameter %q", name)
		}
	}
	values := map[string]string{}
	for _, parameter := range operation.Parameters {
		if parameter.Value.In == openapi3.ParameterInPath {
			values[parameter.Value.Name] = r.PathValue(parameter.Value.Name)
		}
	}
	return openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
		Request:    r,
		PathParams: values,
		Route:      &routers.Route{Spec: spec, Path: path, PathItem: item, Method: r.Method, Operation: operation},
		Options:    &openapi3filter.Options{SkipSettingDefaults: true},
	})
}
