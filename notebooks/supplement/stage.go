package supplement

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"genebook/kernel/magic"
	"genebook/notebooks/ipynb"
)

// stage is an empty folder in which a notebook runs with only its recorded inputs.
type stage struct {
	root *os.Root
}

func newStage() (*stage, error) {
	folder, err := os.MkdirTemp("", "genebook-supplement-")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	return &stage{root: root}, err
}

func (s *stage) remove() {
	_ = s.root.Close()
	_ = os.RemoveAll(s.root.Name()) // a scratch folder; the result does not depend on it
}

// put writes a file, which the root keeps inside the folder whatever its name.
func (s *stage) put(name string, write func(io.Writer) error) error {
	name = filepath.FromSlash(name)
	if err := s.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := s.root.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func (s *stage) putCopy(name, origin string) error {
	return s.put(name, func(w io.Writer) error {
		_, err := copyFile(w, origin)
		return err
	})
}

// execute runs the notebook on the stage, offline if every download is there. For that time
// it changes the process's working folder and environment, which a notebook's code reads.
func (s *stage) execute(ctx context.Context, sessions Sessions, notebook *ipynb.Notebook, inputs []Input) (*run, error) {
	start, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if err := os.Chdir(s.root.Name()); err != nil {
		return nil, err
	}
	defer func() { _ = os.Chdir(start) }()
	data, offline := os.Getenv(dataVariable), os.Getenv(offlineVariable)
	defer func() { _ = errors.Join(os.Setenv(dataVariable, data), os.Setenv(offlineVariable, offline)) }()

	folders := filepath.Join(s.root.Name(), downloadsFolder)
	if data != "" {
		folders += string(filepath.ListSeparator) + data
	}
	stagedOffline := "1"
	if slices.ContainsFunc(inputs, func(input Input) bool { return input.URL != "" && !input.Included }) {
		stagedOffline = ""
	}
	if err := errors.Join(os.Setenv(dataVariable, folders), os.Setenv(offlineVariable, cmp.Or(offline, stagedOffline))); err != nil {
		return nil, err
	}
	return execute(magic.WithWriteGuard(ctx, filepath.IsLocal), sessions, notebook)
}
