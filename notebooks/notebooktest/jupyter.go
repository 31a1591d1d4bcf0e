package notebooktest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"genebook/kernel/magic/magictest"
	"genebook/notebooks/ipynb"
)

var built struct {
	sync.Once
	path string
	err  error
}

// Binary returns the path of genebook, built once in this process. Each checkout has one such
// file, in the user's cache, which go build replaces only when the source has changed.
func Binary(t testing.TB) string {
	t.Helper()
	root := magictest.Root(t)
	built.Do(func() { built.path, built.err = build(root) })
	check(t, built.err)
	return built.path
}

// startingEnvironment is read before any test can move the home folder, and Go's caches with it.
var (
	startingEnvironment = os.Environ()
	cacheFolder, _      = os.UserCacheDir()
)

func build(root string) (string, error) {
	folder := filepath.Join(cacheFolder, "genebook-test", fmt.Sprintf("%.8x", sha256.Sum256([]byte(root))))
	if cacheFolder == "" {
		folder = filepath.Join(os.TempDir(), folder)
	}
	path := filepath.Join(folder, "genebook")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	command := exec.Command("go", "build", "-buildvcs=false", "-o", path, ".")
	command.Dir, command.Env = root, startingEnvironment
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
}

// Jupyter is the Jupyter on PATH, with settings of its own and genebook installed.
type Jupyter struct {
	t testing.TB
	// Prefix is the folder that holds the kernelspec and the settings.
	Prefix string
}

// NewJupyter installs the kernel for this test alone.
func NewJupyter(t testing.TB) *Jupyter {
	t.Helper()
	magictest.Program(t, "jupyter")
	j := &Jupyter{t: t, Prefix: t.TempDir()}
	j.Run(Binary(t), "install", "--prefix", j.Prefix)
	return j
}

// Command returns a program that sees this Jupyter's settings, beside the test's environment.
func (j *Jupyter) Command(program string, args ...string) *exec.Cmd {
	j.t.Helper()
	command := exec.Command(magictest.Program(j.t, program), args...)
	command.Env = append(os.Environ(),
		"JUPYTER_PATH="+filepath.Join(j.Prefix, "share", "jupyter"),
		"JUPYTER_DATA_DIR="+filepath.Join(j.Prefix, "data"),
		"JUPYTER_CONFIG_DIR="+filepath.Join(j.Prefix, "config"),
		"JUPYTER_RUNTIME_DIR="+filepath.Join(j.Prefix, "runtime"),
		"IPYTHONDIR="+filepath.Join(j.Prefix, "ipython"),
	)
	return command
}

// Run runs a program that must succeed, and returns what it printed.
func (j *Jupyter) Run(program string, args ...string) string {
	j.t.Helper()
	output, err := j.Command(program, args...).CombinedOutput()
	if err != nil {
		j.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output[max(0, len(output)-6000):])
	}
	return string(output)
}

// RunInJupyter runs a notebook that must succeed, in an empty folder, and returns it with its
// outputs. It uses nbconvert, or papermill if there are parameters, whose paths must be absolute.
func RunInJupyter(t testing.TB, name string, parameters ...string) *ipynb.Notebook {
	t.Helper()
	j, folder := NewJupyter(t), t.TempDir()
	input, output := filepath.Join(folder, "in.ipynb"), filepath.Join(folder, "out.ipynb")
	check(t, Open(t, name).WriteFile(input))
	if len(parameters) == 0 {
		j.Run("jupyter", "nbconvert", "--execute", "--to", "notebook", "--output", output, input)
		return Open(t, output)
	}
	args := []string{input, output, "--cwd", folder, "--language", "bash", "--no-progress-bar"}
	for _, parameter := range parameters {
		name, value, _ := strings.Cut(parameter, "=")
		args = append(args, "-p", name, value)
	}
	j.Run("papermill", args...)
	return Open(t, output)
}
