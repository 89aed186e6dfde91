package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// Browse Data, the table, type a filter, set the cell, Ctrl+S.
func updateCustomer(ctx context.Context, s scene) errand {
	const name = "shop.db"
	path := filepath.Join(s.dir, name)
	script := `create table articles (id integer primary key, name text, price real);
create table customers (id integer primary key, name text, city text, phone text);
insert into articles (name, price) values ('Kettle', 29.5), ('Toaster', 34);`
	firstNames, lastNames := strings.Fields("Ana Ben Carla Dev Edith Femi Greta Hugo"), strings.Fields("Abara Lindqvist Moreau Novak Osei Petrov Quinn Rahman")
	customer := func(id int) string { return firstNames[(id+s.seed)%8] + " " + lastNames[(id/8+id*3)%8] }
	for id := 1; id <= pick(s, 56, 63); id++ {
		script += fmt.Sprintf("insert into customers values (%d, '%s', '%s', '555-01%02d');", id, customer(id), []string{"Bergen", "Cork", "Ghent", "Lyon", "Turin"}[(id+s.seed)%5], id)
	}
	id, city := pick(s, 47, 38), pick(s, "Utrecht", "San Remo")
	var before map[string]string
	return errand{
		sentence: fmt.Sprintf("Our customer %s has moved to %s. Update that in %s, and save the change.", customer(id), city, name),
		launch:   []string{"sqlitebrowser " + name},
		outputs:  []string{name},
		prepare: func() error {
			offline := files{".config/sqlitebrowser/sqlitebrowser.conf": "[checkversion]\nenabled=false\n[remote]\nactive=false\n"}
			if err := offline.write(s.desktop.Env().Get("HOME")); err != nil {
				return err
			}
			db, err := sql.Open("sqlite", path)
			if err != nil {
				return err
			}
			defer db.Close()
			if _, err := db.ExecContext(ctx, "begin;"+script+"commit;"); err != nil {
				return err
			}
			before, err = readShop(ctx, path)
			return err
		},
		judge: func(files, string) error {
			want := maps.Clone(before)
			want[fmt.Sprint("the city of customer ", id)] = city
			now, err := readShop(ctx, path)
			return worst(err, progressOfAll(now, before, want))
		},
	}
}

// readShop returns all that has been committed.
func readShop(ctx context.Context, path string) (facts map[string]string, err error) {
	db, err := sql.Open("sqlite", "file:"+path+"?mode=ro")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var object []byte
	if err := db.QueryRowContext(ctx, `select json_group_object(fact, value) from (
		select 'the city of customer ' || id as fact, city as value from customers
		union all select 'customer ' || id, quote(name) || quote(phone) from customers
		union all select 'article ' || id, quote(name) || quote(price) from articles
		union all select 'the definition of ' || name, sql from sqlite_schema)`).Scan(&object); err != nil {
		return nil, err
	}
	err = json.Unmarshal(object, &facts)
	return facts, err
}
