package install_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"genebook/install"
	"genebook/kernel/magic/magictest"
	"genebook/notebooks/notebooktest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(path, content string) string {
	must(0, os.MkdirAll(filepath.Dir(path), 0o777))
	must(0, os.WriteFile(path, []byte(content), 0o666))
	return path
}

func TestTheKernelOutlivesTheBinaryThatInstalledIt(t *testing.T) {
	t.Chdir(t.TempDir())
	data := install.PrefixData("relative prefix")
	must(0, install.Install(data, write("temporary", "program"), map[string]string{"GENEBOOK_OFFLINE": "1"}))
	must(0, os.Remove("temporary"))

	var spec install.Spec
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(install.Folder(data), "kernel.json"))), &spec))
	binary := spec.Argv[0]
	must(0, install.Install(data, binary, nil)) // the installed copy can install itself again
	if !filepath.IsAbs(binary) || string(must(os.ReadFile(binary))) != "program" {
		t.Errorf("%s is not the program, at an absolute path", binary)
	}
	want := install.Spec{
		Argv: []string{binary, "kernel", "-f", "{connection_file}"}, DisplayName: "genebook", Language: "go",
		InterruptMode: "message", ProtocolVersion: "5.5", Env: map[string]string{"GENEBOOK_OFFLINE": "1"},
	}
	if diff := cmp.Diff(want, spec); diff != "" {
		t.Error(diff)
	}
}

func TestUninstallRemovesOnlyItsOwnFiles(t *testing.T) {
	data := t.TempDir()
	must(0, install.Install(data, write(filepath.Join(data, "program"), "program"), nil))
	notes := write(filepath.Join(install.Folder(data), "notes.txt"), "mine")
	must(0, install.Uninstall(data))
	if diff := cmp.Diff([]string{notes}, must(filepath.Glob(filepath.Join(install.Folder(data), "*")))); diff != "" {
		t.Error(diff)
	}
	magictest.Contains(t, install.Uninstall(data).Error(), "there is no kernel in")
}

func TestJupyterAgreesOnTheFolders(t *testing.T) {
	j := notebooktest.NewJupyter(t)
	for _, name := range []string{"JUPYTER_DATA_DIR", "VIRTUAL_ENV", "CONDA_PREFIX"} {
		t.Setenv(name, "")
	}
	command := j.Command("jupyter", "--paths", "--json")
	command.Env = os.Environ()
	var paths struct{ Data []string }
	must(0, json.Unmarshal(must(command.Output()), &paths))
	magictest.Contains(t, strings.Join(paths.Data, "\n")+"\n", must(install.UserData())+"\n", must(install.EnvironmentData())+"\n")
}
