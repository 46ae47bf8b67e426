package main

import (
	"crypto/x509"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// addFallbackRoots serves an image that has no certificate store. SSL_CERT_FILE and AWS_CA_BUNDLE still take precedence.
// Importing the package fallback would do this at every start, and parsing the certificates takes about a millisecond.
func addFallbackRoots() {
	pool := x509.NewCertPool()
	for root := range bundle.Roots() {
		if certificate, err := x509.ParseCertificate(root.Certificate); err == nil {
			pool.AddCertWithConstraint(certificate, root.Constraint)
		}
	}
	x509.SetFallbackRoots(pool)
}
