package main

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

// A lateModel connects at its first use.
type lateModel func() (*providers.Client, error)

func (connect lateModel) Traits() providers.Traits {
	client, err := connect()
	if err != nil {
		return providers.TraitsOf(nil)
	}
	return client.Traits()
}

func (connect lateModel) Ask(ctx context.Context, request providers.Request) (providers.Reply, error) {
	client, err := connect()
	if err != nil {
		failure := fault.From(err)
		failure.Code = fault.Provider
		return providers.Reply{}, failure
	}
	return client.Ask(ctx, request)
}

// lateModel names the model to the person when it connects, once for all that share announced.
func (o *options) lateModel(ctx context.Context, out *console, announced *sync.Once) lateModel {
	return sync.OnceValues(func() (*providers.Client, error) {
		client, err := o.connect(ctx, out.notice)
		if err == nil {
			announced.Do(func() { out.announce(client.Traits()) })
		}
		return client, err
	})
}

// modelOnceFound keeps a model that has connected. Until one has, each call looks again, since the person may have set one up.
func (o *options) modelOnceFound(out *console) func(context.Context) providers.Model {
	var found atomic.Pointer[providers.Client]
	return func(ctx context.Context) providers.Model {
		return lateModel(sync.OnceValues(func() (*providers.Client, error) {
			if found.Load() == nil {
				client, err := o.connect(ctx, out.notice)
				if err != nil {
					return nil, err
				}
				found.Store(client)
			}
			return found.Load(), nil
		}))
	}
}
