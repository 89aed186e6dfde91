package planner

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/runtask/runtask/internal/planner/internal/reply"
	"github.com/runtask/runtask/internal/prompts"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/providers"
)

// Name asks, in one call, what some marks of a frame are called, and which of them are changing content and not controls.
// The names are as the model wrote them. It may leave a mark out, or add another of the frame's.
func (p *Planner) Name(ctx context.Context, f *som.Frame, marks []int) (names map[int]string, content []int, err error) {
	seen, err := p.show(f, som.View{})
	if err != nil {
		return nil, nil, err
	}
	var listed []string
	for _, mark := range marks {
		listed = append(listed, strconv.Itoa(mark))
	}
	prompt, err := prompts.Render("name", map[string]any{"Screen": seen.Screen, "Marks": listed})
	if err != nil {
		return nil, nil, err
	}
	err = p.ask(ctx, providers.Request{Prompt: prompt, Image: seen.Picture.Data, Schema: namesSchema()}, func(r providers.Reply) error {
		said, err := reply.ReadNames(r)
		if err != nil {
			return err
		}
		for _, mark := range slices.Concat(slices.Sorted(maps.Keys(said.Names)), said.Content) {
			if f.Marked(mark) == nil {
				return fmt.Errorf("there is no mark %d; the list has %d", mark, len(f.Marks))
			}
		}
		names, content = said.Names, said.Content
		return nil
	})
	return names, content, err
}

func namesSchema() json.RawMessage {
	control := object(field{"mark", `{"type":"integer"}`}, field{"name", `{"type":"string"}`})
	return json.RawMessage(object(field{"controls", `{"type":"array","items":` + control + `}`}, field{"content", `{"type":"array","items":{"type":"integer"}}`}))
}
