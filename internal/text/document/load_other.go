//go:build !unix

package document

import "os"

// A Loader reads file after file.
type Loader struct{}

// Load returns the content of a file, which is valid until the next call. It is nil if the file cannot be read.
func (*Loader) Load(file string) []byte {
	data, _ := os.ReadFile(file)
	return data
}

// Close ends the use of the loader.
func (*Loader) Close() {}
