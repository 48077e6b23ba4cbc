package options

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sethvargo/go-githubactions"
)

// Variable is the environment variable in which the runner passes the input.
func (i Input) Variable() string { return "INPUT_" + strings.ToUpper(i.Name) }

// FromAction reads the action's inputs.
func FromAction(getenv func(string) string) (Options, error) {
	action := githubactions.New(githubactions.WithGetenv(getenv))
	return build(
		func(input Input) string { return action.GetInput(input.Name) },
		func(name string) string { return fmt.Sprintf("input %q", name) },
	)
}

// FromFlags reads a subcommand's flags, and returns the other words in Args. Flags end at the first of those, unless
// they are interspersed. The error is [flag.ErrHelp] if the user asked for help.
func FromFlags(args []string, interspersed bool, getenv func(string) string) (Options, error) {
	given := map[string]string{"github-token": getenv("GITHUB_TOKEN")}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	for _, input := range Inputs {
		define := flags.Func
		if input.Switch {
			define, args = flags.BoolFunc, joinSwitch(args, input.Name)
		}
		define(input.Name, "", func(value string) error {
			if input.Repeatable {
				value = given[input.Name] + "\n" + value
			}
			given[input.Name] = value
			return nil
		})
	}
	words, err := ParseFlags(flags, args, interspersed)
	if err != nil {
		return Options{}, fmt.Errorf("%w; --help lists the flags", err)
	}
	o, err := build(func(input Input) string { return given[input.Name] }, func(name string) string { return "--" + name })
	o.Args = words
	return o, err
}

// ParseFlags parses args without printing, and returns the words that are not flags.
func ParseFlags(flags *flag.FlagSet, args []string, interspersed bool) (words []string, err error) {
	flags.SetOutput(io.Discard)
	for len(args) > 0 && err == nil {
		err = flags.Parse(args)
		taken := flags.NArg()
		if interspersed {
			taken = min(taken, 1)
		}
		words, args = append(words, flags.Args()[:taken]...), flags.Args()[taken:]
	}
	return words, err
}

// joinSwitch lets a switch have its value as the next word, like every other flag.
func joinSwitch(args []string, name string) []string {
	for i := 0; i+1 < len(args) && args[i] != "--"; i++ {
		if strings.TrimLeft(args[i], "-") == name && !strings.HasPrefix(args[i+1], "-") {
			if _, err := boolean(strings.TrimSpace(args[i+1])); err == nil || slices.Contains(args[i+1:], "--") {
				return slices.Concat(args[:i], []string{args[i] + "=" + args[i+1]}, args[i+2:])
			}
		}
	}
	return args
}

// Usage describes the flags.
func Usage() string {
	var usage strings.Builder
	for _, input := range Inputs {
		fmt.Fprintf(&usage, "  --%s", input.Name)
		if input.Default != "" {
			fmt.Fprintf(&usage, " (default %s)", input.Default)
		}
		if input.Repeatable {
			usage.WriteString(" (repeatable)")
		}
		line := ""
		for word := range strings.FieldsSeq(strings.ReplaceAll(input.Description, "`", "")) {
			if len(line)+len(word) > 72 {
				usage.WriteString("\n     " + line)
				line = ""
			}
			line += " " + word
		}
		usage.WriteString("\n     " + line + "\n")
	}
	return usage.String()
}
