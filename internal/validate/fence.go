package validate

import "strings"

// A fence is a Markdown code block. s[start:end] is all of it, its marks included.
type fence struct {
	language, body string
	start, end     int
	closed         bool
}

// fences returns the code blocks of s. The last one may run to the end.
func fences(s string) []fence {
	if !strings.Contains(s, "```") && !strings.Contains(s, "~~~") {
		return nil
	}
	var (
		found        []fence
		open         fence
		mark         string
		at, bodyFrom int
	)
	for line := range strings.Lines(s) {
		trimmed := strings.TrimSpace(line)
		if mark == "" {
			if mark, open.language = fenceOpening(trimmed); mark != "" {
				open.start, bodyFrom = at, at+len(line)
			}
		} else if strings.HasSuffix(trimmed, mark) {
			last := strings.TrimRight(trimmed, mark[:1])
			open.body, open.end, open.closed = s[bodyFrom:at]+last, at+len(line), true
			found, mark = append(found, open), ""
		}
		at += len(line)
	}
	if mark != "" {
		open.body, open.end, open.closed = s[bodyFrom:], len(s), false
		found = append(found, open)
	}
	return found
}

// fenceOpening also accepts backticks that follow a sentence on its line, as models write them.
func fenceOpening(line string) (mark, language string) {
	at := strings.Index(line, "```")
	if at < 0 && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	at = max(at, 0)
	info := strings.TrimLeft(line[at:], line[at:at+1])
	if strings.Contains(info, "`") || at > 0 && strings.Contains(info, " ") || line[at] == '~' && len(line)-len(info) > 4 {
		return "", ""
	}
	language, _, _ = strings.Cut(strings.TrimSpace(info), " ")
	return line[at : len(line)-len(info)], strings.ToLower(language)
}

// withoutCode blanks the fenced and inline code of s, and keeps every offset.
func withoutCode(s string) string {
	blocks := fences(s)
	if len(blocks) == 0 && !strings.Contains(s, "`") {
		return s
	}
	prose := []byte(s)
	blank := func(from, to int) {
		for i := from; i < to; i++ {
			if prose[i] != '\n' {
				prose[i] = ' '
			}
		}
	}
	for _, block := range blocks {
		blank(block.start+max(0, strings.Index(s[block.start:block.end], "```")), block.end)
	}
	open := -1
	for i := 0; i < len(prose); i++ {
		switch prose[i] {
		case '\n':
			open = -1
		case '`':
			from := i
			for i+1 < len(prose) && prose[i+1] == '`' {
				i++
			}
			if open < 0 {
				open = from
			} else {
				blank(open, i+1)
				open = -1
			}
		}
	}
	return string(prose)
}
