package main

// goals returns the desktop suite.
func goals() []task { return nil }
