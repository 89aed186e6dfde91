package main

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"

	"github.com/runtask/runtask/internal/desktest"
)

const bookingPage = `<!doctype html><meta charset="utf-8"><title>Room booking</title>
<style>body { font-family: sans-serif } td, th { padding: 3px 14px; text-align: left }</style>
<h1>Book a room</h1><form method="post" action="/book">
<table><tr><th>Room<th>Seats<th>Projector<th>Price a day</tr>%s</table>
<p><label>Day <select name="day"><option>Monday<option>Tuesday<option>Wednesday<option>Thursday<option>Friday</select></label>
<label>Seating <select name="seating"><option>Boardroom<option>Classroom<option>Horseshoe<option>Theatre</select></label>
<p><label><input type="checkbox" name="extra" value="coffee"> Coffee</label> <label><input type="checkbox" name="extra" value="lunch"> Lunch</label>
<p><label>Booked by <input name="name" required></label> <label>Phone <input name="phone" required></label>
<p><button>Book</button></form>`

// The room, the day, the seating, the extra, and a type for the two fields with Enter.
func bookRoom(ctx context.Context, s scene) errand {
	var rows string
	for _, room := range pick(s,
		tableOf("Atrium,30,yes,240", "Birch,8,yes,70", "Cellar,16,no,85", "Dock,14,yes,130", "Eyrie,12,yes,115", "Forge,20,yes,160"),
		tableOf("Atrium,30,yes,210", "Birch,22,yes,175", "Cellar,24,no,120", "Dock,14,yes,95", "Eyrie,18,yes,140", "Forge,20,yes,190")) {
		rows += fmt.Sprintf(`<tr><td><label><input type="radio" name="room" value="%[1]s" required> %[1]s</label><td>%s<td>%s<td>€%s</tr>`, room[0], room[1], room[2], room[3])
	}
	want := pick(s,
		url.Values{"room": {"Eyrie"}, "day": {"Thursday"}, "seating": {"Horseshoe"}, "extra": {"coffee"}, "name": {"Nadia Haddad"}, "phone": {"5550142"}},
		url.Values{"room": {"Birch"}, "day": {"Tuesday"}, "seating": {"Theatre"}, "extra": {"lunch"}, "name": {"Tom Eriksen"}, "phone": {"5550187"}})

	var mu sync.Mutex
	var bookings []string
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, bookingPage, rows) })
	routes.HandleFunc("POST /book", func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		bookings = append(bookings, r.PostForm.Encode())
		fmt.Fprintf(w, "<!doctype html><title>Room booking</title><h1>Booked</h1><p>%s is yours on %s.", html.EscapeString(r.FormValue("room")), html.EscapeString(r.FormValue("day")))
	})
	server := httptest.NewServer(routes)
	context.AfterFunc(ctx, server.Close)

	return errand{
		sentence: fmt.Sprintf("Book the cheapest room that has a projector and seats %d people, for %s, with %s seating and %s. It is for %s, phone %s.",
			pick(s, 12, 20), want.Get("day"), strings.ToLower(want.Get("seating")), want.Get("extra"), want.Get("name"), want.Get("phone")),
		launch: []string{desktest.Browser(server.URL)},
		judge: func(files, string) error {
			mu.Lock()
			defer mu.Unlock()
			return progress("the list of bookings", strings.Join(bookings, " and "), "", want.Encode())
		},
	}
}
