package cli

import (
	"context"
	"errors"
)

func check(ctx context.Context, p Process, args []string) int {
	return p.badUsage(errors.ErrUnsupported)
}
