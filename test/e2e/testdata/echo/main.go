// Command echo stands for a user's own server. After a request for /poison it exits, at once and at
// every restart, until its pod is replaced.
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
)

const marker = "/state/poisoned"

func main() {
	if _, err := os.Stat(marker); err == nil {
		log.Fatal("poisoned, and the password is hunter2")
	}
	http.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, os.Getenv("GREETING")) })
	http.HandleFunc("/poison", func(http.ResponseWriter, *http.Request) { log.Fatal(os.WriteFile(marker, nil, 0o600)) })
	log.Fatal(http.ListenAndServe(":"+os.Getenv("PORT"), nil))
}
