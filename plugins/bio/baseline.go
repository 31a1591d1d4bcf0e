package bio

// SharedBaseline records that samples were divided by the same controls. Their ratios share those
// controls' error, so they are not independent evidence of a difference from zero.
type SharedBaseline struct {
	Control string
}

// Describe words the fact.
func (s SharedBaseline) Describe() string {
	return "samples share the mean of " + s.Control + " as their baseline"
}
