package server

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
)

// identity is a secret that is the same in each run of one user's project. It
// lets a page that was open in one run into the next.
type identity []byte

const secretSize = 32

// identityOf derives a project's identity from the user's secret.
func identityOf(project string) identity { return sign(userSecret(), project) }

// userSecret reads or makes a file that only the user can read. Where it cannot
// be kept, the secret lasts for this run, and pages need the next run's URL.
func userSecret() []byte {
	fresh := make([]byte, secretSize)
	_, _ = rand.Read(fresh) // it never fails
	cache, err := os.UserCacheDir()
	if err != nil {
		return fresh
	}
	path := filepath.Join(cache, "thicket", "workbench.key")
	kept, err := os.ReadFile(path)
	if err == nil && len(kept) == secretSize {
		return kept
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.WriteFile(path, fresh, 0o600)
	return fresh
}

func sign(key []byte, message string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(message))
	return mac.Sum(nil)
}

// pageKey is what a page keeps. It holds for one listening address, so that
// whoever takes over that address cannot pass the page's answers on to another.
func (id identity) pageKey(address string) string {
	return hex.EncodeToString(sign(id, "page "+address))
}

// answer is the token that a page with the key works out from a run's challenge.
// It reveals nothing of the key, and is worthless in any other run.
func answer(pageKey, challenge string) string {
	return hex.EncodeToString(sign([]byte(pageKey), challenge))
}

// These ports are above those that browsers block, and below those that systems
// hand out to outgoing connections.
const firstPort, lastPort = 20000, 32767

// ports returns the project's favourite ports, best first.
func (id identity) ports() (ports []int) {
	for rest := sign(id, "ports"); len(rest) > 0; rest = rest[4:] {
		ports = append(ports, firstPort+int(binary.BigEndian.Uint32(rest)%(lastPort-firstPort+1)))
	}
	return ports
}
