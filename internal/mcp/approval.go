package mcp

import (
	"fmt"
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
	remember := &jsonschema.Schema{Type: "boolean", Title: "Do not ask about this again", Default: []byte("false")}
	return &sdk.ElicitParams{
		Meta: sdk.Meta{questionKey: policy.Question(q)}, Mode: "form",
		Message:         fmt.Sprintf("run-task asks before it does this: %s\nWhy: %s.\nAccept to allow it.", q.Action, q.Reason),
		RequestedSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{rememberIt: remember}},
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
