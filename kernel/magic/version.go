package magic

// version is replaced by the linker in a release.
var version = "0.1.0"

// Version returns genebook's version, which methods texts and supplements record.
func Version() string { return version }
