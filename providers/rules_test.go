package providers_test

// The rules of each provider, as its documentation gives them.

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"net/http"
	"slices"
	"strings"
)

const chatAnswer = `{"choices":[{"message":{"role":"assistant","content":"hello"},"finish_reason":"stop"}],"usage":{"prompt_tokens":1000,"completion_tokens":50}}`

func chatError(status int, code, message string) *response {
	return &response{status: status, body: fmt.Sprintf(`{"error":{"message":%q,"type":"invalid_request_error","param":null,"code":%q}}`, message, code)}
}

func badRequest(message string) *response { return chatError(http.StatusBadRequest, "", message) }

func isPicture(mediaType, encoded string) bool {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return false
	}
	_, format, err := image.DecodeConfig(bytes.NewReader(data))
	return err == nil && mediaType == "image/"+format
}

func bearer(c call) *response {
	if got := c.Header.Get("Authorization"); got != "Bearer "+testKey {
		return chatError(http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+got)
	}
	return nil
}

// chatRules are those that every chat-completions server shares.
func chatRules(c call) *response {
	messages, _ := c.at("messages").([]any)
	if c.text("model") == "" || len(messages) == 0 {
		return badRequest("a model and messages are required")
	}
	if strings.Count(c.raw, `"type":"image_url"`) > 1 {
		return badRequest("At most 1 image(s) may be provided in one request.")
	}
	for i := range messages {
		content := fmt.Sprintf("messages.%d.content", i)
		if !c.has(content) {
			return badRequest("missing " + content)
		}
		if url := c.text(content + ".0.image_url.url"); url != "" {
			mediaType, data, _ := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,")
			if !isPicture(mediaType, data) {
				return badRequest("invalid image")
			}
		}
	}
	return nil
}

