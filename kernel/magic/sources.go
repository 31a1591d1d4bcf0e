package magic

import "context"

// WithoutSources returns a context under which the files read enter no history,
// such as a download that is still being checked.
func WithoutSources(ctx context.Context) context.Context {
	return context.WithValue(ctx, callKey{}, nil)
}
