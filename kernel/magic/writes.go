package magic

import "context"

type writeGuardKey struct{}

// WithWriteGuard returns a context in which commands write only the files that allow accepts.
func WithWriteGuard(ctx context.Context, allow func(path string) bool) context.Context {
	return context.WithValue(ctx, writeGuardKey{}, allow)
}

// MayWrite reports whether a command should write the user's file at path, or leave it as it is.
func MayWrite(ctx context.Context, path string) bool {
	allow, guarded := ctx.Value(writeGuardKey{}).(func(string) bool)
	return !guarded || allow(path)
}
