//go:build !linux

package linalg

func allocate[T Float](n int) []T { return make([]T, n) }
