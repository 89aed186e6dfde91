package ollama

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
)

// DefaultModel is the model to name when nothing is known of the machine.
const DefaultModel = "qwen3.5:9b"

// An Offer is a vision model that Ollama can download.
type Offer struct {
	Model string
	Bytes int64 // of the download, roughly
}

// BestFor returns the best vision model for a machine with this much memory,
// leaving room for the model's context and for the apps that it is to drive.
func BestFor(memoryBytes uint64) (Offer, bool) {
	const gib, mb = 1 << 30, 1e6
	switch {
	case memoryBytes >= 14*gib: // a machine sold as 16 GB reports less
		return Offer{DefaultModel, 6600 * mb}, true
	case memoryBytes >= 7*gib:
		return Offer{"qwen3.5:4b", 3400 * mb}, true
	case memoryBytes >= 5*gib:
		return Offer{"qwen3.5:2b", 2700 * mb}, true
	}
	return Offer{}, false
}

// InstallHint says how to get Ollama running on a system, named as by runtime.GOOS.
func InstallHint(goos string) string {
	switch goos {
	case "darwin":
		return "install Ollama with `brew install ollama` or from https://ollama.com/download, and start it with `ollama serve`"
	case "windows":
		return "install Ollama with `winget install Ollama.Ollama` or from https://ollama.com/download, and start it from the Start menu"
	case "linux":
		return "install Ollama with `curl -fsSL https://ollama.com/install.sh | sh`, and start it with `ollama serve`"
	}
	return "install Ollama from https://ollama.com/download, and start it with `ollama serve`"
}

// families are those trained to point at things on a screen, best first.
var families = []*regexp.Regexp{
	regexp.MustCompile(`qwen3\.[5-9]`),
	regexp.MustCompile(`qwen3-vl.*instruct`),
	regexp.MustCompile(`qwen2\.5-?vl`),
	regexp.MustCompile(`qwen3-vl`), // the plain tags always think, and may never answer
	regexp.MustCompile(`gemma-?4`),
}

// bestFirst orders models by family, and the larger first within one.
func bestFirst(a, b api.ListModelResponse) int {
	return cmp.Or(cmp.Compare(rank(a.Name), rank(b.Name)), cmp.Compare(b.Size, a.Size))
}

func rank(name string) int {
	name = strings.ToLower(name)
	if i := slices.IndexFunc(families, func(f *regexp.Regexp) bool { return f.MatchString(name) }); i >= 0 {
		return i
	}
	return len(families)
}
