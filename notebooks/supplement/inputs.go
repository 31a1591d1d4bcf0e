package supplement

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"genebook/kernel/magic"
	"genebook/notebooks/ipynb"
)

// The settings of downloads.
const (
	cacheVariable   = "GENEBOOK_CACHE"
	dataVariable    = "GENEBOOK_DATA"
	offlineVariable = "GENEBOOK_OFFLINE"
)

// placeInputs gives each source its place in the supplement, and points the notebook at those
// that had to move. Files whose names match a pattern of without are left out.
func placeInputs(notebook *ipynb.Notebook, sources []magic.Source, without []string) ([]Input, error) {
	var inputs []Input
	elsewhere := mover{notebook: notebook, moved: map[string]string{}, taken: map[string]bool{}}
	for _, source := range sources {
		if slices.ContainsFunc(inputs, func(input Input) bool { return input.origin == source.Path }) {
			continue
		}
		input := Input{
			URL: source.URL, SHA256: source.SHA256, Size: source.Size, Release: source.Release, Licence: source.Licence,
			Included: !source.Restricted, origin: source.Path,
		}
		switch address, _ := url.Parse(source.URL); {
		case source.URL != "":
			input.Path = path.Join(downloadsFolder, downloadPath(source.Path, address.Host))
		case isPortable(source.Path):
			input.Path = path.Clean(filepath.ToSlash(source.Path))
		default:
			var ok bool
			if input.Path, ok = elsewhere.move(source.Path); !ok {
				return nil, fmt.Errorf("cannot make the path %s portable; copy the file into this folder, and name it there", source.Path)
			}
		}
		for _, pattern := range without {
			if matches, err := path.Match(pattern, path.Base(input.Path)); err != nil {
				return nil, fmt.Errorf("--without %s: %w", pattern, err)
			} else if matches {
				input.Included = false
			}
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// downloadPath returns the part of a download's path below the folder that keeps it: HOST/PATH,
// or the bare name, under which a folder of GENEBOOK_DATA may have it too.
func downloadPath(kept, host string) string {
	kept = filepath.ToSlash(kept)
	if at := strings.LastIndex("/"+kept, "/"+host+"/"); at >= 0 {
		return kept[at:]
	}
	return path.Base(kept)
}

func checksum(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// copyFile copies a file to w, and returns its checksum.
func copyFile(w io.Writer, name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(w, sum), file)
	return hex.EncodeToString(sum.Sum(nil)), err
}
