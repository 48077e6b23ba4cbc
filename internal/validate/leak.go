package validate

import "fmt"

var chatToken = lazy(`<\|\w+\|>`)

// NoTemplateLeak fails an answer that shows the markup of its chat template.
func NoTemplateLeak() Check {
	return onText("no_template_leak", func(s string) error {
		if at := chatToken().FindStringIndex(withoutCode(s)); at != nil {
			return fmt.Errorf("a chat token in %s", around(s, at[0], at[1]))
		}
		return nil
	})
}
