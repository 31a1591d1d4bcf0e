package install_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"genebook/notebooks/ipynb"
	"genebook/notebooks/notebooktest"
)

func TestTheExerciseRunsWithItsSolutions(t *testing.T) {
	notebooktest.Run(t, "exercise").Run("%assert 'len(markers) > 0 && doubtful > 0'")
}

func TestNbgraderGradesTheExercise(t *testing.T) {
	j := notebooktest.NewJupyter(t)
	settings := must(os.ReadFile("nbgrader/nbgrader_config.py"))
	t.Chdir(t.TempDir())
	write("nbgrader_config.py", string(settings))
	write("source/leukaemia/exercise.ipynb", string(must(notebooktest.Open(t, "exercise").Bytes())))

	j.Run("nbgrader", "generate_assignment", "leukaemia")
	const released = "release/leukaemia/exercise.ipynb"
	if text := string(must(os.ReadFile(released))); strings.Contains(text, "= %deg") || strings.Count(text, "YOUR CODE HERE") != 3 {
		t.Fatalf("the students' copy shows a solution or a hidden test, or lacks a stub:\n%s", text)
	}

	const compare = "de = %deg x --by class --case AML --control ALL"
	const count = "n = %filter de 'p < 0.05 && fdr >= 0.05'\ndoubtful = %eval 'len(n)'"
	for student, answers := range map[string][]string{
		"right":    {compare, "markers = %filter de 'log2fc > 1 && fdr < 0.05'\nmarkers = %sort markers id", count},
		"raw-p":    {compare, "markers = %filter de 'log2fc > 1 && p < 0.05'", count}, // only a hidden test sees this
		"reversed": {"de = %deg x --by class --case ALL --control AML", "markers = %filter de 'log2fc > 1'", "doubtful = 5"},
		"blank":    nil,
	} {
		submission := must(ipynb.ReadFile(released))
		for _, cell := range submission.Cells {
			if len(answers) > 0 && strings.Contains(string(cell.Source), "YOUR CODE HERE") {
				cell.Source, answers = ipynb.Text(answers[0]), answers[1:]
			}
		}
		write(filepath.Join("submitted", student, "leukaemia", "exercise.ipynb"), string(must(submission.Bytes())))
	}
	j.Run("nbgrader", "autograde", "leukaemia")
	j.Run("nbgrader", "export")

	rows := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile("grades.csv"))))).ReadAll())
	marks := map[string]string{}
	for _, row := range rows[1:] {
		column := func(name string) string { return row[slices.Index(rows[0], name)] }
		marks[column("student_id")] = column("score") + " of " + column("max_score")
	}
	want := map[string]string{"right": "8.0 of 8.0", "raw-p": "5.0 of 8.0", "reversed": "0.0 of 8.0", "blank": "0.0 of 8.0"}
	if diff := cmp.Diff(want, marks); diff != "" {
		t.Error(diff)
	}
}
