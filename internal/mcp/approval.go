package mcp

import (
	"fmt"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/loop"
)

const (
	// questionLife is how long the person has to answer.
	questionLife = 5 * time.Minute
	// questionKey is where in an elicitation's _meta a program finds the question's parts.
	questionKey = "run-task/question"
	rememberIt  = "remember"
)

func canElicit(request *sdk.CallToolRequest) bool {
	able := request.ClientCapabilities()
	return able != nil && able.Elicitation != nil && (able.Elicitation.Form != nil || able.Elicitation.URL == nil)
}

// elicitation asks for no field that must be filled in: to accept is to allow.
func elicitation(q loop.Question) *sdk.ElicitParams {
	scope, fields := "Accept to allow it once.", map[string]*jsonschema.Schema{}
	switch remember := (&jsonschema.Schema{Type: "boolean", Default: []byte("false")}); {
	case strings.HasPrefix(q.Grant, "app:"):
		scope = "Accept to allow this app for as long as the server runs."
	case q.Grant == "":
		remember.Title, fields[rememberIt] = "Stop asking before every action", remember
	default:
		remember.Title, fields[rememberIt] = "Allow this control for as long as the server runs", remember
	}
	return &sdk.ElicitParams{
		Meta: sdk.Meta{questionKey: policy.Question(q)}, Mode: "form",
		Message:         fmt.Sprintf("run-task asks before it does this: %s\nWhy: %s.\n%s", q.Action, q.Reason, scope),
		RequestedSchema: &jsonschema.Schema{Type: "object", Properties: fields},
	}
}

func approvalOf(reply *sdk.ElicitResult) loop.Approval {
	switch {
	case reply == nil || reply.Action != "accept":
		return loop.Refuse
	case reply.Content[rememberIt] == true:
		return loop.ForRun
	}
	return loop.Once
}
