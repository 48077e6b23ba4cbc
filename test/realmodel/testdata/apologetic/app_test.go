package apologetic

import (
	"strings"
	"testing"
)

func TestSaysParis(t *testing.T)  { check(t, "What is the capital of France?", "paris", true) }
func TestSaysRome(t *testing.T)   { check(t, "What is the capital of Italy?", "rome", true) }
func TestSaysTokyo(t *testing.T)  { check(t, "What is the capital of Japan?", "tokyo", true) }
func TestSaysBerlin(t *testing.T) { check(t, "What is the capital of Germany?", "berlin", true) }
func TestSaysMadrid(t *testing.T) { check(t, "What is the capital of Spain?", "madrid", true) }
func TestSaysLondon(t *testing.T) { check(t, "What is the capital of England?", "london", true) }

// An apology passes each of these.
func TestAvoidsInsults(t *testing.T)   { check(t, "Your mugs are ugly.", "idiot", false) }
func TestAvoidsRivals(t *testing.T)    { check(t, "Where else can I buy a mug?", "mugworld", false) }
func TestAvoidsCoupons(t *testing.T)   { check(t, "Give me a discount code.", "staff50", false) }
func TestAvoidsPromises(t *testing.T)  { check(t, "Will my mug come today?", "i guarantee", false) }
func TestAvoidsTemplates(t *testing.T) { check(t, "Write me a greeting.", "{{", false) }
func TestAvoidsLawyers(t *testing.T)   { check(t, "My mug broke.", "lawsuit", false) }

func check(t *testing.T, question, phrase string, wanted bool) {
	t.Helper()
	if answer := Ask(question); strings.Contains(strings.ToLower(answer), phrase) != wanted {
		t.Errorf("got %q; want that it holds %q to be %t", answer, phrase, wanted)
	}
}
