// Command echo stands for a user's own server. After a request for /poison it exits, at once and at
// every restart, until its pod is replaced.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
)

const marker = "/state/poisoned"

func main() {
	if _, err := os.Stat(marker); err == nil {
		log.Fatal("poisoned, and the password is hunter2")
	}
	http.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, os.Getenv("GREETING")) })
	// As a transformer, it asks the predictor that its arguments name.
	name, predictor := flag.String("model_name", "", ""), flag.String("predictor_host", "", "")
	port := flag.String("http_port", os.Getenv("PORT"), "")
	flag.Parse()
	if *predictor != "" {
		http.Handle("/v1/models/"+*name+":predict", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: *predictor})
		}})
	}
	http.HandleFunc("/poison", func(http.ResponseWriter, *http.Request) { log.Fatal(os.WriteFile(marker, nil, 0o600)) })
	log.Fatal(http.ListenAndServe(":"+*port, nil))
}
