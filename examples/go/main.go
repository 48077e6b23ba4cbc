// Shop puts a customer's question to the shop's support assistant:
//
//	LLM_BASE_URL=http://localhost:8080/v1 LLM_MODEL=my-model go run . "Can I return a mug?"
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/shop/assistant"
)

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		fmt.Fprintln(os.Stderr, "shop:", err)
		os.Exit(1)
	}
}

func run(question string) error {
	if question == "" {
		return errors.New("usage: shop QUESTION")
	}
	support, err := assistant.FromEnv()
	if err != nil {
		return err
	}
	answer, err := support.Ask(context.Background(), question)
	if err != nil {
		return err
	}
	fmt.Println(answer)
	return nil
}
