package provider

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"
)

// issue returns a certificate for the hosts, and the new CA that signed it. Python's strict mode requires key usages
// and key identifiers, of which crypto/x509 adds the latter.
func issue(hosts []string) (certificate tls.Certificate, caPEM []byte, err error) {
	ca, err := sign(&x509.Certificate{
		// The name is unique so that a client can trust the CAs of two servers at once.
		Subject:  pkix.Name{CommonName: "Test provider CA " + rand.Text()},
		KeyUsage: x509.KeyUsageCertSign,
		IsCA:     true,
	}, nil)
	if err != nil {
		return tls.Certificate{}, nil, err
	}
	certificate, err = sign(&x509.Certificate{
		Subject:     pkix.Name{CommonName: "Test provider"},
		DNSNames:    hosts,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, &ca)
	return certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.Leaf.Raw}), err
}

// sign makes a certificate with a new key, valid for a day. Without an issuer, the certificate signs itself.
func sign(template *x509.Certificate, issuer *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	template.BasicConstraintsValid = true
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}
