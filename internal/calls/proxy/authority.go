package proxy

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"strings"
	"sync"
	"time"
)

// An authority is the certificate authority of one run. Its key exists only in memory, and its name constraints make
// clients refuse it for any host that is not watched.
type authority struct {
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
	// issued holds a *tls.Certificate for each host.
	issued sync.Map
}

func newAuthority(hosts []string) (*authority, error) {
	template := newTemplate("llm-e2e, for one run")
	template.IsCA, template.BasicConstraintsValid, template.MaxPathLenZero = true, true, true
	template.KeyUsage, template.PermittedDNSDomainsCritical = x509.KeyUsageCertSign, true
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			if v4 := ip.To4(); v4 != nil {
				ip = v4
			}
			template.PermittedIPRanges = append(template.PermittedIPRanges, &net.IPNet{
				IP: ip, Mask: net.CIDRMask(8*len(ip), 8*len(ip)),
			})
		} else {
			template.PermittedDNSDomains = append(template.PermittedDNSDomains, strings.TrimPrefix(host, "*."))
		}
	}
	// A kind of name without a constraint would be allowed in full.
	if template.PermittedIPRanges == nil {
		template.ExcludedIPRanges = []*net.IPNet{
			{IP: make(net.IP, net.IPv4len), Mask: make(net.IPMask, net.IPv4len)},
			{IP: make(net.IP, net.IPv6len), Mask: make(net.IPMask, net.IPv6len)},
		}
	}
	a := &authority{certificate: template}
	root, err := a.sign(template)
	if err != nil {
		return nil, err
	}
	return &authority{certificate: root.Leaf, key: root.PrivateKey.(*ecdsa.PrivateKey)}, nil
}

func newTemplate(name string) *x509.Certificate {
	// A job on a self-hosted runner may take five days.
	now := time.Now()
	return &x509.Certificate{
		Subject: pkix.Name{Organization: []string{name}}, NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(0, 0, 6),
	}
}

// sign gives template a new key. An authority that has no key yet signs with that one.
func (a *authority) sign(template *x509.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	der, err := x509.CreateCertificate(rand.Reader, template, a.certificate, key.Public(), cmp.Or(a.key, key))
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

func (a *authority) certificateFor(host string) (*tls.Certificate, error) {
	if issued, ok := a.issued.Load(host); ok {
		return issued.(*tls.Certificate), nil
	}
	template := newTemplate("llm-e2e")
	template.KeyUsage, template.ExtKeyUsage = x509.KeyUsageDigitalSignature, []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	certificate, err := a.sign(template)
	if err == nil {
		a.issued.Store(host, certificate)
	}
	return certificate, err
}

// CA is the certificate that clients must trust, as PEM.
func (p *Proxy) CA() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.authority.certificate.Raw})
}
