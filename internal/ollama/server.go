// Package ollama looks after an Ollama server: where it is, which of its models
// can see, and which one to download. Talking to a model is for package providers.
//
// [Connect] to the [Address], then ask for its [Server.VisionModels], or
// [Server.Pull] the model that is [BestFor] this machine.
package ollama

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"github.com/runtask/runtask/fault"
)

const (
	probeTimeout = 2 * time.Second
	listTimeout  = 15 * time.Second
)

// A Server is an address at which Ollama may or may not be running.
type Server struct {
	api *api.Client
	url string // without credentials, for messages
}

// Connect checks the form of baseURL. It sends nothing.
func Connect(baseURL string) (*Server, error) {
	u, err := url.Parse(baseURL)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, fault.New(fault.Usage, "the address of Ollama is not an http or https URL").
			WithHint("check OLLAMA_HOST or --base-url; the usual address is http://127.0.0.1:%s", Port)
	}
	root := Root(*u)
	shown := url.URL{Scheme: root.Scheme, Host: root.Host, Path: root.Path}
	return &Server{api: api.NewClient(root, &http.Client{}), url: shown.String()}, nil
}

// Running reports whether Ollama answers. It costs one GET and at most two seconds.
func (s *Server) Running(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	version, err := s.api.Version(ctx)
	return err == nil && version != ""
}

// Has reports whether the named model is installed.
func (s *Server) Has(ctx context.Context, name string) bool {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	_, err := s.api.Show(ctx, &api.ShowRequest{Model: name})
	return err == nil
}

// VisionModels lists the installed models that can see, best first. Cloud
// models are left out: a screen should not leave the machine by default.
func (s *Server) VisionModels(ctx context.Context) ([]string, error) {
	limited, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	installed, err := s.api.List(limited)
	if err != nil {
		return nil, s.failure(ctx, "list the models", err)
	}
	slices.SortStableFunc(installed.Models, bestFirst)
	var names []string
	for _, m := range installed.Models {
		if m.RemoteHost == "" && s.sees(limited, m) {
			names = append(names, m.Name)
		}
	}
	if err := limited.Err(); err != nil {
		return nil, s.failure(ctx, "list the models", err)
	}
	return names, nil
}

func (s *Server) sees(ctx context.Context, m api.ListModelResponse) bool {
	capabilities := m.Capabilities
	if len(capabilities) == 0 { // older servers leave them out of the list
		shown, err := s.api.Show(ctx, &api.ShowRequest{Model: m.Name})
		if err != nil {
			return false // one damaged model should not hide the others
		}
		capabilities = shown.Capabilities
	}
	return slices.Contains(capabilities, model.CapabilityVision)
}

// Pull downloads a model. Progress, which may be nil, is given bytes summed over
// the model's layers, so total grows as each layer is announced.
func (s *Server) Pull(ctx context.Context, name string, progress func(done, total int64)) error {
	var done, total int64
	layers := map[string]api.ProgressResponse{}
	finished := false
	err := s.api.Pull(ctx, &api.PullRequest{Model: name}, func(now api.ProgressResponse) error {
		finished = now.Status == "success"
		if now.Total > 0 && progress != nil {
			before := layers[now.Digest]
			layers[now.Digest] = now
			done += now.Completed - before.Completed
			total += now.Total - before.Total
			progress(done, total)
		}
		return nil
	})
	if err == nil && !finished {
		err = errors.New("the download ended early")
	}
	if err != nil {
		return s.failure(ctx, "pull "+name, err)
	}
	return nil
}

func (s *Server) failure(ctx context.Context, doing string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	hint := "see Ollama's log, then try again; a download resumes where it stopped"
	if unanswered, ok := errors.AsType[*url.Error](err); ok {
		err, hint = unanswered.Err, InstallHint(runtime.GOOS)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err, hint = errors.New("no answer in time"), "restart Ollama"
	}
	return fault.New(fault.Provider, "cannot %s with Ollama at %s: %w", doing, s.url, err).WithHint("%s", hint)
}