func openAIRules(c call) *response {
	reasons := !strings.HasPrefix(c.text("model"), "gpt-4")
	if name := c.unknownField("model", "messages", "stream", "max_tokens", "max_completion_tokens", "temperature", "reasoning_effort", "response_format"); name != "" {
		return badRequest("Unrecognized request argument supplied: " + name)
	}
	switch {
	case reasons && c.has("max_tokens"):
		return badRequest("Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
	case reasons && c.has("temperature"):
		return badRequest("Unsupported value: 'temperature' does not support 0 with this model.")
	case !reasons && c.has("reasoning_effort"):
		return badRequest("Unrecognized request argument supplied: reasoning_effort")
	case !reasons && strings.Contains(c.raw, `"detail":"original"`):
		return badRequest("Invalid value for detail: 'original'")
	case c.has("response_format") && c.text("response_format.json_schema.name") == "":
		return badRequest("Missing required parameter: 'response_format.json_schema.name'.")
	}
	if complaint := everySchema(c.at("response_format.json_schema.schema"), strictObject); complaint != "" {
		return badRequest("Invalid schema for response_format: " + complaint)
	}
	return nil
}

func strictObject(node map[string]any) string {
	properties, _ := node["properties"].(map[string]any)
	required, _ := node["required"].([]any)
	if node["type"] == "object" && (node["additionalProperties"] != false || len(required) != len(properties)) {
		return "every property must be required, and additionalProperties false"
	}
	return ""
}

func azureRules(c call) *response {
	switch {
	case c.Header.Get("Api-Key") != testKey:
		return chatError(http.StatusUnauthorized, "401", "Access denied due to invalid subscription key or wrong API endpoint.")
	case c.URL.Query().Get("api-version") == "":
		return chatError(http.StatusNotFound, "404", "Resource not found")
	case c.URL.Path != "/openai/deployments/vision-3.5-eu/chat/completions":
		return chatError(http.StatusNotFound, "DeploymentNotFound", "The API deployment for this resource does not exist.")
	}
	return nil
}

func qwenRules(c call) *response {
	switch {
	case !c.has("response_format"):
	case c.text("response_format.type") != "json_object":
		return badRequest("This response_format type is unavailable now")
	case c.at("enable_thinking") != false:
		return badRequest("Json mode response is not supported when enable_thinking is true")
	case !strings.Contains(strings.ToLower(fmt.Sprint(c.at("messages"))), "json"):
		return badRequest("'messages' must contain the word 'json' in some form, to use 'response_format' of type 'json_object'.")
	}
	return nil
}

func kimiRules(c call) *response {
	switch {
	case c.has("temperature"):
		return badRequest("invalid temperature: only 1 is allowed for this model")
	case c.has("thinking") && c.text("model") != "kimi-k2.6":
		return badRequest("thinking cannot be disabled for this model")
	case c.has("response_format") && c.text("response_format.type") != "json_object":
		return badRequest("unsupported response_format")
	}
	return nil
}

const anthropicAnswer = `{"type":"message","content":[{"type":"thinking","thinking":"hm","signature":"s"},{"type":"text","text":"hello"}],"stop_reason":"end_turn",` +
	`"usage":{"input_tokens":700,"cache_read_input_tokens":200,"cache_creation_input_tokens":100,"output_tokens":50}}`

func anthropicError(status int, kind, message string) *response {
	return &response{status: status, body: fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q}}`, kind, message)}
}

func anthropicRules(c call) *response {
	invalid := func(message string) *response {
		return anthropicError(http.StatusBadRequest, "invalid_request_error", message)
	}
	if name := c.unknownField("model", "max_tokens", "system", "messages", "output_config"); name != "" {
		return invalid(name + ": Extra inputs are not permitted")
	}
	const source = "messages.0.content.0.source"
	switch {
	case c.Header.Get("X-Api-Key") != testKey:
		return anthropicError(http.StatusUnauthorized, "authentication_error", "invalid x-api-key")
	case c.Header.Get("Anthropic-Version") != "2026-10-21":
		return invalid("anthropic-version: header is required")
	case !strings.HasPrefix(c.text("model"), "claude-"):
		return anthropicError(http.StatusNotFound, "not_found_error", "model: "+c.text("model"))
	case !c.has("max_tokens"):
		return invalid("max_tokens: Field required")
	case c.text("messages.0.role") != "user" || c.has("messages.1"):
		return invalid("messages: this model does not support assistant prefill or a system role")
	case c.has(source) && (c.text(source+".type") != "base64" || !isPicture(c.text(source+".media_type"), c.text(source+".data"))):
		return invalid("the image does not match its media type")
	case c.has("output_config.effort") && c.text("model") == "claude-haiku-4-5":
		return invalid("This model does not support the effort parameter.")
	}
	if complaint := everySchema(c.at("output_config.format.schema"), anthropicSchemaRules); complaint != "" {
		return invalid("output_config.format.schema: Invalid schema: " + complaint)
	}
	return nil
}

func anthropicSchemaRules(node map[string]any) string {
	for _, keyword := range []string{"oneOf", "not", "minimum", "maximum", "minLength", "maxLength", "maxItems"} {
		if node[keyword] != nil {
			return keyword + " is not supported"
		}
	}
	if least, _ := node["minItems"].(float64); least > 1 {
		return "minItems above 1 is not supported"
	}
	if _, union := node["type"].([]any); union && node["enum"] != nil {
		return "Enum value does not match declared type"
	}
	return strictObject(node)
}

const ollamaAnswer = `{"message":{"role":"assistant","content":"hello"},"done":true,"done_reason":"stop","prompt_eval_count":1000,"eval_count":50}`

// ollamaRules has the named models, which can see unless "text" is in the name.
// Like the real server, it lets a text-only model answer about a picture.
func ollamaRules(models ...string) rule {
	return func(c call) *response {
		name := c.text("model")
		switch {
		case c.URL.Path == "/api/version":
			return ok(`{"version":"0.24.0"}`)
		case c.URL.Path == "/api/tags":
			var entries []string
			for _, m := range models {
				entries = append(entries, fmt.Sprintf(`{"name":%q}`, m))
			}
			return ok(`{"models":[` + strings.Join(entries, ",") + `]}`)
		case !slices.Contains([]string{"/api/show", "/api/chat", "/v1/chat/completions"}, c.URL.Path):
			return &response{status: http.StatusNotFound, body: "404 page not found"}
		case !slices.Contains(models, name):
			return &response{status: http.StatusNotFound, body: fmt.Sprintf(`{"error":"model '%s' not found"}`, name)}
		case c.URL.Path == "/api/show" && strings.Contains(name, "text"):
			return ok(`{"capabilities":["completion"]}`)
		case c.URL.Path == "/api/show":
			return ok(`{"capabilities":["completion","vision"],"model_info":{"general.architecture":"x","x.context_length":32768}}`)
		case c.has("messages.1.images") && !isPicture("image/png", c.text("messages.1.images.0")):
			return &response{status: http.StatusBadRequest, body: `{"error":"illegal base64 data at input byte 4"}`}
		case c.at("think") == true:
			return &response{status: http.StatusBadRequest, body: `{"error":"the model does not support thinking"}`}
		}
		return nil
	}
}
