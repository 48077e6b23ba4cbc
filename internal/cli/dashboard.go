package cli

import (
	"context"
	"errors"
)

func dashboard(ctx context.Context, p Process, args []string) int {
	return p.badUsage(errors.ErrUnsupported)
}
