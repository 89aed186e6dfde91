package main

import (
	"context"
	"fmt"
	"math"
)

// Type the sum with Enter.
func percentage(ctx context.Context, s scene) errand {
	rate, amount := pick(s, 17.35, 8.65), pick(s, 48217.60, 93504.25)
	return errand{
		sentence: fmt.Sprintf("Use the calculator to tell me what %v%% of %.2f is, to two decimal places.", rate, amount),
		launch:   []string{"gnome-calculator"},
		prepare: func() error { // or it would fetch exchange rates
			_, err := s.gsettings(ctx, "set", "org.gnome.calculator", "refresh-interval", "0")
			return err
		},
		judge: answerIs(rate*amount/100, 0.005),
	}
}

// Type the number, and click the root key.
func squareRoot(_ context.Context, s scene) errand {
	number := pick(s, 73519.0, 8846.0)
	return errand{
		sentence: fmt.Sprintf("What is the square root of %v on this calculator? Give me four decimal places.", number),
		launch:   []string{"xcalc"},
		judge:    answerIs(math.Sqrt(number), 0.0001),
	}
}
