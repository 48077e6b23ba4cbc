package prices

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A catalog lists providers in the order in which they are tried.
type catalog []*provider

type provider struct {
	id string
	// url matches the provider's API, and makes matches the names of the models that are its own.
	url, makes rule
	models     []model
	// resells names the providers whose models this one also serves, at their prices.
	resells []string
}

var builtIn = sync.OnceValue(func() catalog { return parseCatalog(data) })

// parseCatalog reads the generated table, and panics if it is malformed. Tabs separate the fields of a line:
//
//	provider  ID  RESOLD...   starts a provider
//	url       RULE...
//	makes     RULE...
//	RATES     RULE...         is one of its models
func parseCatalog(text string) catalog {
	var c catalog
	var p *provider
	for line := range strings.SplitSeq(text, "\n") {
		switch fields := strings.Split(line, "\t"); fields[0] {
		case "provider":
			p = &provider{id: fields[1], resells: fields[2:]}
			c = append(c, p)
		case "url":
			p.url = parseRule(fields[1:])
		case "makes":
			p.makes = parseRule(fields[1:])
		default:
			p.models = append(p.models, parseModel(fields[0], parseRule(fields[1:])))
		}
	}
	return c
}

// find returns the model of the first name that has one, or nil. A known host has only its own prices. Any other
// host is taken for a gateway that charges what the model's maker does.
func (c catalog) find(host string, names []string) *model {
	if isLocal(host) && slices.ContainsFunc(names, openWeights.MatchString) {
		return nil
	}
	seller := c.first(func(p *provider) bool { return p.url.matches("https://" + host + "/") })
	for _, name := range names {
		for _, spelling := range spellings(name) {
			p := seller
			if p == nil {
				p = c.first(func(p *provider) bool { return p.makes.matches(spelling) })
			}
			if m := c.soldBy(p, spelling); m != nil {
				return m
			}
		}
	}
	return nil
}

func (c catalog) first(wanted func(*provider) bool) *provider {
	if i := slices.IndexFunc(c, wanted); i >= 0 {
		return c[i]
	}
	return nil
}

// soldBy looks among a provider's own models, and then among those that it resells. The provider may be nil.
func (c catalog) soldBy(seller *provider, name string) *model {
	if seller == nil {
		return nil
	}
	for _, id := range append([]string{seller.id}, seller.resells...) {
		p := c.first(func(p *provider) bool { return p.id == id })
		for i := range p.models {
			if p.models[i].names.matches(name) {
				return &p.models[i]
			}
		}
	}
	return nil
}

var compactDate = regexp.MustCompile(`-(20\d\d)(\d\d)(\d\d)\b`)

// spellings returns a name in lower case, and then without what gateways change in it: they write dates without
// hyphens, and put a prefix such as "openai/" in front.
func spellings(name string) []string {
	if name == "" {
		return nil
	}
	name = strings.ToLower(name)
	dated := compactDate.ReplaceAllString(name, "-$1-$2-$3")
	start := strings.LastIndex(name, "/") + 1
	return slices.Compact([]string{name, dated, name[start:], dated[strings.LastIndex(dated, "/")+1:]})
}
