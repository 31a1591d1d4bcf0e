package supplement

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"genebook/kernel/magic"
	"genebook/notebooks/ipynb"
)

// The limits of what is unpacked. The zip reader refuses a file that outgrows its stated size.
const (
	mostFiles       = 50_000
	mostBytes       = 32 << 30
	mostExpansion   = 200      // times the packed size, beyond the allowance
	sizeAllowance   = 64 << 20 // small files may pack as well as they like
	largestCompared = 2 << 30
)

// Finding is an input or output that is not as the supplement says.
type Finding struct {
	Path, Problem string
}

// Verification is the outcome of running a supplement again.
type Verification struct {
	Manifest *Manifest
	Findings []Finding
}

func (v *Verification) findf(path, format string, args ...any) {
	v.Findings = append(v.Findings, Finding{Path: path, Problem: fmt.Sprintf(format, args...)})
}

// Verify runs a supplement's notebook in a scratch folder, and compares what it makes with what
// is stored. The notebook's code runs with the caller's rights. The user's own inputs that
// were left out are looked for by name in the folder of inputs.
func Verify(ctx context.Context, sessions Sessions, zipPath, inputsFolder string) (*Verification, error) {
	files, err := zip.OpenReader(zipPath)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", zipPath, err)
	}
	defer files.Close()
	if err := checkEntries(files.File); err != nil {
		return nil, err
	}
	manifest, err := readManifest(files)
	if err != nil {
		return nil, err
	}
	notebook, err := readNotebook(files)
	if err != nil {
		return nil, err
	}
	stage, err := newStage()
	if err != nil {
		return nil, err
	}
	defer stage.remove()
	for _, input := range manifest.Inputs {
		if err := unpack(stage, files, input, inputsFolder); err != nil {
			return nil, err
		}
	}
	r, err := stage.execute(ctx, sessions, notebook, manifest.Inputs)
	if r == nil || r.session == nil || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	v := &Verification{Manifest: manifest}
	if err != nil {
		v.findf(notebookFile, "it fails in %v", err)
	}
	v.compareInputs(r.sources)
	return v, v.compareOutputs(ctx, files, r.results, privateFolders(stage.root.Name()))
}

func checkEntries(files []*zip.File) error {
	if len(files) > mostFiles {
		return fmt.Errorf("the supplement has more than %d files", mostFiles)
	}
	var size, packed float64
	for _, file := range files {
		if !filepath.IsLocal(file.Name) || file.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("the supplement holds %q, which leads outside its folder", file.Name)
		}
		size, packed = size+float64(file.UncompressedSize64), packed+float64(file.CompressedSize64)
		if file.UncompressedSize64 > largestCompared && (path.Dir(path.Dir(file.Name)) == outputsFolder || file.Name == manifestFile) {
			return fmt.Errorf("%s is larger than %d GB", file.Name, largestCompared>>30)
		}
	}
	if size > min(mostBytes, sizeAllowance+mostExpansion*packed) {
		return fmt.Errorf("the supplement would unpack to %.0f MB; the limit is %d GB, and %d times its packed size", size/1e6, mostBytes>>30, mostExpansion)
	}
	return nil
}

func readNotebook(files fs.FS) (*ipynb.Notebook, error) {
	file, err := files.Open(notebookFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ipynb.Read(notebookFile, file)
}

func unpack(stage *stage, files fs.FS, input Input, inputsFolder string) error {
	if _, err := stage.root.Stat(input.Path); err == nil {
		return nil // listed twice
	}
	if input.Included {
		file, err := files.Open(input.Path)
		if err != nil {
			return fmt.Errorf("the supplement lacks an input: %w", err)
		}
		defer file.Close()
		return stage.put(input.Path, func(w io.Writer) error {
			_, err := io.Copy(w, file)
			return err
		})
	}
	if input.URL != "" {
		return nil // the notebook downloads it
	}
	name := path.Base(input.Path)
	if inputsFolder == "" {
		return fmt.Errorf("%s (SHA-256 %s) is not in the supplement; get it, and name its folder with --inputs", name, input.SHA256)
	}
	return stage.putCopy(input.Path, filepath.Join(inputsFolder, name))
}

func (v *Verification) compareInputs(sources []magic.Source) {
	for _, input := range v.Manifest.Inputs {
		at := slices.IndexFunc(sources, func(source magic.Source) bool {
			return source.URL == input.URL && (input.URL != "" || path.Clean(filepath.ToSlash(source.Path)) == input.Path)
		})
		if at >= 0 && sources[at].SHA256 != input.SHA256 {
			v.findf(input.Path, "this input has changed: its SHA-256 is %.12s…, not %.12s…", sources[at].SHA256, input.SHA256)
		}
	}
}

func (v *Verification) compareOutputs(ctx context.Context, files fs.FS, results []result, private []string) error {
	results = slices.DeleteFunc(results, func(r result) bool { return r.uncompared })
	for _, output := range v.Manifest.Outputs {
		at := slices.IndexFunc(results, func(r result) bool { return r.path(r.formats[0]) == output.Path })
		if at < 0 {
			v.findf(output.Path, "it was not made again (%s)", output.Description)
			continue
		}
		fresh, err := results[at].content(ctx, results[at].formats[0])
		if err != nil {
			return err
		}
		results = slices.Delete(results, at, at+1)
		if problem := compareOutput(files, output, shareable(output.Path, fresh, private)); problem != "" {
			v.findf(output.Path, "%s (%s)", problem, output.Description)
		}
	}
	for _, extra := range results {
		v.findf(extra.path(extra.formats[0]), "it is made now, but is not in the supplement (%s)", extra.description)
	}
	return nil
}

func compareOutput(files fs.FS, output Output, fresh []byte) string {
	if output.Withheld {
		if checksum(fresh) != output.SHA256 {
			return "its checksum differs"
		}
		return ""
	}
	stored, err := fs.ReadFile(files, output.Path)
	if err != nil {
		return "it cannot be read from the supplement: " + err.Error()
	}
	return difference(output.Path, stored, fresh)
}
