package gobind_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"genebook/kernel/magic/magictest"
)

func TestAPluginInAnotherModule(t *testing.T) {
	folder := t.TempDir()
	binary, script := filepath.Join(folder, "labbook.exe"), filepath.Join(folder, "trial.gb")
	build := exec.Command(magictest.Program(t, "go"), "build", "-buildvcs=false", "-o", binary, ".")
	build.Dir = filepath.Join(magictest.Root(t), "docs", "plugin")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	cells := `x = %example
wide = %spread x --top 3
%methods wide
# %%
ids, _ := wide.IDs()
ranges, _ := wide.Numbers("range")
fmt.Println(len(ids), "agree:", ranges[0] == spread.Range(x.Row(slices.Index(x.Genes, ids[0]))), spread.Range([]float64{2, 7}))
`
	if err := os.WriteFile(script, []byte(cells), 0o644); err != nil {
		t.Fatal(err)
	}
	run := exec.Command(binary, "run", script)
	run.Env = append(os.Environ(), "PATH=", "GOROOT="+folder)
	output, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	magictest.Contains(t, string(output), "The 3 genes with the widest range", "3 agree: true 5")
}
