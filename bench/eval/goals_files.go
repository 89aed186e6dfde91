package main

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// named makes files that each have a content of their own, by which they are known after a move.
func named(names ...string) files {
	made := files{}
	for _, name := range names {
		made[name] = "This was " + name + "\n"
	}
	return made
}

// rearranging is an errand in the file manager, which is to turn one set of files into another.
func rearranging(s scene, sentence string, given, want files) errand {
	return errand{
		sentence: sentence,
		launch:   []string{"pcmanfm '" + s.dir + "'"},
		given:    given,
		outputs:  namesIn(given, want),
		judge: func(now files, _ string) error {
			for name, content := range want {
				if !slices.Contains(slices.Collect(maps.Values(now)), content) {
					return fmt.Errorf("what should be %s is lost", name)
				}
			}
			return progressOfAll(now, given, want)
		},
	}
}

// Click the file, F2, type with Enter.
func renameFile(_ context.Context, s scene) errand {
	former, name := pick(s, "scan0042.txt", "untitled 3.txt"), pick(s, "lease-2026.txt", "meeting notes.txt")
	given := named(pick(s,
		[]string{"budget.txt", "scan0041.txt", former, "scan0043.txt", "todo.txt"},
		[]string{"agenda.txt", "ideas.txt", "recipes.txt", "untitled 1.txt", "untitled 2.txt", former, "wishes.txt"})...)
	want := maps.Clone(given)
	want[name] = given[former]
	delete(want, former)
	return rearranging(s, fmt.Sprintf("Rename %q to %q.", former, name), given, want)
}

// Ctrl+Shift+N, type; a drag for each of the four; Ctrl+E, type, Ctrl+A, Delete, Yes.
func tidyFolder(_ context.Context, s scene) errand {
	kind, year, litter := pick(s, "invoice", "receipt"), pick(s, "2025", "2024"), pick(s, ".tmp", ".part")
	folder := pick(s, "Invoices 2025", "Tax 2024")
	var names []string
	for i, firm := range pick(s, []string{"acme", "borealis", "corvid", "dunmore"}, []string{"bakery", "chemist", "garage", "optician", "stationer"}) {
		names = append(names, firm+"-"+kind+"-"+year+".txt", firm+"-"+kind+"-2026.txt", firm+"-letter-"+year+".txt")
		if i%2 == 0 {
			names = append(names, firm+"-download"+litter)
		}
	}
	given, want := named(names...), files{}
	for name, content := range given {
		if strings.Contains(name, kind+"-"+year) {
			name = path.Join(folder, name)
		}
		if path.Ext(name) != litter {
			want[name] = content
		}
	}
	return rearranging(s, fmt.Sprintf("Move all the %ss of %s into a new folder called %q here, and delete the %s files.", kind, year, folder, litter), given, want)
}

// Click the file; File, Extract; click the folder, Open.
func extractFile(_ context.Context, s scene) errand {
	archive, wanted, folder := pick(s, "handover.zip", "backup.zip"), pick(s, "prices.csv", "minutes-may.txt"), pick(s, "inbox", "restored")
	packed := named(pick(s,
		[]string{"contacts.csv", "notes.txt", "prices-old.csv", wanted, "readme.txt"},
		[]string{"agenda.txt", "minutes-april.txt", "minutes-june.txt", "minutes-march.txt", wanted, "members.csv", "rules.txt"})...)
	output := path.Join(folder, wanted)
	given := named(path.Join(folder, "older.txt"))
	given[archive] = zipped(packed)
	return errand{
		sentence: fmt.Sprintf("Extract only %s from %s, into the folder %s that is next to the archive.", wanted, archive, folder),
		launch:   []string{"lxqt-archiver '" + path.Join(s.dir, archive) + "'"},
		given:    given,
		outputs:  []string{output},
		judge:    func(now files, _ string) error { return progress(output, now[output], "", packed[wanted]) },
	}
}
