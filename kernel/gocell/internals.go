package gocell

import (
	"reflect"

	"github.com/goplus/ixgo"
)

// This file has all that reaches into ixgo's unexported fields. Tests cover both uses, so an
// upgrade that renames a field fails them.

func unlocked(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// typesOf returns the record of the types that a program made, generic instances among them.
func typesOf(interp *ixgo.Interp) *ixgo.TypesRecord {
	return unlocked(reflect.ValueOf(interp).Elem().FieldByName("record")).Interface().(*ixgo.TypesRecord)
}

// dropDeepDefers forgets the deferred calls and the links of a very deep stack, which ixgo would
// take quadratic time to unwind. The outermost frames keep theirs.
func dropDeepDefers(innermost *ixgo.Frame) {
	const kept = 200
	index := func(name string) int {
		field, _ := reflect.TypeFor[ixgo.Frame]().FieldByName(name)
		return field.Index[0]
	}
	caller, callee, deferred := index("caller"), index("callee"), index("_defer")
	var frames []reflect.Value
	for frame := reflect.ValueOf(innermost); !frame.IsNil(); frame = frame.Elem().Field(caller) {
		frames = append(frames, frame.Elem())
	}
	for _, frame := range frames[:max(0, len(frames)-kept)] {
		unlocked(frame.Field(callee)).SetZero()
		unlocked(frame.Field(deferred)).SetZero()
	}
}
