// Command registry is the test cluster's image registry: registry ADDRESS FOLDER.
package main

import (
	"log"
	"net/http"
	"os"

	"github.com/google/go-containerregistry/pkg/registry"
)

func main() {
	if err := os.MkdirAll(os.Args[2], 0o755); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe(os.Args[1], registry.New(registry.WithBlobHandler(registry.NewDiskBlobHandler(os.Args[2])))))
}
