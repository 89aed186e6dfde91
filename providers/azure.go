package providers

import (
	"cmp"
	"net/url"
	"strings"
)

const (
	azureVersionParam = "api-version"
	azureVersion      = "2024-10-21" // the first stable one with JSON schemas
	azureDeployments  = "/openai/deployments/"
	azureV1           = "/openai/v1" // needs neither a version nor a deployment in the URL
)

// isAzure recognises Azure by its hosts, or behind a gateway by its URL's form.
func isAzure(u *url.URL) bool {
	return azureService.owns(u) || u.Query().Has(azureVersionParam) || strings.Contains(u.Path, azureDeployments)
}

// withAzureVersion returns u with an API version, which also marks it as Azure's.
func withAzureVersion(u url.URL, version string) *url.URL {
	if query := u.Query(); !query.Has(azureVersionParam) && !strings.Contains(u.Path, azureV1) {
		query.Set(azureVersionParam, cmp.Or(version, azureVersion))
		u.RawQuery = query.Encode()
	}
	return &u
}

// azureRoot builds the deployment's URL, since go-openai drops dots from its name.
func azureRoot(u url.URL, deployment string) *url.URL {
	if !strings.Contains(u.Path, azureV1) && azureDeployment(&u) == "" {
		u.Path = strings.TrimSuffix(u.Path, "/openai") + azureDeployments + deployment
	}
	return withAzureVersion(u, "")
}

// azureDeployment returns the deployment that u names, or "".
func azureDeployment(u *url.URL) string {
	_, rest, _ := strings.Cut(u.Path, azureDeployments)
	name, _, _ := strings.Cut(rest, "/")
	return name
}
