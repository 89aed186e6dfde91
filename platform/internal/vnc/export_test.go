package vnc

import "time"

// Impatient returns a config whose waits for a greeting, an answer and a comeback are these.
func Impatient(config Config, greeting, answer, comeback time.Duration) Config {
	config.patience = patience{greeting, answer, comeback}
	return config
}
