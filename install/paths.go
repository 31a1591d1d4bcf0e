package install

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// UserData returns Jupyter's data folder for this user, by the rules of jupyter_core.
func UserData() (string, error) {
	if folder := os.Getenv("JUPYTER_DATA_DIR"); folder != "" {
		return folder, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), nil
	case "windows":
		if roaming := os.Getenv("APPDATA"); roaming != "" {
			return filepath.Join(roaming, "jupyter"), nil
		}
		return filepath.Join(home, ".jupyter", "data"), nil
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), nil
}

// PrefixData returns Jupyter's data folder under a prefix, such as /usr/local.
func PrefixData(prefix string) string { return filepath.Join(prefix, "share", "jupyter") }

// EnvironmentData returns Jupyter's data folder in the active virtual or conda environment,
// or else in the environment of the jupyter on PATH.
func EnvironmentData() (string, error) {
	if prefix := cmp.Or(os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")); prefix != "" {
		return PrefixData(prefix), nil
	}
	jupyter, err := exec.LookPath("jupyter")
	if err == nil {
		jupyter, err = filepath.EvalSymlinks(jupyter)
	}
	if err != nil {
		return "", errors.New("--sys-prefix needs an active conda or virtual environment, or jupyter on PATH; or use --prefix DIR")
	}
	return PrefixData(filepath.Dir(filepath.Dir(jupyter))), nil
}
