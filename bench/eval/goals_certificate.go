package main

import (
	"context"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Ctrl+N, type, OK; New Certificate, Subject, type; Generate, type the size, OK; OK, Continue, OK; the certificate, Export, type.
func makeCertificate(_ context.Context, s scene) errand {
	host, organisation := pick(s, "wiki.example.org", "printer.example.net"), pick(s, "Marsh Timber", "Lund Electric")
	bits, name := pick(s, 4096, 2048), pick(s, "wiki.crt", "printer.crt")
	const database = "certificates.xdb"
	return errand{
		sentence: fmt.Sprintf("In a new XCA database %s, which needs no password, make a self-signed certificate with the common name %s, the organisation %q and a new %d-bit RSA key. Export the certificate as PEM to %s in the working folder.",
			database, host, organisation, bits, name),
		launch:  []string{"xca"},
		outputs: []string{database, name},
		judge: func(now files, _ string) error {
			if _, isThere := now[name]; !isThere {
				return unfinished("there is no %s", name)
			}
			block, _ := pem.Decode([]byte(now[name]))
			if block == nil || strings.Contains(now[name], "PRIVATE KEY") {
				return fmt.Errorf("%s is not just a certificate in PEM", name)
			}
			certificate, err := x509.ParseCertificate(block.Bytes)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if key, isRSA := certificate.PublicKey.(*rsa.PublicKey); !isRSA || key.N.BitLen() != bits {
				return fmt.Errorf("the key is not RSA of %d bits", bits)
			}
			if subject := certificate.Subject; subject.CommonName != host || strings.Join(subject.Organization, ",") != organisation {
				return fmt.Errorf("the subject is %s", subject)
			}
			if err := certificate.CheckSignature(certificate.SignatureAlgorithm, certificate.RawTBSCertificate, certificate.Signature); err != nil {
				return fmt.Errorf("it is not self-signed: %w", err)
			}
			// XCA proposes the home folder, and the sentence leaves that open.
			if _, err := os.Stat(filepath.Join(s.desktop.Env().Get("HOME"), database)); err != nil && now[database] == "" {
				return unfinished("there is no %s", database)
			}
			return nil
		},
	}
}
