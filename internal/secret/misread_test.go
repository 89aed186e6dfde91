package secret_test

import (
	"testing"

	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/platform"
)

func TestAMisreadSecretIsBlotted(t *testing.T) {
	for _, c := range []struct{ value, read, want string }{
		{"Tr0ub4dor&3", "Token is Tr0ub4dor&3", "Token is {{KEY}}"},
		{"Tr0ub4dor&3", "Token is TrOub4dor&3", "Token is •••••••••••"},
		{"Tr0ub4dor&3", "key=TrOubAdor83 now", "••••••••••••••• now"},
		{"sk-9fQ2lI0Ox71Zp_Kd", "Using sk-9fQ2IlOOx7 1Zp Kd", "Using ••••••••••••• ••• Kd"},
		{"sk-9fQ2lI0Ox71Zp_Kd", "sk-9fQ2II0...", "•••••••••••••"},
		{"correct horse battery", "correct horse batterv", "••••••• ••••• •••••••"},
		{"correct horse battery", "Battery level", "Battery level"},
		{"password1", "Confirm password:", "Confirm password:"},
		{"4071", "PIN\n4O7l", "PIN\n••••"},
		{"4071", "Room 12 of 40", "Room 12 of 40"},
	} {
		set, err := secret.NewSet(map[string]string{"KEY": c.value})
		if err != nil {
			t.Fatal(err)
		}
		e := platform.Element{Name: c.read}
		if showed := secret.NewVeil(nil, set).RedactDrawn(&e); e.Name != c.want || showed != (c.want != c.read) {
			t.Errorf("%+v: got %q, %v", c, e.Name, showed)
		}
	}
}
